/* kiln-cc: stands in for cc. Marked sources go through kilnc first, and whatever is linked gets the runtime. */
#include "base/paths.h"
#include "wrapper/outputs.h"
#include "wrapper/process.h"
#include "wrapper/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: kiln-cc [COMPILER] [COMPILER-ARGUMENT | KILN-OPTION]...\n"
    "\n"
    "Stands in for cc, as in `make CC=kiln-cc`. Sources that have a KILN_COMPUTE or KILN_KERNEL function go through\n"
    "kilnc first, others go straight to the compiler, and whatever is linked gets Kiln's runtime.\n"
    "\n"
    "Options for kilnc, which `kilnc --help` describes:\n"
    "  --check, --fast-math, --ordered-sums, --explain, --report FILE.html, --with FILE.c,\n"
    "  -Wno-NAME, -Werror=NAME\n"
    "\n"
    "Environment:\n"
    "  KILN_CC      the compiler, unless the first argument names it: cc by default\n"
    "  KILN_FLAGS   further options for kilnc\n";

/* Set for the programs that kiln-cc runs. */
#define NESTING "KILN_CC_RUNNING"

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

/* As in `kiln-cc gcc -c a.c`. An input has a suffix, or is a file that cannot be run. */
static bool names_compiler(const char *word) {
    struct stat status;
    const char *suffix = suffix_of(word);
    bool has_suffix = *suffix && suffix[1 + strspn(suffix + 1, "0123456789")];
    if (!*word || *word == '-' || *word == '@' || has_suffix)
        return false;
    const char *name = base_name(word);
    bool is_known = strstr(name, "cc") || strstr(name, "clang") || strstr(name, "++");
    return is_known && (stat(word, &status) != 0 || (strchr(word, '/') && status.st_mode & S_IXUSR));
}

/* Takes it from the front of the arguments, if it is there. */
static StringList take_compiler(StringList *arguments) {
    StringList words = {0};
    for (; arguments->count && names_compiler(arguments->items[0]); arguments->count--)
        PUSH(words, *arguments->items++);
    if (!words.count)
        words = split_words(setting("KILN_CC"));
    if (!words.count)
        PUSH(words, "cc");
    /* A link-time optimiser may well run the compiler again, but not over and over. */
    const char *levels = setting(NESTING);
    if (strlen(levels) > 3)
        fail("the compiler '%s' is kiln-cc itself; set KILN_CC to gcc or clang", join(words, " "));
    setenv(NESTING, format("%s+", levels), 1);
    return words;
}

static bool is_header(CommandArgument input) {
    return input.language ? ends_with(input.language, "-header") : is_among(suffix_of(input.word), ".h .hh .hpp .hxx");
}

static bool is_preprocessed(CommandArgument input) {
    return input.language ? !equal(input.language, "assembler") && !ends_with(input.language, "cpp-output")
                          : is_header(input) || is_among(suffix_of(input.word), ".c .S .sx " CPP_SUFFIXES);
}

static bool is_linked(CommandArgument input) { return !is_header(input); }

static bool is_any(CommandArgument input) { return input.word != NULL; }

static int count_inputs(Command command, bool (*qualifies)(CommandArgument)) {
    int count = 0;
    FOR_EACH (argument, command)
        count += argument.role == ROLE_INPUT && qualifies(argument);
    return count;
}

static bool stops_early(Command command) { return command_words(command, ROLE_MODE).count > 0; }

/* Not for a partial link, a bare one or another machine's. */
static bool needs_runtime(Command command) {
    return !stops_early(command) && (count_inputs(command, is_linked) || find_flag(command, "-l")) &&
           !find_flag(command, "-r -nostdlib -nodefaultlibs -nolibc -m16 -m32 -mx32");
}

/* A program that does not use Kiln gains no library from this. */
static void add_runtime(Command *command) {
    StringList words = {0};
    ADD_WORDS(&words, "-Wl,--push-state,--as-needed,--no-whole-archive", beside_executable(KILN_RUNTIME_FROM_BIN));
    append_words(&words, split_words(KILN_RUNTIME_LINK_FLAGS));
    PUSH(words, "-Wl,--pop-state");
    Command more = read_command(words);
    FOR_EACH (argument, more)
        PUSH(*command, argument);
}

/* The compiler will refuse it, or will only print something. */
static bool builds_nothing(Command command) {
    return find_flag(command, "-M -MM -###") ||
           (find_flag(command, "-c -S -E") && find_flag(command, "-o") && count_inputs(command, is_any) > 1);
}

