#include "driver/options.h"

#include "base/paths.h"
#include "driver/compiler_flags.h"
#include "driver/message_flags.h"
#include "driver/output.h"
#include "front/database.h"

#include <errno.h>
#include <string.h>

typedef struct {
    Options *options;
    Diagnostics *diagnostics;
    StringList arguments;
    int next;
} Parser;

#define FAIL(parser, ...) report((parser)->diagnostics, SEVERITY_ERROR, (Span){0}, __VA_ARGS__)

/* The value of `flag`, joined to it or in the next argument; null if the argument is another flag. */
static const char *value_of(Parser *p, const char *argument, const char *flag) {
    if (!starts_with(argument, flag))
        return NULL;
    const char *joined = argument + strlen(flag);
    if (*joined)
        return !starts_with(flag, "--") ? joined : *joined == '=' ? joined + 1 : NULL;
    if (p->next < p->arguments.count)
        return p->arguments.items[p->next++];
    FAIL(p, "'%s' needs a value", flag);
    return "";
}

static bool parse_compiler_flag(Parser *p, const char *argument) {
    static const char *const valued[] = {"-I",       "-D",      "-U",         "-include", "-imacros",
                                         "-isystem", "-iquote", "-idirafter", "-isysroot"};
    CommandArgument flag = {.word = argument};
    for (int i = 0; i < COUNT_OF(valued) && !flag.value; i++)
        if ((flag.value = value_of(p, argument, valued[i])))
            flag.word = valued[i];
    return use_compiler_flag(p->options, flag, NULL, p->diagnostics);
}

static void parse_emit(Parser *p, const char *form) {
    static const char *const forms[] = {[EMIT_C] = "c", [EMIT_GLSL] = "glsl", [EMIT_SPIRV] = "spirv", [EMIT_IR] = "ir"};
    p->options->asks_for_output = true;
    for (int i = 0; i < COUNT_OF(forms); i++)
        if (equal(form, forms[i])) {
            p->options->emit = (Emit)i;
            return;
        }
    FAIL(p, "cannot emit '%s'; choose glsl, spirv or ir", form);
}

static bool parse_switch(Parser *p, const char *argument) {
    Options *o = p->options;
    const struct {
        const char *names;
        bool *setting;
    } switches[] = {{"--fast-math", &o->plan.fast_math},   {"--ordered-sums", &o->plan.ordered_sums},
                    {"--check", &o->plan.check},           {"--explain", &o->explains},
                    {"-MD -MMD", &o->writes_dependencies}, {"-MP", &o->adds_phony_targets}};
    for (int i = 0; i < COUNT_OF(switches); i++)
        if (is_among(argument, switches[i].names))
            return *switches[i].setting = true;
    if (is_among(argument, "-h --help --version"))
        o->emit = equal(argument, "--version") ? EMIT_VERSION : EMIT_HELP;
    else if (is_among(argument, "-fdiagnostics-format=text -fdiagnostics-format=sarif"))
        o->gives_sarif = p->diagnostics->is_silent = ends_with(argument, "sarif");
    else
        return apply_message_flag(p->diagnostics, argument);
    return true;
}

static void read_predefined(Parser *p, const char *path) {
    Text text = {0};
    PUSH(p->options->other_inputs, path);
    if (!read_file(path, &text))
        FAIL(p, "cannot read '%s': %s", path, strerror(errno));
    else if (!strstr(text_string(&text), "#define __STDC_HOSTED__ "))
        FAIL(p, "'%s' is not a list of a compiler's macros; make it with `cc -dM -E -x c /dev/null`", path);
    else
        p->options->front.predefined = text_string(&text);
}

static bool parse_valued(Parser *p, const char *argument) {
    Options *o = p->options;
    const char *value = NULL;
    if ((value = value_of(p, argument, "-o"))) {
        o->output = equal(value, "-") ? NULL : value;
        o->asks_for_output = true;
    } else if ((value = value_of(p, argument, "-MF"))) {
        o->dependency_file = value;
    } else if ((value = value_of(p, argument, "-MT"))) {
        PUSH(o->dependency_targets, value);
    } else if ((value = value_of(p, argument, "-MQ"))) {
        PUSH(o->dependency_targets, for_make(value));
    } else if ((equal(argument, "-p") || starts_with(argument, "-p=")) && (value = value_of(p, argument, "-p"))) {
        o->build_folder = value + (argument[2] == '=');
    } else if ((value = value_of(p, argument, "--with"))) {
        PUSH(o->front.helper_files, value);
    } else if ((value = value_of(p, argument, "--predefined"))) {
        read_predefined(p, value);
    } else if ((value = value_of(p, argument, "--report"))) {
        o->report = value;
    } else if ((value = value_of(p, argument, "--emit"))) {
        parse_emit(p, value);
    }
    return value != NULL;
}

