/* The laws of symbolic integers. The proofs compare them by pointer, so each value must have one form. */
#include "analysis/poly.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ATOMS = 3, ROUNDS = 500 };

static Atom *atoms[ATOMS];
static unsigned seed = 1;

static const Poly *random_poly(void) {
    const Poly *sum = constant(rand_r(&seed) % 7 - 3);
    for (int i = 0; i < ATOMS; i++)
        sum = plus(sum, scaled(atom_poly(atoms[i]), rand_r(&seed) % 5 - 2));
    return sum;
}

static void equal_values_are_one_pointer(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const Poly *a = random_poly(), *b = random_poly(), *c = random_poly();
        assert_non_null(times(a, plus(b, c)));
        assert_ptr_equal(times(a, plus(b, c)), plus(times(c, a), times(a, b)));
        assert_ptr_equal(minus(plus(a, b), b), a);
    }
}

static void splitting_and_dividing_lose_nothing(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const Poly *a = random_poly(), *product = times(a, random_poly()), *factor = NULL, *rest = NULL;
        split_by_atom(product, atoms[0], &factor, &rest);
        assert_ptr_equal(plus(times(factor, atom_poly(atoms[0])), rest), product);
        assert_ptr_equal(divided_exactly(scaled(a, 6), constant(3)), scaled(a, 2));
    }
}

static void overflow_gives_no_answer(void **state) {
    (void)state;
    assert_null(shifted(constant(INT64_MAX), 1));
    assert_null(scaled(scaled(atom_poly(atoms[0]), INT64_MAX / 2), 4));
    assert_null(plus(NULL, constant(1)));
}

int main(void) {
    for (int i = 0; i < ATOMS; i++)
        atoms[i] = fresh_atom((Atom){.kind = ATOM_UNKNOWN});
    const struct CMUnitTest tests[] = {cmocka_unit_test(equal_values_are_one_pointer),
                                       cmocka_unit_test(splitting_and_dividing_lose_nothing),
                                       cmocka_unit_test(overflow_gives_no_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
