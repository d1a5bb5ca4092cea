#include "wrapper/source.h"

#include "base/paths.h"
#include "driver/message_flags.h"
#include "wrapper/marks.h"
#include "wrapper/process.h"

#include <string.h>

bool is_c_source(CommandArgument input) {
    return input.role == ROLE_INPUT && (input.language ? equal(input.language, "c") : ends_with(input.word, ".c"));
}

static Process compiler_with(const Invocation *invocation, unsigned roles) {
    Process process = {.program = invocation->compiler, .arguments = command_words(invocation->command, roles)};
    append_words(&process.arguments, invocation->reach);
    return process;
}

static int preprocess(const Invocation *invocation, const char *source, const char *macro, Text *text) {
    Process process = compiler_with(invocation, ROLE_COMPILE | ROLE_FORCED);
    ADD_WORDS(&process.arguments, "-E", "-w", macro, "-x", "c", source);
    process.output = text;
    return run_process(process);
}

/* The user's own preprocessor finds the marks, wherever they come from. A source that it refuses is left for the
 * compiler to report, unless the fault lies in what only kilnc reads. */
bool is_marked(const Invocation *invocation, const char *source) {
    Text text = {0};
    if (preprocess(invocation, source, "-D__KILN__=1", &text) != 0)
        return preprocess(invocation, source, "-U__KILN__", &(Text){0}) == 0;
    return needs_translation(text_string(&text));
}

int warn_of_marks_in_cpp(const Invocation *invocation, CommandArgument input) {
    bool is_cpp = input.language ? equal(input.language, "c++") : is_among(suffix_of(input.word), CPP_SUFFIXES);
    Text text = {0};
    if (input.role != ROLE_INPUT || !is_cpp || !is_regular_file(input.word) || !read_file(input.word, &text) ||
        !strstr(text_string(&text), "KILN_"))
        return 0;
    Diagnostics diagnostics = {.has_colour = terminal_has_colour()};
    StringList flags = command_words(invocation->command, ROLE_COMPILE);
    append_words(&flags, invocation->kiln_flags);
    FOR_EACH (flag, flags)
        apply_message_flag(&diagnostics, flag);
    int line = line_of_marked_definition(text_string(&text));
    if (line)
        warn(&diagnostics, WARNING_PLAIN_FUNCTION, (Span){.file = input.word, .line = line, .column = 1},
             "the mark has no effect in C++; define this function in a C file, and declare it here as extern \"C\"");
    return diagnostics.errors > 0;
}

static bool wants_dependencies(Command command) { return find_flag(command, "-MD -MMD") != NULL; }

static const char *output_of(Command command) {
    const CommandArgument *output = find_flag(command, "-o");
    return output ? output->value : NULL;
}

static StringList dependency_targets(Command command, const char *source) {
    StringList words = {0};
    FOR_EACH (flag, command)
        if (flag.role == ROLE_DEPENDENCY && is_among(flag.word, "-MT -MQ"))
            ADD_WORDS(&words, flag.word, flag.value);
    const char *output = find_flag(command, "-E") ? NULL : output_of(command);
    if (!words.count)
        ADD_WORDS(&words, "-MQ", output ? output : with_suffix(base_name(source), ".o"));
    return words;
}

/* The compiler lists the source's headers, as it would without Kiln. `helpers` has kilnc's rule for other sources. */
static int write_dependencies(const Invocation *invocation, const char *source, const char *helpers) {
    Command command = invocation->command;
    const CommandArgument *named = find_flag(command, "-MF");
    const char *path =
        named ? named->value : with_suffix(output_of(command) ? output_of(command) : base_name(source), ".d");
    Process process = compiler_with(invocation, ROLE_COMPILE | ROLE_FORCED);
    append_words(&process.arguments, dependency_targets(command, source));
    if (find_flag(command, "-MP"))
        PUSH(process.arguments, "-MP");
    ADD_WORDS(&process.arguments, find_flag(command, "-MMD") ? "-MM" : "-M", "-MF", path, "-w", "-D__KILN__=1", "-x",
              "c", source);
    int status = run_process(process);
    Text rule = {0};
    if (status == 0 && helpers && read_file(helpers, &rule))
        save_text(path, &rule, "ab");
    return status;
}

