// with: base/base.c base/settings.c
// seed: vulkan:0+vulkan:12+cpu,serial,auto
// seed: 64M
// seed: 18446744073709551615 GiB
#include "base/settings.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_string(data, size);
    Setting setting = {0};
    uint64_t bytes = 0;
    if (kiln_parse_setting(text, "SOURCE", &setting) == KILN_OK) {
        assert(setting.count >= 1 && setting.count <= MAX_TARGETS);
        for (int i = 0; i < setting.count; i++)
            assert(setting.targets[i].kind != TARGET_VULKAN || setting.targets[i].index >= BEST_DEVICE);
    } else {
        assert(strstr(kiln_failure()->text, "SOURCE"));
    }
    if (kiln_parse_bytes(text, "SOURCE", &bytes) == KILN_OK)
        assert(strpbrk(text, "0123456789"));
    free(text);
    return 0;
}
