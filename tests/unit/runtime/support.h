/* What the runtime's test suites share. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "nests.h"

#include <kiln/control.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Each test starts on Vulkan, with stats on and errors recorded. */
int start_test(void **state);
#define TEST(function) cmocka_unit_test_setup(function, start_test)
#define UNUSED __attribute__((unused))

extern char last_error[2048];
extern int error_count;
#define assert_error_says(words) assert_says(last_error, words)
#define assert_says(text, words)                                                                                       \
    do {                                                                                                               \
        if (!strstr(text, words))                                                                                      \
            fail_msg("'%s' is not in '%s'", words, text);                                                              \
    } while (0)

/* Of the latest call. */
#define assert_ran_on(name) assert_says(kiln_last_call().device, name)

void seed_random(uint32_t seed);
uint32_t random_word(void);
int random_between(int least, int most);

/* For the caller to free. */
uint32_t *random_words(size_t count);
uint32_t *copy_of(const uint32_t *words, size_t count);

/* Random words that end, and if they fill whole pages also begin, at a page that faults. */
uint32_t *fenced_words(size_t count);
void unmap_fenced(uint32_t *words, size_t count);

bool copies_memory(void);

#endif
