/* The findings as text, for --explain. Lines that begin with a place read like a compiler's, so editors can follow
 * them. */
#include "explain/findings.h"

#include <string.h>

static const char *place_of(Span span) { return format("%s:%d:%d", span.file, span.line, span.column); }

/* The place is left out where it is the subject's own line, or the text gives it. */
static void write_remark(Text *out, Remark remark, Span subject) {
    bool is_elsewhere = remark.span.file && !equal(remark.span.file, subject.file);
    bool is_known = !remark.span.file || remark.span.line == subject.line ||
                    strstr(remark.text, format(" line %d", remark.span.line));
    const char *place = is_elsewhere ? format(" (%s)", place_of(remark.span))
                        : is_known   ? ""
                                     : format(" (line %d)", remark.span.line);
    text_line(out, "    %-8s %s", format("%s:", remark.label), printable(format("%s%s", remark.text, place)));
}

static void write_heading(Text *out, Span span, const char *text) {
    text_line(out, "%s", printable(format("%s: %s", place_of(span), text)));
}

static void write_transfers(Text *out, const FunctionFindings *found) {
    int width = 0;
    FOR_EACH (transfer, found->transfers)
        width = (int)strlen(transfer.name) > width ? (int)strlen(transfer.name) : width;
    if (found->transfers.count)
        write_heading(out, found->function->span, "data, unless it is kept or the device shares the host's memory");
    FOR_EACH (transfer, found->transfers)
        text_line(out, "    %-*s  %-10s  %s", width, printable(transfer.name), direction_of(transfer),
                  printable(transfer.reach));
    FOR_EACH (wait, found->waits)
        if (wait.span.file)
            write_heading(out, wait.span, format("on the host: %s", wait.text));
}

static void write_features(Text *out, const FunctionFindings *found) {
    if (found->kernels.count && !found->features.count)
        write_heading(out, found->function->span, "needs no optional device feature");
    FOR_EACH (feature, found->features)
        FOR_EACH (cause, feature.causes)
            write_heading(out, cause.span, format("needs %s (%s): %s", feature.name, feature.serves, cause.text));
}

static void write_function(Text *out, const FunctionFindings *found) {
    int count = found->nests.count;
    write_heading(out, found->function->span,
                  format("function '%s' has %s kernel%s", found->function->name, count ? format("%d", count) : "no",
                         count > 1 ? "s" : ""));
    if (found->callees.count)
        write_remark(out, (Remark){.label = "calls", .text = listed(found->callees)}, found->function->span);
    FOR_EACH (loop, found->loops) {
        write_heading(out, loop.span,
                      loop.verdict == VERDICT_GRID ? "it runs as a grid kernel"
                                                   : format("loop runs %s%s", loop.verdict < VERDICT_GRID ? "in " : "",
                                                            verdict_phrase(loop.verdict)));
        FOR_EACH (remark, loop.remarks)
            write_remark(out, remark, loop.span);
    }
    write_transfers(out, found);
    write_features(out, found);
}

Text write_explanation(const Findings *findings) {
    Text out = {0};
    FOR_EACH (found, findings->functions) {
        text_add(&out, found_at ? "\n" : "");
        write_function(&out, found);
    }
    if (findings->has_plan && !findings->functions.count)
        text_line(&out, "%s defines no KILN_COMPUTE or KILN_KERNEL function", printable(findings->path));
    return out;
}
