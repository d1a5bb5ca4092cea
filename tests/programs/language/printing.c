// Proven loops print in C's order, between the host's own lines.
// parallel: print_rows 600
// parallel: print_words 300
// parallel: print_sums 300
#include <kiln.h>
#include <stdarg.h>
#include <stdio.h>

enum { N = 300 };

KILN_COMPUTE static void print_rows(int rows, int columns) {
    puts("rows");
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            putchar(".o#"[x * y % 3]);
            if (x == columns - 1)
                printf(" %-*d|%+.*e|%#llx|%hhd|%zu%%\n", y % 5, y, y % 3, y / 8.0, -1ull << y, y * 20, sizeof y);
        }
}

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stdout, format, arguments);
    va_end(arguments);
}

KILN_COMPUTE static void print_words(int n, const char words[n][12], int *lengths) {
    for (int i = 0; i < n; i++) {
        char own[] = "own text";
        own[i % 8] = '*';
        lengths[i] = printf("%s:%5.3s:%d ", words[i], own, i - 7);
        fputs(i % 2 ? "odd" : "even", stdout);
        printf(i % 3 ? " %d %s " : " %x %.2s ", i, own);
        say("%s %d %.1f ", own + 2, i, 0.5 * i);
        puts(words[i]);
    }
}

KILN_COMPUTE static long print_sums(int n, const int *x) {
    long sum = 0;
    for (int i = 0; i < n; i++) {
        sum += x[i];
        if (i % 50 == 0)
            printf("%ld after %d\n", sum, i);
    }
    return sum;
}

int main(void) {
    static char words[N][12];
    static int lengths[N];
    for (int i = 0; i < N; i++)
        snprintf(words[i], sizeof words[i], "w%0*d", i % 9, i);
    print_rows(20, 30);
    print_words(N, words, lengths);
    printf("%ld in all\n", print_sums(N, lengths));
}
