#include "driver/options.h"

#include <errno.h>
#include <string.h>

const char usage[] =
    "usage: kilnc FILE.c [-o OUTPUT.c] [OPTION]... [-- COMPILER-FLAG...]\n"
    "\n"
    "Translates the KILN_COMPUTE functions of a C file into kernels and their launches.\n"
    "\n"
    "  -o FILE               write to FILE, not to standard output\n"
    "  -I, -D, -U, -std=, -include, -isystem, -iquote, -idirafter\n"
    "                        as for the compiler\n"
    "  --with FILE.c         look in FILE.c for helpers that have no body here\n"
    "  --fast-math           use the hardware's float functions and division\n"
    "  --ordered-sums        keep float sums, scans and scatter-adds in C's order\n"
    "  --emit=glsl|spirv|ir  write that form of the kernels, not C\n"
    "  -MD, -MF FILE, -MT TARGET, -MP\n"
    "                        write a dependency file for make\n"
    "  -Werror               make warnings errors\n"
    "  @FILE                 read further arguments from FILE, one a line\n"
    "  --help, --version\n"
    "\n"
    "Of the flags after --, those that change what the source means are used and the others ignored.\n";

static const char *const valued_flags[] = {"-I",       "-D",      "-U",         "-include", "-imacros",
                                           "-isystem", "-iquote", "-idirafter", "-isysroot"};
static const char *const meaningful_prefixes[] = {"-std=", "--sysroot=", "-march=", "-msse",        "-mavx",
                                                  "-mfma", "-mf16c",     "-mbmi",   "-fpack-struct"};
static const char meaningful_flags[] =
    "-ansi -pthread -nostdinc -fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char "
    "-fshort-enums -fno-short-enums -fshort-wchar -fms-extensions -fgnu89-inline -trigraphs -mms-bitfields";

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
    StringList *flags = &p->options->front.flags;
    for (int i = 0; i < COUNT_OF(valued_flags); i++) {
        const char *flag = valued_flags[i], *value = value_of(p, argument, flag);
        if (!value)
            continue;
        PUSH(*flags, flag);
        PUSH(*flags, value);
        if (equal(flag, "-D") || equal(flag, "-U"))
            PUSH(p->options->macros, format("%s%s", flag, value));
        return true;
    }
    bool is_meaningful = is_among(argument, meaningful_flags);
    for (int i = 0; i < COUNT_OF(meaningful_prefixes); i++)
        is_meaningful |= starts_with(argument, meaningful_prefixes[i]);
    if (is_meaningful)
        PUSH(*flags, argument);
    else if (equal(argument, "-fopenmp")) /* the flag itself would hide the loops under the pragmas */
        PUSH(*flags, "-D_OPENMP=201511");
    else if (is_among(argument, "-ffast-math -Ofast -fno-fast-math"))
        p->options->plan.fast_math = !equal(argument, "-fno-fast-math");
    else if (is_among(argument, "-m32 -mx32 -fsingle-precision-constant"))
        FAIL(p, "'%s' is not supported: kernels would not compute what the compiler does", argument);
    else
        return false;
    return true;
}

static void parse_emit(Parser *p, const char *form) {
    static const char *const forms[] = {[EMIT_C] = "c", [EMIT_GLSL] = "glsl", [EMIT_SPIRV] = "spirv", [EMIT_IR] = "ir"};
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
    } switches[] = {{"--fast-math", &o->plan.fast_math},
                    {"--ordered-sums", &o->plan.ordered_sums},
                    {"-MD -MMD", &o->writes_dependencies},
                    {"-MP", &o->adds_phony_targets},
                    {"-Werror", &p->diagnostics->warnings_are_errors}};
    for (int i = 0; i < COUNT_OF(switches); i++)
        if (is_among(argument, switches[i].names))
            return *switches[i].setting = true;
    if (is_among(argument, "-h --help --version"))
        o->emit = equal(argument, "--version") ? EMIT_VERSION : EMIT_HELP;
    return is_among(argument, "-h --help --version");
}

static bool parse_valued(Parser *p, const char *argument) {
    Options *o = p->options;
    const char *value = NULL;
    if ((value = value_of(p, argument, "-o")))
        o->output = equal(value, "-") ? NULL : value;
    else if ((value = value_of(p, argument, "-MF")))
        o->dependency_file = value;
    else if ((value = value_of(p, argument, "-MT")))
        o->dependency_target = value;
    else if ((value = value_of(p, argument, "--with")))
        PUSH(o->front.helper_files, value);
    else if ((value = value_of(p, argument, "--emit")))
        parse_emit(p, value);
    return value != NULL;
}

static void parse_own(Parser *p, const char *argument) {
    FrontOptions *front = &p->options->front;
    if (parse_switch(p, argument) || parse_valued(p, argument) || parse_compiler_flag(p, argument))
        return;
    if (*argument == '-')
        FAIL(p, "unknown option '%s'; put the compiler's flags after --, and see --help", argument);
    else if (front->path)
        FAIL(p, "two source files, '%s' and '%s'; translate one at a time, and pass files of helpers with --with",
             front->path, argument);
    else
        front->path = argument;
}

static void read_response_file(Parser *p, const char *path) {
    Text text = {0};
    if (!read_file(path, &text))
        FAIL(p, "cannot read '%s': %s", path, strerror(errno));
    for (const char *line = text_string(&text); *line; line += strspn(line, "\r\n")) {
        int length = (int)strcspn(line, "\r\n");
        if (length)
            PUSH(p->arguments, format("%.*s", length, line));
        line += length;
    }
}

bool parse_options(int argc, char **argv, Options *options, Diagnostics *diagnostics) {
    Parser p = {.options = options, .diagnostics = diagnostics};
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] == '@')
            read_response_file(&p, argv[i] + 1);
        else
            PUSH(p.arguments, argv[i]);
    }
    for (bool is_own = true; p.next < p.arguments.count;) {
        const char *argument = p.arguments.items[p.next++];
        if (equal(argument, "--"))
            is_own = false;
        else if (is_own)
            parse_own(&p, argument);
        else
            parse_compiler_flag(&p, argument);
    }
    options->front.fast_math = options->plan.fast_math;
    if (!options->front.path && options->emit < EMIT_HELP && !diagnostics->errors)
        FAIL(&p, "no source file; see --help");
    return !diagnostics->errors;
}
