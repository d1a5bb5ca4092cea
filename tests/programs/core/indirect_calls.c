// Compute functions reached through a pointer, from a macro and from a file that is not translated.
// with: parts/untranslated_caller.c
// parallel: by_pointer 5003
// parallel: by_macro 5003
// parallel: from_elsewhere 5003
#include <kiln.h>
#include <stdio.h>

enum { N = 5003 };

KILN_COMPUTE void by_pointer(int n, int k, int *v) {
    for (int i = 0; i < n; i++)
        v[i] = v[i] * k + i;
}

KILN_COMPUTE static void by_macro(int n, int k, int *v) {
    for (int i = 0; i < n; i++)
        v[i] = k * i - v[i];
}

/* The mark stands on the prototype alone. */
KILN_COMPUTE void from_elsewhere(int n, int k, int *v);

void from_elsewhere(int n, int k, int *v) {
    for (int i = 0; i < n; i++)
        v[i] = v[i] + v[i] - k;
}

void call_from_elsewhere(int n, int *v);

#define TWICE(function, array, k)                                                                                      \
    do {                                                                                                               \
        function(sizeof array / sizeof *array, k, array);                                                              \
        function(sizeof array / sizeof *array, k + 1, array);                                                          \
    } while (0)

static void report(const int *v) {
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + (unsigned)v[i];
    printf("%u %d\n", hash, v[N - 1]);
}

int main(void) {
    int v[N];
    for (int i = 0; i < N; i++)
        v[i] = i % 37 - 11;
    void (*volatile chosen)(int, int, int *) = by_pointer;
    chosen(N, 7, v);
    report(v);
    TWICE(by_macro, v, 4);
    report(v);
    call_from_elsewhere(N, v);
    report(v);
}