/* A source is read more than once, which a pipe does not allow. */
static void save_piped_sources(Command *command) {
    for (int i = 0; i < command->count; i++) {
        CommandArgument *input = &command->items[i];
        struct stat status;
        bool is_standard = equal(input->word, "-");
        if (!is_c_source(*input) || !(is_standard || (stat(input->word, &status) == 0 && S_ISFIFO(status.st_mode))))
            continue;
        Text text = {0};
        text_line(&text, "#line 1 %s", quoted(is_standard ? "<stdin>" : input->word));
        if (!read_file(is_standard ? "/dev/stdin" : input->word, &text))
            fail("cannot read '%s': %s", input->word, strerror(errno));
        input->word = scratch_path(base_name(input->word));
        save_text(input->word, &text, "wb");
        PUSH(*command, (CommandArgument){ROLE_COMPILE, "-iquote", ".", NULL});
    }
}

/* Builds the marked sources, all of them even if one fails, and leaves in `rest` what the compiler has yet to do. */
static int build_marked_sources(const Invocation *invocation, Command *rest) {
    bool is_idle = builds_nothing(invocation->command), links = !stops_early(invocation->command);
    int worst = 0;
    FOR_EACH (argument, invocation->command) {
        if (is_idle || !is_c_source(argument) || !is_marked(invocation, argument.word)) {
            if (!is_idle && warn_of_marks_in_cpp(invocation, argument) != 0)
                worst = 1;
            else
                PUSH(*rest, argument);
            continue;
        }
        const char *object = links ? scratch_path(with_suffix(base_name(argument.word), ".o")) : NULL;
        int status = build_marked(invocation, argument.word, object);
        worst = worst ? worst : status;
        if (object)
            PUSH(*rest, (CommandArgument){.role = ROLE_INPUT, .word = object});
    }
    return worst;
}

static int run_compiler(const Invocation *invocation, Command command) {
    bool has_sources = count_inputs(command, is_preprocessed);
    /* clang warns of flags that only the marked sources needed. */
    bool was_split = !has_sources && count_inputs(invocation->command, is_preprocessed);
    if (needs_runtime(command))
        add_runtime(&command);
    unsigned dropped = ROLE_KILN | (was_split ? ROLE_DEPENDENCY | ROLE_FORCED : 0);
    Process process = {.program = invocation->compiler, .arguments = command_words(command, ~dropped)};
    if (has_sources)
        append_words(&process.arguments, invocation->reach);
    return run_process(process);
}

static int build(Invocation *invocation) {
    Command rest = {0};
    check_outputs(invocation->command);
    if (!builds_nothing(invocation->command))
        save_piped_sources(&invocation->command);
    int status = build_marked_sources(invocation, &rest);
    bool is_done = !count_inputs(rest, is_any) && count_inputs(invocation->command, is_any);
    if (is_done || (status != 0 && !stops_early(rest)))
        return status;
    int last = run_compiler(invocation, rest);
    return status ? status : last;
}

static Invocation read_invocation(StringList compiler, StringList words) {
    if (!expand_response_files(&words))
        fail("the response files name each other without end");
    /* A last flag that lacks its value would take one of those that kiln-cc adds. */
    PUSH(words, "");
    Invocation invocation = {read_command(words), compiler, split_words(setting("KILN_FLAGS")), {0}};
    if (LAST(invocation.command).role != ROLE_INPUT || *LAST(invocation.command).word)
        fail("'%s' needs a value", words.items[words.count - 2]);
    invocation.command.count--;
    append_words(&invocation.kiln_flags, command_words(invocation.command, ROLE_KILN));
    ADD_WORDS(&invocation.reach, "-DKILN_RUNTIME", format("-I%s", beside_executable(KILN_INCLUDE_FROM_BIN)));
    return invocation;
}

int main(int argc, char **argv) {
    StringList words = {(const char **)argv + 1, argc - 1, 0};
    if (argc == 2 && equal(argv[1], "--help"))
        return fputs(usage, stdout) < 0;
    StringList compiler = take_compiler(&words);
    Invocation invocation = read_invocation(compiler, words);
    int status = build(&invocation);
    /* After the compiler's, from which build systems tell what it is. */
    if (words.count == 1 && equal(words.items[0], "--version") && status == 0)
        puts("kiln-cc " KILN_VERSION);
    finish(status);
}
