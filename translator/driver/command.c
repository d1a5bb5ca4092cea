#include "driver/command.h"

#include "driver/message_flags.h"

#include <string.h>

typedef struct {
    Role role;
    const char *switches;
    const char *valued;   /* the value is the next word */
    const char *joinable; /* or it may be joined on */
    const char *prefixes; /* of single words */
} Kind;

/* The first match counts. */
static const Kind kinds[] = {
    {ROLE_KILN, "--check --fast-math --ordered-sums --explain", "--with --report --predefined", "",
     "--with= --report= --predefined="},
    {ROLE_MODE, "-c -S -E -M -MM -fsyntax-only", "", "", ""},
    {ROLE_DEPENDENCY, "-MD -MMD -MP -MG", "", "-MF -MT -MQ", ""},
    {ROLE_BYPRODUCT, "-v -H -dM -dD -dN -dI -dU -fdirectives-only",
     "-aux-info -dumpbase -dumpbase-ext -dumpdir --serialize-diagnostics", "-MJ", "-save-temps"},
    {ROLE_COMPILE, "-undef",
     "-Xclang -Xassembler -Xpreprocessor -mllvm --param --sysroot -target -specs -wrapper -include-pch -imultilib "
     "-imultiarch -iprefix -iwithprefix -iwithprefixbefore -gcc-toolchain -resource-dir -A -B",
     "-I -D -U -imacros -isystem -iquote -idirafter -isysroot -x", "-object"},
    {ROLE_FORCED, "", "", "-include", ""},
    {ROLE_OUTPUT, "", "", "-o", ""},
    {ROLE_LINK, "-r -s -pie -no-pie -rdynamic -nostdlib -nostartfiles -nodefaultlibs -nolibc",
     "-Xlinker -T -u -z -e -rpath", "-l -L", "-Wl, -fuse-ld= -shared -static -T --ld-path= -rtlib= -unwindlib="},
};

static const char *const long_forms[][2] = {
    {"--output", "-o"},   {"--include", "-include"},  {"--imacros", "-imacros"},    {"--define-macro", "-D"},
    {"--language", "-x"}, {"--undefine-macro", "-U"}, {"--include-directory", "-I"}};

/* The one of the space-separated prefixes that the word starts with, or null. */
static const char *prefix_among(const char *word, const char *prefixes) {
    for (const char *at = prefixes; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (strncmp(word, at, length) == 0)
            return format("%.*s", (int)length, at);
        at += length;
    }
    return NULL;
}

static CommandArgument read_argument(StringList words, int *next) {
    const char *word = words.items[(*next)++];
    if (*word != '-' || !word[1])
        return (CommandArgument){.role = ROLE_INPUT, .word = word};
    if (names_kiln_warning(word))
        return (CommandArgument){.role = ROLE_KILN, .word = word};
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (is_among(word, kind->switches) || (!is_among(word, kind->valued) && prefix_among(word, kind->prefixes)))
            return (CommandArgument){.role = kind->role, .word = word};
        if (is_among(word, kind->valued) || is_among(word, kind->joinable))
            return (CommandArgument){kind->role, word, *next < words.count ? words.items[(*next)++] : NULL, NULL};
        const char *flag = prefix_among(word, kind->joinable);
        if (flag)
            return (CommandArgument){kind->role, flag, word + strlen(flag), NULL};
    }
    return (CommandArgument){.role = ROLE_COMPILE, .word = word};
}

/* Writes out -Wp,A,B if it holds only macros, folders and dependency flags. */
static bool add_preprocessor_words(StringList *words, const char *word) {
    StringList parts = {0};
    bool is_value = false;
    for (const char *at = word + strlen("-Wp"); *at; at += 1 + strcspn(at + 1, ",")) {
        const char *part = format("%.*s", (int)strcspn(at + 1, ","), at + 1);
        if (!is_value && !prefix_among(part, "-D -U -I -M -include"))
            return false;
        PUSH(parts, part);
        if (is_among(part, "-MD -MMD"))
            PUSH(parts, "-MF");
        is_value = is_among(part, "-D -U -I -include -MD -MMD -MF -MT -MQ");
    }
    append_words(words, is_value ? (StringList){0} : parts);
    return !is_value;
}

static void add_in_short_form(StringList *words, const char *word) {
    for (int i = 0; i < COUNT_OF(long_forms); i++) {
        size_t length = strlen(long_forms[i][0]);
        if (!starts_with(word, long_forms[i][0]) || (word[length] && word[length] != '='))
            continue;
        PUSH(*words, long_forms[i][1]);
        if (word[length])
            PUSH(*words, word + length + 1);
        return;
    }
    if (!starts_with(word, "-Wp,") || !add_preprocessor_words(words, word))
        PUSH(*words, starts_with(word, "--std=") || is_among(word, "--ansi --shared --static") ? word + 1 : word);
}

static bool is_passed_on(const char *previous) { return starts_with(previous, "-X") || equal(previous, "-mllvm"); }

/* As in `-Xclang -include -Xclang a.h`, which is how CMake gives clang a precompiled header. */
static void find_handed_on_headers(Command *command) {
    for (int i = 0; i + 1 < command->count; i++) {
        CommandArgument *flag = &command->items[i], *next = flag + 1;
        if (flag->value && is_among(flag->word, "-Xclang -Xpreprocessor") && equal(next->word, flag->word) &&
            is_among(flag->value, "-include -include-pch"))
            flag->role = next->role = ROLE_FORCED;
    }
}

Command read_command(StringList given) {
    StringList words = {0};
    FOR_EACH (word, given) {
        if (word_at && is_passed_on(given.items[word_at - 1]))
            PUSH(words, word);
        else
            add_in_short_form(&words, word);
    }
    Command command = {0};
    const char *language = NULL;
    for (int next = 0; next < words.count;) {
        CommandArgument argument = read_argument(words, &next);
        argument.language = argument.role == ROLE_INPUT ? language : NULL;
        if (equal(argument.word, "-x") && argument.value)
            language = equal(argument.value, "none") ? NULL : argument.value;
        else
            PUSH(command, argument);
    }
    find_handed_on_headers(&command);
    return command;
}

StringList command_words(Command command, unsigned roles) {
    StringList words = {0};
    const char *language = NULL;
    FOR_EACH (argument, command) {
        if (!(argument.role & roles))
            continue;
        if (argument.role == ROLE_INPUT && argument.language != language) {
            language = argument.language;
            ADD_WORDS(&words, "-x", language ? language : "none");
        }
        /* Tools that read the compiler's output know these only when they are joined. */
        bool is_joined = argument.value && *argument.value && is_among(argument.word, "-I -D -U -l -L");
        PUSH(words, is_joined ? format("%s%s", argument.word, argument.value) : argument.word);
        if (argument.value && !is_joined)
            PUSH(words, argument.value);
    }
    return words;
}

const CommandArgument *find_flag(Command command, const char *flags) {
    for (int i = command.count - 1; i >= 0; i--)
        if (command.items[i].role != ROLE_INPUT && is_among(command.items[i].word, flags))
            return &command.items[i];
    return NULL;
}
