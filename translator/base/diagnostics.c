#include "base/diagnostics.h"

#include "base/paths.h"

#include <stdio.h>
#include <stdlib.h>

#define WARNING_NAME(constant, name) name,

const char *warning_name(Warning warning) {
    static const char *const names[] = {KILN_WARNINGS(WARNING_NAME)};
    return names[warning];
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

static const char *place_of(Span span, const char *program) {
    return span.file ? format("%s:%d:%d", span.file, span.line, span.column) : program ? program : "kilnc";
}

static const char *painted(const Diagnostics *diagnostics, const char *colour, const char *text) {
    return diagnostics->has_colour ? format("\033[%sm%s\033[0m", colour, text) : text;
}

/* In one write, so that the messages of a parallel build do not mix. */
static void print_message(Diagnostics *diagnostics, Message message) {
    static const char *const colours[] = {"1;36", "1;35", "1;31"};
    const char *flag = message.severity == SEVERITY_ERROR ? "-Werror=" : "-W";
    const char *text = message.name ? format("%s [%s%s]", message.text, flag, message.name) : message.text;
    Text out = {0};
    text_line(&out, "%s %s %s",
              painted(diagnostics, "1", format("%s:", printable(place_of(message.span, diagnostics->program)))),
              painted(diagnostics, colours[message.severity], format("%s:", severity_name(message.severity))),
              painted(diagnostics, message.severity == SEVERITY_NOTE ? "0" : "1", printable(text)));
    Excerpt excerpt = diagnostics->hides_excerpts ? (Excerpt){0} : excerpt_at(&diagnostics->sources, message.span);
    if (excerpt.line)
        text_line(&out, "%5d | %s\n      | %s%s", message.span.line, excerpt.line, excerpt.indent,
                  painted(diagnostics, "1;32", excerpt.caret));
    fputs(text_string(&out), stderr);
}

static bool was_said(Diagnostics *diagnostics, Message message) {
    void **said = string_slot(&diagnostics->said, format("%s %s", place_of(message.span, NULL), message.text));
    bool was = *said != NULL;
    *said = diagnostics;
    return was;
}

static void add_message(Diagnostics *diagnostics, Message message) {
    if (message.severity != SEVERITY_NOTE)
        diagnostics->drops_notes = was_said(diagnostics, message);
    if (diagnostics->drops_notes)
        return;
    diagnostics->errors += message.severity == SEVERITY_ERROR;
    PUSH(diagnostics->messages, message);
    if (!diagnostics->is_silent && !diagnostics->is_holding)
        print_message(diagnostics, message);
    const char *macro = message.span.in_macro ? macro_defined_at(&diagnostics->sources, *message.span.in_macro) : NULL;
    if (macro && !is_kilns_file(message.span.in_macro->file))
        report(diagnostics, SEVERITY_NOTE, *message.span.in_macro, "expanded from macro '%s'", macro);
}

static void add_warning(Diagnostics *diagnostics, WarningSetting setting, Message message) {
    if (setting.is_error || (diagnostics->warnings_are_errors && !setting.is_never_error))
        message.severity = SEVERITY_ERROR;
    if (setting.is_off || diagnostics->hides_warnings)
        diagnostics->drops_notes = true;
    else
        add_message(diagnostics, message);
}

void report(Diagnostics *diagnostics, Severity severity, Span span, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    Message message = {severity, span, format_list(pattern, arguments), NULL};
    va_end(arguments);
    if (severity == SEVERITY_WARNING)
        add_warning(diagnostics, (WarningSetting){0}, message);
    else
        add_message(diagnostics, message);
}

void warn(Diagnostics *diagnostics, Warning warning, Span span, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    Message message = {SEVERITY_WARNING, span, format_list(pattern, arguments), warning_name(warning)};
    va_end(arguments);
    add_warning(diagnostics, diagnostics->settings[warning], message);
}

static Diagnostics *holder;

void hold_messages(Diagnostics *diagnostics) {
    holder = diagnostics;
    diagnostics->is_holding = true;
    diagnostics->first_held = diagnostics->messages.count;
}

/* A message with its notes. */
typedef struct {
    const Message *first;
    int count, file; /* files rank by their first message */
} Group;

static int compare_groups(const void *left, const void *right) {
    const Group *a = left, *b = right;
    if (a->file != b->file)
        return a->file - b->file;
    int lines = a->first->span.line - b->first->span.line;
    return lines ? lines : (int)(a->first - b->first);
}

static void sort_messages(Message *messages, int count) {
    const Message *copies = duplicate(messages, sizeof *messages * (size_t)count);
    LIST(Group) groups = {0};
    Table ranks = {0};
    for (int i = 0; i < count; i++) {
        int **rank = (int **)string_slot(&ranks, copies[i].span.file ? copies[i].span.file : "");
        *rank = *rank ? *rank : NEW(int, i);
        if (!groups.count || copies[i].severity != SEVERITY_NOTE)
            PUSH(groups, (Group){copies + i, 0, **rank});
        LAST(groups).count++;
    }
    if (groups.count)
        qsort(groups.items, (size_t)groups.count, sizeof *groups.items, compare_groups);
    FOR_EACH (group, groups)
        for (int i = 0; i < group.count; i++)
            *messages++ = group.first[i];
}

void release_messages(Diagnostics *diagnostics) {
    int first = diagnostics->first_held, end = diagnostics->messages.count;
    holder = NULL;
    diagnostics->is_holding = false;
    if (first < end)
        sort_messages(diagnostics->messages.items + first, end - first);
    for (int i = first; i < end && !diagnostics->is_silent; i++)
        print_message(diagnostics, diagnostics->messages.items[i]);
}

void internal_error(Span span, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    if (holder)
        release_messages(holder);
    fprintf(stderr, "%s: error: %s; this is a fault in Kiln, please report it\n", place_of(span, NULL),
            format_list(pattern, arguments));
    va_end(arguments);
    exit(1);
}
