/* Runs functions from a number to a hash on many numbers, in one proven loop, and prints a line for each function. */
#ifndef CHECKS_H
#define CHECKS_H

#include <kiln.h>
#include <stdint.h>
#include <stdio.h>

typedef uint64_t Hash;

static inline Hash mix(Hash hash, uint64_t value) { return hash * 1000003 + value; }

#define MIX(value) (hash = mix(hash, (uint64_t)(value)))

enum { INPUTS = 200 };

#define CHECK_INDEX(name) INDEX_OF_##name,
#define CHECK_NAME(name) #name,
#define CHECK_CALL(name) results[i][INDEX_OF_##name] = name(inputs[i]);

/* `LIST` applies its argument to each function's name. */
#define RUN_CHECKS(LIST)                                                                                               \
    enum { LIST(CHECK_INDEX) CHECK_COUNT };                                                                            \
    KILN_COMPUTE static void run_checks(int n, const unsigned *inputs, Hash(*results)[CHECK_COUNT]) {                  \
        for (int i = 0; i < n; i++) {                                                                                  \
            LIST(CHECK_CALL)                                                                                           \
        }                                                                                                              \
    }                                                                                                                  \
    static void print_checks(void) {                                                                                   \
        static const char *const names[] = {LIST(CHECK_NAME)};                                                         \
        static unsigned inputs[INPUTS];                                                                                \
        static Hash results[INPUTS][CHECK_COUNT];                                                                      \
        for (unsigned i = 0; i < INPUTS; i++)                                                                          \
            inputs[i] = i < 40 ? i - 8 : i * i * 2654435761u;                                                          \
        run_checks(INPUTS, inputs, results);                                                                           \
        for (int k = 0; k < CHECK_COUNT; k++) {                                                                        \
            Hash hash = 0;                                                                                             \
            for (int i = 0; i < INPUTS; i++)                                                                           \
                MIX(results[i][k]);                                                                                    \
            printf("%s h%016lx\n", names[k], hash);                                                                    \
        }                                                                                                              \
    }

#endif