static void parse_own(Parser *p, const char *argument) {
    FrontOptions *front = &p->options->front;
    if (parse_switch(p, argument) || parse_valued(p, argument) || parse_compiler_flag(p, argument))
        return;
    if (starts_with(argument, "-W"))
        FAIL(p, "unknown warning in '%s'; Kiln's are %s. Put the compiler's flags after --", argument,
             all_warning_names());
    else if (*argument == '-')
        FAIL(p, "unknown option '%s'; put the compiler's flags after --, and see --help", argument);
    else if (front->path)
        FAIL(p, "two source files, '%s' and '%s'; translate one at a time, and pass files of helpers with --with",
             front->path, argument);
    else
        front->path = argument;
}

static void parse_arguments(Options *options, StringList arguments, Diagnostics *diagnostics) {
    Parser p = {options, diagnostics, arguments, 0};
    while (p.next < arguments.count && !equal(arguments.items[p.next], "--"))
        parse_own(&p, arguments.items[p.next++]);
    StringList passed = {0};
    while (++p.next < arguments.count)
        PUSH(passed, arguments.items[p.next]);
    use_compiler_flags(options, passed, NULL, diagnostics);
}

/* The arguments in a response file of kilnc's, which has one on each line. */
static StringList arguments_in_lines(const char *text) {
    StringList arguments = {0};
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        int length = (int)strcspn(line, "\r\n");
        if (length)
            PUSH(arguments, format("%.*s", length, line));
        line += length;
    }
    return arguments;
}

/* CMake lists a translation in place of its source. kiln_add_sources leaves the arguments beside it, the source first.
 */
static bool use_translation_of(const char *source, BuildCommand command, Options *options, Diagnostics *diagnostics) {
    Text text = {0};
    if (!strstr(command.file, ".kiln/") || !read_file(with_suffix(command.file, ".args"), &text))
        return false;
    StringList arguments = arguments_in_lines(text_string(&text));
    if (!arguments.count || !is_same_file(arguments.items[0], source))
        return false;
    Options built = {0};
    parse_arguments(&built, arguments, diagnostics);
    options->front.flags = built.front.flags;
    options->front.helper_files = built.front.helper_files;
    options->front.predefined = built.front.predefined;
    options->macros = built.macros;
    options->plan = built.plan;
    return true;
}

static void use_build(Parser *p, const char *path, const char *source) {
    const char *file = ends_with(path, "compile_commands.json") ? path : path_in(path, "compile_commands.json");
    if (!read_file(file, &(Text){0})) {
        FAIL(p, "cannot read '%s': %s; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", file, strerror(errno));
        return;
    }
    BuildCommandList commands = read_build_commands(format("%.*s.", (int)(base_name(file) - file), file));
    FOR_EACH (command, commands)
        if (use_translation_of(source, command, p->options, p->diagnostics))
            return;
    FOR_EACH (command, commands)
        if (is_same_file(command.file, source)) {
            use_compiler_flags(p->options, command.words, command.folder, p->diagnostics);
            return;
        }
    FAIL(p, "'%s' has no command for '%s'; give its flags to kilnc instead of -p", file, source);
}

/* Where its file is forgotten, a flag takes the next argument for it. */
static void check_side_output(Parser *p, const char *flag, const char *path, const char *example) {
    const char *output = p->options->output;
    if (!path || equal(path, "-"))
        return;
    if (is_named_like_source(path) || is_among(suffix_of(path), ".o .a .so .s .S .inc") || *path == '-')
        FAIL(p, "'%s' is an input or a flag by its name, and is left as it is; give %s a file such as %s", path, flag,
             example);
    else if (output && !starts_with(path, "/dev/") && (equal(path, output) || is_same_file(path, output)))
        FAIL(p, "-o and %s both name '%s'", flag, path);
}

bool parse_options(int argc, char **argv, Options *options, Diagnostics *diagnostics) {
    Parser p = {.options = options, .diagnostics = diagnostics};
    for (int i = 1; i < argc; i++) {
        Text text = {0};
        if (argv[i][0] == '@')
            PUSH(options->other_inputs, argv[i] + 1);
        if (argv[i][0] != '@')
            PUSH(p.arguments, argv[i]);
        else if (read_file(argv[i] + 1, &text))
            append_words(&p.arguments, arguments_in_lines(text_string(&text)));
        else
            FAIL(&p, "cannot read '%s': %s", argv[i] + 1, strerror(errno));
    }
    /* The build's flags go first, so that the command line overrides them. */
    Options given = {0};
    parse_arguments(&given, p.arguments, &(Diagnostics){.is_silent = true});
    if (given.build_folder && given.front.path)
        use_build(&p, given.build_folder, given.front.path);
    parse_arguments(options, p.arguments, diagnostics);
    check_side_output(&p, "--report", options->report, "report.html");
    check_side_output(&p, "-MF", options->dependency_file, "rules.d");
    options->front.fast_math = options->plan.fast_math;
    options->front.check = options->plan.check;
    options->asks_for_output |= !options->explains && !options->report;
    if (!options->front.path && options->emit < EMIT_HELP && !diagnostics->errors)
        FAIL(&p, "no source file; see --help");
    return !diagnostics->errors;
}
