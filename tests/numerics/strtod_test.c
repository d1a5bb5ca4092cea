/* The device library's strtod and strtof against the host's: the same bits, and the same end. */
#include "inputs.h"
#include "unit.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double kiln_lib_strtod(const char *text, char **end);
float kiln_lib_strtof(const char *text, char **end);

enum { ROUNDS = 4000, LONGEST = 1300 };

static bool is_same(double a, double b) { return !signbit(a) == !signbit(b) && (a == b || (isnan(a) && isnan(b))); }

static void check(const char *text) {
    char *end = NULL, *float_end = NULL, *host_end = NULL;
    if (!is_same(kiln_lib_strtod(text, &end), strtod(text, &host_end)) ||
        !is_same(kiln_lib_strtof(text, &float_end), strtof(text, NULL)) || end != host_end || float_end != host_end)
        fail_msg("'%s' is read wrongly", text);
}

static void any_text_is_read_as_far_as_it_is_a_number(void **state) {
    (void)state;
    static const char *const pieces[] = {" ",   "\t",  "-", "+", ".",   "0",     "00",  "1",          "9", "25",
                                         "308", "324", "e", "E", "inf", "inity", "NaN", "(",          ")", "_",
                                         "0x",  "X",   "f", "p", "P-",  "e-",    "i",   "99999999999"};
    seed_inputs(1);
    for (int i = 0; i < 50 * ROUNDS; i++) {
        char text[100] = "";
        for (size_t count = random_word() % 8, length = 0; count > 0; count--)
            length += (size_t)sprintf(text + length, "%s", pieces[random_word() % (sizeof pieces / sizeof *pieces)]);
        check(text);
    }
}

/* The tie itself, with all its digits; a little more; and fewer digits. */
static void check_around(long double tie) {
    char text[LONGEST];
    snprintf(text, sizeof text, "%.1100Le", tie);
    check(text);
    char *exponent = strchr(text, 'e');
    if (exponent)
        exponent[-1] = '1';
    check(text);
    snprintf(text, sizeof text, "%.*Le", (int)(random_word() % 2 ? random_word() % 30 : random_word() % 800), tie);
    check(text);
    snprintf(text, sizeof text, "%La", tie);
    check(text);
}

static void ties_go_to_even_and_their_neighbours_do_not(void **state) {
    (void)state;
    seed_inputs(2);
    for (int i = 0; i < ROUNDS; i++) {
        double x = i < SPECIAL_COUNT ? special_value(&double_format, i) : random_argument(&double_format);
        float y = (float)(i < SPECIAL_COUNT ? special_value(&float_format, i) : random_argument(&float_format));
        check_around(((long double)x + nextafter(x, 1)) / 2);
        check_around(((long double)y + nextafterf(y, 1)) / 2);
    }
    check_around(0x1.fffffffffffff8p1023L);
    check_around(0x1p-1075L);
    check_around(1e-331L);
    check("0x1.00000000000008000000000001");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_text_is_read_as_far_as_it_is_a_number),
                                       cmocka_unit_test(ties_go_to_even_and_their_neighbours_do_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
