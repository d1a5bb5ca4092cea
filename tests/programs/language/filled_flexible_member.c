// An initialiser may make a static struct larger than its type, and that larger size bounds the accesses to it.
// flags: --check
// parallel: by_counter 3000
// parallel: by_position 3
#include <kiln.h>
#include <stdio.h>

enum { N = 3000 };

static struct {
    int count;
    int items[];
} run = {N, {[N - 1] = 7}};

static const struct {
    char first, letters[];
} word = {1, "flexibility"};

KILN_COMPUTE int by_counter(void) {
    int sum = 0;
    for (int i = 0; i < run.count; i++)
        sum += run.items[i];
    return sum;
}

KILN_COMPUTE int by_position(int n, const float *at) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += run.items[(int)at[i]] + word.letters[(int)at[i] % 10];
    return sum;
}

int main(void) {
    run.items[5] = 1;
    printf("%d\n", by_counter());
    printf("%d\n", by_position(3, (const float[]){5, N - 1, N - 1}));
}
