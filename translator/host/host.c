#include "host/host.h"

#include "host/assumptions.h"
#include "host/writer.h"
#include "kiln/abi.h"

#include <string.h>

static void write_macro(Text *out, const char *flag) {
    const char *text = flag + strlen("-D"), *value = strchr(text, '=');
    int head = (int)strcspn(text, "=\n");
    text_line(out, "#undef %.*s", (int)strcspn(text, "(=\n"), text);
    /* The comment keeps a final backslash from joining the next line. */
    if (starts_with(flag, "-D"))
        text_line(out, "#define %.*s %.*s /**/", head, text, value ? (int)strcspn(value + 1, "\r\n") : 1,
                  value ? value + 1 : "1");
}

/* The compiler may be given them too, and a name such as `n` would break the kernels. They are defined again later. */
static void hide_macros(Text *out, StringList macros) {
    FOR_EACH (flag, macros)
        if (starts_with(flag, "-D") && !starts_with(flag, "-D_") && !starts_with(flag, "-DKILN_"))
            text_line(out, "#undef %.*s", (int)strcspn(flag + strlen("-D"), "(=\n"), flag + strlen("-D"));
}

static void write_forced_header(HostWriter *h, Text *out, ForcedHeader header) {
    /* The compiler may be given the same -include, and `#pragma once` would not know a copy for the same file. */
    if (header.file && !has_pragma_once(header.file))
        write_edited(&h->edits, header.file, out);
    else
        text_line(out, "#include \"%s\"", header.path);
}

Text write_translation(const Plan *plan, StringList macros, Diagnostics *diagnostics) {
    HostWriter h = {.plan = plan,
                    .diagnostics = diagnostics,
                    .macros = macros,
                    .edits.source = plan->program->source,
                    .file.plan = plan};
    FOR_EACH (function, plan->functions)
        splice_function(&h, function);
    splice_call_sites(&h);

    Text out = {0};
    text_line(
        &out,
        "/* Written by kilnc, for version %d of its contract with the runtime. The source follows the kernels. */",
        KILN_ABI_VERSION);
    hide_macros(&out, macros);
    text_line(&out, "#undef __KILN__\n#define __KILN__ 1\n#define KILN_GENERATED 1\n#include <kiln/derive.h>\n");
    write_assumptions(plan->program, &out);
    text_line(&out, "KILN_RT_QUIET_BEGIN\ntypedef char *kiln_g_pointer;\n%sKILN_RT_QUIET_END\n",
              text_string(&h.file.text));
    FOR_EACH (flag, macros)
        write_macro(&out, flag);
    FOR_EACH (header, plan->program->forced_headers)
        write_forced_header(&h, &out, header);
    write_edited(&h.edits, plan->program->source, &out);
    text_add(&out, text_string(&h.trailer));
    return out;
}
