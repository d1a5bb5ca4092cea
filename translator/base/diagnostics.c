#include "base/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_EXCERPT = 400 };

static const char *source_line(Diagnostics *diagnostics, Span span) {
    void **source = string_slot(&diagnostics->sources, span.file);
    if (!*source) {
        Text contents = {0};
        *source = (void *)(read_file(span.file, &contents) ? text_string(&contents) : "");
    }
    const char *line = *source;
    for (int skipped = 1; line && skipped < span.line; skipped++) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    return line ? format("%.*s", (int)strcspn(line, "\r\n"), line) : "";
}

static void show_caret(const char *line, Span span) {
    if (!*line || span.column < 1 || (size_t)span.column > strlen(line) + 1 || strlen(line) > WIDEST_EXCERPT)
        return;
    fprintf(stderr, "%5d | %s\n      | ", span.line, line);
    for (int i = 0; i < span.column - 1; i++)
        if (((unsigned char)line[i] & 0xc0) != 0x80) /* one column for each UTF-8 character */
            fputc(line[i] == '\t' ? '\t' : ' ', stderr);
    fputs("^\n", stderr);
}

static const char *place_of(Span span) {
    return span.file ? format("%s:%d:%d", span.file, span.line, span.column) : "kilnc";
}

void report(Diagnostics *diagnostics, Severity severity, Span span, const char *pattern, ...) {
    static const char *const labels[] = {"note", "warning", "error"};
    if (severity == SEVERITY_WARNING && diagnostics->warnings_are_errors)
        severity = SEVERITY_ERROR;
    va_list arguments;
    va_start(arguments, pattern);
    const char *message = format("%s: %s: %s", place_of(span), labels[severity], format_list(pattern, arguments));
    va_end(arguments);

    if (severity != SEVERITY_NOTE) {
        void **said = string_slot(&diagnostics->said, message);
        diagnostics->repeating = *said != NULL;
        *said = diagnostics;
    }
    if (diagnostics->repeating)
        return;
    diagnostics->errors += severity == SEVERITY_ERROR;
    fprintf(stderr, "%s\n", message);
    if (span.file)
        show_caret(source_line(diagnostics, span), span);
}

void internal_error(Span span, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fprintf(stderr, "%s: error: %s; this is a fault in Kiln, please report it\n", place_of(span),
            format_list(pattern, arguments));
    va_end(arguments);
    exit(1);
}
