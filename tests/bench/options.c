/* Reads the command line. */
#include "options.h"
#include "support/common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 128, LEAST_BITS = 4, MOST_BITS = 26 };

typedef struct {
    const char *name;
    WordKind kind;
    bool is_given;
} Word;

Options options;
static Word words[MOST_WORDS];
static int word_count;

static const Word *find_word(WordKind kind, const char *name) {
    for (int i = 0; i < word_count; i++)
        if (words[i].kind == kind && strcmp(words[i].name, name) == 0)
            return &words[i];
    return NULL;
}

void offer_word(WordKind kind, const char *name) {
    if (word_count == MOST_WORDS)
        fail("there are more than %d names to choose from", MOST_WORDS);
    if (!find_word(kind, name))
        words[word_count++] = (Word){name, kind, false};
}

bool is_narrowed(WordKind kind) {
    for (int i = 0; i < word_count; i++)
        if (words[i].kind == kind && words[i].is_given)
            return true;
    return false;
}

bool is_chosen(WordKind kind, const char *name) {
    const Word *word = find_word(kind, name);
    return !is_narrowed(kind) || (word && word->is_given);
}

static bool take_whole_name(const char *text) {
    bool is_known = false;
    for (int i = 0; i < word_count; i++)
        if (strcmp(words[i].name, text) == 0)
            is_known = words[i].is_given = true;
    return is_known;
}

static bool take_beginning_of_rows(const char *text) {
    bool is_known = false;
    for (int i = 0; *text && i < word_count; i++)
        if (words[i].kind == ROW_WORD && strncmp(words[i].name, text, strlen(text)) == 0)
            is_known = words[i].is_given = true;
    return is_known;
}

static _Noreturn void print_usage(int status) {
    static const char *const titles[WORD_KINDS] = {"Tables", "Rows, or any beginning of them", "Peers",
                                                   "Memory paths, which only the table `paths` has"};
    FILE *stream = status ? stderr : stdout;
    fputs("usage: kiln-bench [OPTION]... [TABLE|ROW|PEER|PATH]...\n"
          "  --short       smaller sizes and fewer turns, for tuning\n"
          "  --quick       only check the results, at tiny sizes\n"
          "  --bits=N      a size, or a side, of 2^N, in the rows that can take it\n"
          "  --chart=FILE  draw the table `auto` as SVG\n",
          stream);
    for (WordKind kind = 0; kind < WORD_KINDS; kind++) {
        fprintf(stream, "%s:\n ", titles[kind]);
        for (int i = 0; i < word_count; i++)
            if (words[i].kind == kind)
                fprintf(stream, " %s", words[i].name);
        fputc('\n', stream);
    }
    exit(status);
}

static const char *after(const char *prefix, const char *text) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void take_argument(const char *text) {
    if (strcmp(text, "--help") == 0)
        print_usage(0);
    else if (strcmp(text, "--short") == 0)
        options.effort = SHORT;
    else if (strcmp(text, "--quick") == 0)
        options.effort = QUICK;
    else if (after("--bits=", text))
        options.bits = parse_number(after("--bits=", text), "--bits", LEAST_BITS, MOST_BITS);
    else if (after("--chart=", text))
        options.chart = after("--chart=", text);
    else if (!take_whole_name(text) && !take_beginning_of_rows(text)) {
        fprintf(stderr, "error: there is no option, table, row or peer '%s'\n", text);
        print_usage(2);
    }
}

void parse_options(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        take_argument(argv[i]);
}
