#include "driver/sarif.h"

#include "base/paths.h"

#include <ctype.h>
#include <string.h>

static const char *json_string(const char *text) {
    Text out = {0};
    for (const char *at = printable(text); *at; at++) {
        text_add(&out, *at == '"' || *at == '\\' || *at == '\t' ? "\\" : "");
        text_append(&out, *at == '\t' ? "t" : at, 1);
    }
    return format("\"%s\"", text_string(&out));
}

static const char *uri_of(const char *path) {
    Text out = {0};
    text_add(&out, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_add(&out, isalnum(*at) || strchr("/.-_~", *at) ? format("%c", *at) : format("%%%02X", *at));
    return text_string(&out);
}

static const char *location_of(Diagnostics *diagnostics, Span span) {
    return format("\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s\"}, "
                  "\"region\": {\"startLine\": %d, \"startColumn\": %d}}",
                  uri_of(resolved_path(span.file)), span.line, character_column(&diagnostics->sources, span));
}

static const char *result_at(Diagnostics *diagnostics, int index) {
    const Message *message = &diagnostics->messages.items[index];
    StringList notes = {0};
    for (const Message *note = message + 1; ++index < diagnostics->messages.count && note->severity == SEVERITY_NOTE;
         note++)
        PUSH(notes, format("{\"id\": %d, \"message\": {\"text\": %s}%s}", notes.count, json_string(note->text),
                           note->span.file ? format(", %s", location_of(diagnostics, note->span)) : ""));
    return format("{\"ruleId\": \"%s\", \"level\": \"%s\", \"message\": {\"text\": %s}, \"locations\": [%s], "
                  "\"relatedLocations\": [%s]}",
                  message->name ? message->name : severity_name(message->severity), severity_name(message->severity),
                  json_string(message->text),
                  message->span.file ? format("{%s}", location_of(diagnostics, message->span)) : "", join(notes, ", "));
}

const char *sarif_log(Diagnostics *diagnostics) {
    StringList results = {0};
    FOR_EACH (message, diagnostics->messages)
        if (message.severity != SEVERITY_NOTE)
            PUSH(results, result_at(diagnostics, message_at));
    return format("{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": \"kilnc\", \"version\": "
                  "\"" KILN_VERSION "\"}}, \"columnKind\": \"unicodeCodePoints\", \"results\": [\n%s\n]}]}\n",
                  join(results, ",\n"));
}