/* The other sources of the command are offered for their helpers. */
static StringList translator_options(const Invocation *invocation, const char *source) {
    StringList words = {0};
    FOR_EACH (argument, invocation->command) {
        if (argument.role == ROLE_COMPILE && apply_message_flag(&(Diagnostics){0}, argument.word))
            PUSH(words, argument.word);
        if (is_c_source(argument) && !equal(argument.word, source) && !find_flag(invocation->command, "-c -S -E"))
            ADD_WORDS(&words, "--with", argument.word);
    }
    append_words(&words, invocation->kiln_flags);
    return words;
}

static bool has_helper_files(StringList words) {
    FOR_EACH (word, words)
        if (starts_with(word, "--with"))
            return true;
    return false;
}

/* Those that are words of its name, and those that an MPI wrapper adds, such as the folder of mpi.h. */
static StringList flags_of_compiler(StringList compiler) {
    StringList words = {0};
    FOR_EACH (word, compiler) {
        Text shown = {0};
        Process process = {.output = &shown};
        ADD_WORDS(&process.program, word, "-show");
        if (starts_with(base_name(word), "mpicc") && *word != '-' && run_process(process) == 0)
            append_words(&words, split_words(text_string(&shown)));
        else
            PUSH(words, word);
    }
    return command_words(read_command(words), ROLE_COMPILE | ROLE_FORCED);
}

/* Without them, the generated C still checks that they made no difference. */
static void add_predefined_macros(const Invocation *invocation, StringList *arguments) {
    Text text = {0};
    Process process = compiler_with(invocation, ROLE_COMPILE);
    ADD_WORDS(&process.arguments, "-dM", "-E", "-w", "-x", "c", "/dev/null");
    process.output = &text;
    if (run_process(process) != 0 || !strstr(text_string(&text), "#define __STDC_HOSTED__ "))
        return;
    const char *path = scratch_path("predefined.h");
    save_text(path, &text, "wb");
    ADD_WORDS(arguments, "--predefined", path);
}

static int translate(const Invocation *invocation, const char *source, const char *translation) {
    Command command = invocation->command;
    Process process = {.takes_lines = true};
    add_predefined_macros(invocation, &process.arguments);
    append_words(&process.arguments, translator_options(invocation, source));
    PUSH(process.program, beside_executable("kilnc"));
    const char *helpers =
        wants_dependencies(command) && has_helper_files(process.arguments) ? scratch_path("helpers.d") : NULL;
    if (helpers) {
        ADD_WORDS(&process.arguments, "-MF", helpers, "-MP");
        append_words(&process.arguments, dependency_targets(command, source));
    }
    ADD_WORDS(&process.arguments, source, "-o", translation, "--");
    append_words(&process.arguments, flags_of_compiler(invocation->compiler));
    append_words(&process.arguments, command_words(command, ROLE_COMPILE | ROLE_FORCED));
    PUSH(process.arguments, "-DKILN_RUNTIME");
    int status = run_process(process);
    return status == 0 && wants_dependencies(command) ? write_dependencies(invocation, source, helpers) : status;
}

int build_marked(const Invocation *invocation, const char *source, const char *object) {
    /* The same stem gives the compiler's outputs their usual names; another suffix keeps it apart in a debugger. */
    const char *translation = scratch_path(with_suffix(base_name(source), ".kiln"));
    int status = translate(invocation, source, translation);
    if (status != 0)
        return status;
    /* Forced headers are part of the translation. */
    Process process = compiler_with(invocation, ROLE_COMPILE | ROLE_BYPRODUCT | (object ? 0 : ROLE_MODE | ROLE_OUTPUT));
    ADD_WORDS(&process.arguments, format("-fdebug-prefix-map=%s=kiln-cc", scratch_folder()), "-x", "c", translation);
    if (object)
        ADD_WORDS(&process.arguments, "-c", "-o", object);
    return run_process(process);
}
