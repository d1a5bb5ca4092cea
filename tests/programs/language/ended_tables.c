// Memory whose reach only its declaration shows: a table with an end mark, a global's string, two sizes at one
// address, and rows of a fixed length.
// parallel: look_up 100
// parallel: hop 100
// parallel: spell 100
#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { N = 100 };

static const struct {
    const char *name;
    long value;
} units[] = {{"a", 1000}, {"ab", 20}, {"bb", 3}, {NULL, 0}};
static const char *vowels = "aeiou";

KILN_COMPUTE void look_up(int n, long *out) {
    for (int i = 0; i < n; i++) {
        char word[3] = {(char)('a' + i % 5), (char)(i % 3 ? 'b' : 0), 0};
        out[i] = strchr(vowels, word[0]) != NULL;
        for (int k = 0; units[k].name; k++)
            if (strcmp(units[k].name, word) == 0)
                out[i] += units[k].value;
    }
}

KILN_COMPUTE void hop(int n, const int next[n], const int first[2], long *out) {
    for (int i = 0; i < n; i++) {
        int at = first[i % 2];
        for (int k = 0; k < i % 7; k++)
            at = next[at];
        out[i] += at;
    }
}

KILN_COMPUTE void spell(int n, char (*words)[6], long *out) {
    for (int i = 0; i < n; i++)
        for (int k = 0; words[i][k]; k++)
            out[i] = out[i] * 3 + words[i][k]++;
}

int main(void) {
    int next[N];
    long out[N];
    for (int i = 0; i < N; i++)
        next[i] = (i * 37 + 11) % N;
    look_up(N, out);
    hop(N, next, next, out);
    char words[N][6];
    for (int i = 0; i < N; i++)
        snprintf(words[i], sizeof words[i], "%d", next[i] * i);
    spell(N, words, out);
    for (int i = 0; i < N; i++)
        printf("%ld %s\n", out[i], words[i]);
}
