/* Arguments, memory and random numbers for the samples. What fails prints why and exits with status 1. */
#ifndef SAMPLES_COMMON_H
#define SAMPLES_COMMON_H

#include <stddef.h>

__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

/* Prints the usage and exits, if it is asked for or there are more than `most` arguments. */
void check_usage(int argc, char **argv, int most, const char *usage);
int parse_number(const char *text, const char *meaning, int least, int greatest);

/* Zeroed memory. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* The next number in [0, 1) of a sequence that is the same on every machine. */
float random_fraction(unsigned *state);

#endif
