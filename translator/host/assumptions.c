#include "host/assumptions.h"

#define UNLESS_WAIVED "#ifndef KILN_ALLOW_MISMATCH"
#define REMEDY "give kilnc the compiler's flags and --predefined, or define KILN_ALLOW_MISMATCH if no result can change"

/* Only a warning: both branches often compute the same, and such programs must go on building. */
const char *untaken_branch_text(const char *line_directive) {
    return format(UNLESS_WAIVED
                  "\n%s\n#pragma GCC warning \"kilnc took another branch of this #if, and made kernels from it; " REMEDY
                  "\"\n#endif",
                  line_directive);
}

void write_assumptions(const Program *program, Text *out) {
    if (!program->assumptions.count)
        return;
    text_line(out, UNLESS_WAIVED);
    FOR_EACH (condition, program->assumptions)
        text_line(out, "#if !(%s)\n#error \"kilnc made the kernels for %s; " REMEDY "\"\n#endif", condition, condition);
    /* An e with an accent, in UTF-8. */
    if (program->has_non_ascii_text)
        text_line(out, "KILN_RT_SAME_TEXT(\"\xc3\xa9\", L\"\xc3\xa9\");");
    text_line(out, "#endif");
}
