/* Stepping over C text, quoting it, and naming things. */
#include "base/namer.h"
#include "base/scan.h"
#include "base/text.h"

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static void brackets_in_literals_and_comments_do_not_count(void **state) {
    (void)state;
    const char *text = "(a, \")\\\"\", ')', /* ) */ (b)) rest";
    assert_string_equal(text + skip_brackets(text, 0), " rest");
}

static void unclosed_text_stops_at_its_end(void **state) {
    (void)state;
    const char *const texts[] = {"(a", "(\"a", "(/* a", "('\\"};
    for (int i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(skip_brackets(texts[i], 0), strlen(texts[i]));
}

static void a_directive_runs_over_line_splices(void **state) {
    (void)state;
    const char *text = "#define A \\\n 1\nnext";
    assert_string_equal(text + skip_directive(text, 0), "\nnext");
}

static void quoted_text_is_one_literal_without_trigraphs(void **state) {
    (void)state;
    const char *literal = quoted("a\"b\\\n?\?/");
    assert_int_equal(skip_token(literal, 0), strlen(literal));
    assert_null(strchr(literal, '\n'));
    assert_null(strstr(literal, "?\?"));
}

static bool is_main(const char *name) { return equal(name, "main"); }

static void names_are_stable_distinct_and_not_reserved(void **state) {
    (void)state;
    int things[3];
    Namer namer = {.is_reserved = is_main};
    assert_string_equal(name_for(&namer, &things[0], "x"), "x");
    assert_string_not_equal(name_for(&namer, &things[1], "x"), "x");
    assert_string_equal(name_for(&namer, &things[0], "y"), "x");
    assert_string_not_equal(name_for(&namer, &things[2], "main"), "main");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(brackets_in_literals_and_comments_do_not_count),
                                       cmocka_unit_test(unclosed_text_stops_at_its_end),
                                       cmocka_unit_test(a_directive_runs_over_line_splices),
                                       cmocka_unit_test(quoted_text_is_one_literal_without_trigraphs),
                                       cmocka_unit_test(names_are_stable_distinct_and_not_reserved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
