// Local arrays that are cleared and copied whole: as single values, they take a driver minutes to compile.
// parallel: sift 64
#include <kiln.h>
#include <stdio.h>

enum { N = 64, LIMIT = 1500 };

typedef struct {
    unsigned char is_struck[LIMIT];
} Sieve;

static Sieve shifted(Sieve sieve) {
    sieve.is_struck[9] = sieve.is_struck[8];
    return sieve;
}

KILN_COMPUTE void sift(int n, int *primes) {
    for (int i = 0; i < n; i++) {
        Sieve sieve = {{1, 1}}, before = {{0}};
        int count = 0;
        for (int j = 0; j < 10 + i; j++) {
            if (j == 3)
                before = shifted(sieve);
            if (sieve.is_struck[j])
                continue;
            count++;
            for (int k = j; k < 100; k += j)
                sieve.is_struck[k] = 1;
        }
        primes[i] = 2 * count + before.is_struck[i];
    }
}

int main(void) {
    int primes[N];
    sift(N, primes);
    for (int i = 0; i < N; i++)
        printf("%d\n", primes[i]);
}
