#include "driver/output.h"

#include "base/paths.h"
#include "base/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(FILE *file, const Text *contents) {
    return fwrite(text_string(contents), 1, contents->size, file) == contents->size && fflush(file) == 0;
}

static bool write_and_close(FILE *file, const Text *contents) {
    bool is_written = write_all(file, contents);
    return fclose(file) == 0 && is_written;
}

/* By way of a neighbour that is then renamed, unless it is a device or a pipe. */
static bool replace_file(const char *path, const Text *contents) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        FILE *file = fopen(path, "wb");
        return file && write_and_close(file, contents);
    }
    path = resolved_path(path);
    const char *temporary = format("%s.%d.tmp", path, getpid());
    FILE *file = fopen(temporary, "wb");
    if (!file)
        return false;
    if (write_and_close(file, contents) && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

static bool is_an_input(StringList inputs, const char *path) {
    FOR_EACH (input, inputs)
        if (is_same_file(input, path))
            return is_regular_file(path);
    return false;
}

StringList inputs_of(const Options *options, const Program *program) {
    StringList inputs = {0};
    PUSH(inputs, options->front.path);
    append_words(&inputs, options->front.helper_files);
    append_words(&inputs, options->other_inputs);
    append_words(&inputs, program ? program->dependencies : (StringList){0});
    return inputs;
}

void write_file(StringList inputs, const char *path, const Text *contents, Diagnostics *diagnostics) {
    if (path && is_an_input(inputs, path))
        report(diagnostics, SEVERITY_ERROR, (Span){0}, "'%s' is an input, and is left as it is; choose another output",
               path);
    else if (path ? !replace_file(path, contents) : !write_all(stdout, contents))
        report(diagnostics, SEVERITY_ERROR, (Span){0}, "cannot write '%s': %s", path ? path : "standard output",
               strerror(errno));
}

const char *for_make(const char *path) {
    Text text = {0};
    for (; *path; path++) {
        text_add(&text, *path == '$' ? "$" : *path == ' ' || *path == '#' ? "\\" : "");
        text_append(&text, path, 1);
    }
    return text_string(&text);
}

static Text dependency_rules(const Options *options, const Program *program) {
    Text rules = {0}, phony = {0};
    Table seen = {0};
    const char *output = options->output ? options->output : "-";
    text_add(&rules, format("%s:", options->dependency_targets.count ? join(options->dependency_targets, " ")
                                                                     : for_make(output)));
    FOR_EACH (path, program->dependencies) {
        if (*string_slot(&seen, path))
            continue;
        *string_slot(&seen, path) = &seen;
        text_add(&rules, format(" \\\n  %s", for_make(path)));
        if (path_at > 0 && options->adds_phony_targets)
            text_line(&phony, "%s:", for_make(path));
    }
    text_add(&rules, format("\n%s", text_string(&phony)));
    return rules;
}

static const char *dependency_path(const Options *options) {
    if (options->dependency_file)
        return options->dependency_file;
    return with_suffix(options->output ? options->output : options->front.path, ".d");
}

void write_outputs(const Options *options, const Program *program, const Text *contents, Diagnostics *diagnostics) {
    if (options->writes_dependencies || options->dependency_file) {
        Text rules = dependency_rules(options, program);
        write_file(inputs_of(options, program), dependency_path(options), &rules, diagnostics);
    }
    if (!diagnostics->errors)
        write_file(inputs_of(options, program), options->output, contents, diagnostics);
}
