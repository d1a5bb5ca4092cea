// with: base/memory.c base/scan.c base/table.c base/text.c base/excerpt.c host/edits.c explain/markup.c wrapper/marks.c
// seed: \xef\xbb\xbf#pragma once\r\n#line 7 "a.y"\n#if __has_include("b.h")\n#include "b.h"\n#endif // c\\\n
// seed: __attribute__((annotate("compute"))) void f(int (*g)());\n/* <b>\xe9 */ char c = '\\''; f("\xc3\xa9&");
// seed: #ifdef __BASE_FILE__\nconst char *name = __BASE_FILE__;\n#endif
#include "explain/markup.h"
#include "fuzz.h"
#include "host/edits.h"
#include "wrapper/marks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_string(data, size);
    SourceFile file = {.path = "/nowhere/a.c", .bytes = text, .size = strlen(text), .is_included_once = true};
    Text out = {0};
    write_edited(&(Edits){.source = &file}, &file, &out);
    assert(starts_with(text_string(&out), "#line 1 "));
    assert(!needs_translation(text) || strstr(text, "annotate"));
    assert(!strpbrk(escaped(text), "<>\"\033") && equal(printable(printable(text)), printable(text)));
    assert(highlighted((StringList){(const char *[]){printable(text)}, 1, 0}).count == 1);
    release_all_memory();
    free(text);
    return 0;
}
