/* The findings as a web page: a summary, the C and the GLSL side by side. Whatever stands for a line of C carries that
 * line's name in `data-at`, which is all that the script needs to link them. */
#include "base/paths.h"
#include "explain/findings.h"
#include "explain/markup.h"

typedef struct {
    const char *verdict; /* of the innermost loop around it */
    Text notes;          /* shown below it */
} LineMarks;

typedef struct {
    const Findings *findings;
    Diagnostics *diagnostics;
    StringList files;
    Table marks; /* LineMarks by the line's name */
    Table listings;
    Text out;
} Page;

static bool is_shown(Page *page, Span span) {
    return is_users(span) && span.line >= 1 && span.line <= source_lines(&page->diagnostics->sources, span.file).count;
}

/* Naming a line puts its file on the page. */
static const char *line_name(Page *page, const char *file, int line) {
    int index = 0;
    while (index < page->files.count && !equal(page->files.items[index], file))
        index++;
    if (index == page->files.count)
        PUSH(page->files, file);
    return format("f%d-%d", index, line);
}

static LineMarks *marks_of(Page *page, const char *file, int line) {
    LineMarks **marks = (LineMarks **)string_slot(&page->marks, line_name(page, file, line));
    return *marks = *marks ? *marks : NEW(LineMarks, 0);
}

static const char *link_to(Page *page, Span span) {
    if (!span.file)
        return "";
    const char *text = equal(span.file, page->findings->path)
                           ? format("line %d", span.line)
                           : format("%s:%d", escaped(base_name(span.file)), span.line);
    if (!is_shown(page, span))
        return format("<span class=place>%s</span>", text);
    const char *name = line_name(page, span.file, span.line);
    return format("<a class=place href=\"#%s\" data-at=\"%s\">%s</a>", name, name, text);
}

static void write_messages(Page *page) {
    FOR_EACH (message, page->diagnostics->messages) {
        const char *severity = severity_name(message.severity);
        const char *text = escaped(message.name ? format("%s [-W%s]", message.text, message.name) : message.text);
        text_line(&page->out, "<p class=\"message %s\">%s <b>%s</b> %s</p>", severity, link_to(page, message.span),
                  severity, text);
        if (is_shown(page, message.span))
            text_line(&marks_of(page, message.span.file, message.span.line)->notes, "<p class=\"message %s\">%s</p>",
                      severity, text);
    }
}

static void write_loop(Page *page, LoopFinding loop) {
    const char *word = verdict_word(loop.verdict);
    text_line(&page->out, "<div class=\"loop %s\"><p>%s <b>%s</b></p>", word, link_to(page, loop.span),
              verdict_phrase(loop.verdict));
    FOR_EACH (remark, loop.remarks)
        text_line(&page->out, "<p><span class=label>%s:</span> %s %s</p>", remark.label, escaped(remark.text),
                  link_to(page, remark.span));
    text_line(&page->out, "</div>");
    if (!is_shown(page, loop.span))
        return;
    int last = last_line_of_statement(&page->listings, &page->diagnostics->sources, loop.span);
    for (int line = loop.span.line; line <= last; line++)
        marks_of(page, loop.span.file, line)->verdict = word;
}

static void write_data(Page *page, const FunctionFindings *found) {
    Text *out = &page->out;
    if (!found->transfers.count)
        return;
    text_line(out, "<h3>Data</h3><table>");
    FOR_EACH (transfer, found->transfers)
        text_line(out, "<tr><th>%s<td class=way>%s<td>%s %s", escaped(transfer.name), direction_of(transfer),
                  escaped(transfer.reach), link_to(page, transfer.span));
    text_line(out, "</table>");
    FOR_EACH (wait, found->waits)
        text_line(out, "<p>%s %s</p>", link_to(page, wait.span), escaped(wait.text));
}

static void write_function(Page *page, const FunctionFindings *found) {
    Text *out = &page->out;
    text_line(out, "<h2>%s %s</h2>", escaped(found->function->name), link_to(page, found->function->span));
    if (found->callees.count)
        text_line(out, "<p><span class=label>calls:</span> %s</p>", escaped(listed(found->callees)));
    FOR_EACH (loop, found->loops)
        write_loop(page, loop);
    write_data(page, found);
    if (found->features.count)
        text_line(out, "<h3>Device features</h3>");
    FOR_EACH (feature, found->features)
        FOR_EACH (cause, feature.causes)
            text_line(out, "<p><b>%s</b> (%s): %s %s</p>", feature.name, feature.serves, escaped(cause.text),
                      link_to(page, cause.span));
}

static void write_kernel(Page *page, Text *out, KernelListing kernel) {
    StringList lines = {0};
    FOR_EACH (line, kernel.lines)
        PUSH(lines, line.text);
    lines = highlighted(lines);
    text_line(out, "<h2>%s</h2><div class=code>", escaped(kernel.name));
    FOR_EACH (line, lines) {
        Span origin = kernel.lines.items[line_at].origin;
        if (origin.file && is_shown(page, origin))
            text_line(out, "<div data-at=\"%s\" data-n=%d>%s</div>", line_name(page, origin.file, origin.line),
                      origin.line, line);
        else
            text_line(out, "<div class=own>%s</div>", line);
    }
    text_line(out, "</div>");
}

static void write_source(Page *page, const char *file) {
    StringList lines = highlighted(source_lines(&page->diagnostics->sources, file));
    text_line(&page->out, "<h2>%s</h2><div class=code>", escaped(file));
    FOR_EACH (line, lines) {
        const char *name = line_name(page, file, line_at + 1);
        const LineMarks *marks = marks_of(page, file, line_at + 1);
        text_line(&page->out, "<div id=\"%s\" data-at=\"%s\" data-n=%d class=\"%s\">%s</div>%s", name, name,
                  line_at + 1, marks->verdict ? marks->verdict : "", line, text_string(&marks->notes));
    }
    text_line(&page->out, "</div>");
}

static void write_head(Page *page) {
    const char *title = escaped(page->findings->path);
    text_line(&page->out,
              "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">");
    text_line(&page->out, "<title>%s: Kiln</title>\n<style>\n%s</style>\n<header><h1>%s</h1>", title, page_style,
              title);
    for (int i = 0; i < VERDICT_COUNT; i++)
        text_line(&page->out, "<span class=\"key %s\">%s</span>", verdict_word((Verdict)i), verdict_phrase((Verdict)i));
    text_line(&page->out, "</header>");
}

Text write_report(const Findings *findings, Diagnostics *diagnostics) {
    Page page = {.findings = findings, .diagnostics = diagnostics};
    PUSH(page.files, findings->path);
    write_head(&page);
    text_line(&page.out, "<main><section id=summary aria-label=Summary>");
    write_messages(&page);
    FOR_EACH (found, findings->functions)
        write_function(&page, found);
    Text kernels = {0};
    FOR_EACH (found, findings->functions)
        FOR_EACH (kernel, found->kernels)
            write_kernel(&page, &kernels, kernel);
    text_line(&page.out, "</section><section id=source aria-label=C>");
    FOR_EACH (file, page.files)
        write_source(&page, file);
    text_line(&page.out,
              "</section><section id=glsl aria-label=GLSL>\n%s</section></main>\n<script>\n%s</script></html>",
              kernels.size ? text_string(&kernels) : "<h2>No kernels</h2>", page_script);
    return page.out;
}
