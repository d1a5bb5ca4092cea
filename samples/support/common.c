/* Arguments, memory and random numbers for the samples. */
#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *format, ...) {
    fflush(stdout);
    fputs("error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

void check_usage(int argc, char **argv, int most, const char *usage) {
    if (argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        printf("usage: %s %s\n", argv[0], usage);
        exit(0);
    }
    if (argc - 1 > most)
        fail("too many arguments; usage: %s %s", argv[0], usage);
}

int parse_number(const char *text, const char *meaning, int least, int greatest) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < least || value > greatest)
        fail("%s must be a whole number from %d to %d, not '%s'", meaning, least, greatest, text);
    return (int)value;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory for %zu elements of %zu bytes", count, size);
    return memory;
}

float random_fraction(unsigned *state) {
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state >> 8) * 0x1p-24f;
}
