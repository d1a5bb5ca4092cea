// An element is used whole and by an indexed part, which is no dependence unless the part is a neighbour's.
// parallel: mix_bytes 200
// parallel: rotate 200
// serial: spill
#include <kiln.h>
#include <stdio.h>

enum { N = 200 };

typedef union {
    unsigned word;
    unsigned char bytes[4];
} Word;

typedef struct {
    unsigned votes[4], total;
} Tally;

KILN_COMPUTE void mix_bytes(int n, Word *words) {
    for (int i = 0; i < n; i++) {
        words[i].word += 77777u * (unsigned)i;
        for (int k = 0; k < 4; k++)
            words[i].bytes[k] ^= (unsigned char)(words[i].word >> (7 - k));
    }
}

KILN_COMPUTE void rotate(int n, const Word *words, Tally *tallies) {
    for (int i = 0; i < n; i++) {
        Tally before = tallies[i];
        tallies[i].votes[words[i].word & 3] = before.total + before.votes[1] + words[i].word;
    }
}

KILN_COMPUTE void spill(int n, int count, Word *words) {
    for (int i = 0; i < n; i++) {
        unsigned char *bytes = (unsigned char *)&words[i];
        words[i].word *= 3;
        for (int k = 0; k < count; k++)
            bytes[k] ^= (unsigned char)words[i].word;
    }
}

int main(void) {
    static Word words[N + 1];
    static Tally tallies[N];
    mix_bytes(N, words);
    spill(N, 6, words);
    rotate(N, words, tallies);
    rotate(N, words + 1, tallies);
    for (int i = 0; i < N; i++)
        printf("%u %u %u\n", words[i].word, tallies[i].votes[1], tallies[i].votes[2]);
}
