/* kiln-info: lists the devices that KILN_DEVICE can name, and what each can do. */
#include "devices/cpu/cpu.h"
#include "devices/vulkan/vulkan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: kiln-info [--help | --version]\n\nLists the devices that KILN_DEVICE can name, and what each can do.\n";

static void print_vulkan_device(int index) {
    static const char *const kinds[] = {[DEVICE_DISCRETE] = "discrete GPU",
                                        [DEVICE_INTEGRATED] = "integrated GPU",
                                        [DEVICE_VIRTUAL] = "virtual GPU",
                                        [DEVICE_SOFTWARE] = "software driver, never chosen by auto"};
    const DeviceInfo *info = kiln_vulkan_info(index);
    printf("vulkan:%-3d%s%s\n", index, info->model, index == kiln_vulkan_best() ? "  [what 'vulkan' picks]" : "");
    printf("    kind      %s\n", kinds[info->kind]);
    if (info->unusable) {
        printf("    unusable  it lacks %s\n", info->unusable);
        return;
    }
    printf("    driver    %s, Vulkan %u.%u\n", info->driver, info->api_major, info->api_minor);
    printf("    memory    %" PRIu64 " MiB, at most %" PRIu64 " MiB in one range; %s\n", info->memory_bytes / MIB,
           min_u64(info->largest_allocation, info->memory_bytes) / MIB,
           info->imports ? "works on large host arrays in place" : "arrays are copied");
    printf("    groups    at most %u threads and %u bytes of shared memory\n", info->largest_group, info->shared_bytes);
    printf("    features  %s\n", info->features);
    if (info->loop_limit)
        printf("    limit     %u loop passes in one iteration\n", info->loop_limit);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts("kiln-info " KILN_VERSION) < 0;
    if (argc > 1) {
        bool asked = argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
        if (!asked)
            fprintf(stderr, "kiln-info: error: unknown argument '%s'\n", argv[1]);
        fputs(usage, asked ? stdout : stderr);
        return !asked;
    }
    printf("serial    the loops as they were written\n");
    printf("cpu       %u thread%s\n", kiln_cpu_threads(), kiln_cpu_threads() == 1 ? "" : "s");
    int count = 0;
    if (kiln_vulkan_count(&count) != KILN_OK)
        printf("vulkan    %s\n", kiln_failure()->text);
    for (int i = 0; i < count; i++)
        print_vulkan_device(i);
    return 0;
}
