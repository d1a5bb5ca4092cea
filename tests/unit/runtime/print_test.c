/* A kernel's values, printed from their records, against printf itself. */
#include "support.h"

#include "log/log.h"
#include "log/print.h"

static Log records;

static void add_integer(long long value) { PUSH(records, (kiln_rt_record){0, KILN_RT_LOG_NUMBER, (uint64_t)value}); }
static void add_pointer(const void *value) { add_integer((long long)address_of(value)); }

static void add_real(double value) {
    long long bits;
    memcpy(&bits, &value, sizeof bits);
    add_integer(bits);
}

static void add_long_real(long double value) {
    uint64_t words[2] = {0, 0};
    memcpy(words, &value, sizeof value);
    add_integer((long long)words[0]);
    PUSH(records, (kiln_rt_record){0, KILN_RT_LOG_UPPER_HALF, words[1]});
}

static void add_text(const char *text) {
    for (size_t at = 0; at <= strlen(text); at += sizeof(uint64_t)) {
        kiln_rt_record record = {0, KILN_RT_LOG_TEXT, 0};
        memcpy(&record.value, text + at, strnlen(text + at, sizeof(uint64_t)));
        PUSH(records, record);
    }
}

#define ADD(value)                                                                                                     \
    _Generic((value),                                                                                                  \
        char *: add_text,                                                                                              \
        void *: add_pointer,                                                                                           \
        double: add_real,                                                                                              \
        long double: add_long_real,                                                                                    \
        default: add_integer)(value)

static kiln_status print(const char *format, char text[256]) {
    memset(text, 0, 256);
    FILE *stream = fmemopen(text, 255, "w");
    kiln_status status = kiln_print_records(stream, format, records.at, records.count);
    fclose(stream);
    free(records.at);
    records = (Log){0};
    return status;
}

#define CHECK(format, a, b, c)                                                                                         \
    do {                                                                                                               \
        char ours[256], theirs[256];                                                                                   \
        snprintf(theirs, sizeof theirs, format, a, b, c);                                                              \
        ADD(a), ADD(b), ADD(c);                                                                                        \
        assert_int_equal(print(format, ours), KILN_OK);                                                                \
        assert_string_equal(ours, theirs);                                                                             \
    } while (0)

static void conversions_match_printf(void **state UNUSED) {
    CHECK("%d %u %x|100%%", -5, -5, -5);
    CHECK("%hhd %hu %lld", (signed char)-3, (unsigned short)65535, -(1LL << 40));
    CHECK("%#o % 05i %-+8ld|", 8, 42, 7L);
    CHECK("%zd %#jX %td", (ssize_t)-1, (intmax_t)255, (ptrdiff_t)-9);
    CHECK("%*.*f|", -12, 3, 3.14159);
    CHECK("%.*s|%.d|", 3, "abcdef", 0);
    CHECK("%e %G %a", 1e-300, 1e20, 0.1);
    CHECK("%.25Lf %#.0f %5.1f", 0.1L, 3.0, -0.0);
    CHECK("%s|%s|%20s|", "", "exactly8", "nine long");
    CHECK("%c%-3c|%18p", 'a', 'b', (void *)&records);
    CHECK("%3$s %1$*2$d", 5, 4, "last");
}

static void the_format_may_be_a_value(void **state UNUSED) {
    char text[256];
    add_text("%s has %d");
    add_text("100%d");
    add_integer(3);
    assert_int_equal(print(NULL, text), KILN_OK);
    assert_string_equal(text, "100%d has 3");
}

static void bad_formats_are_refused(void **state UNUSED) {
    static const char *const formats[] = {"%n", "%hhn", "%",    "%5",   "%y",  "%ls", "%d%d",
                                          "%s", "%*d",  "%9$d", "%0$d", "%Lf", NULL};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char text[256];
        add_integer(1);
        assert_int_equal(print(formats[i], text), KILN_ERROR_KERNEL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(conversions_match_printf),
                                       cmocka_unit_test(the_format_may_be_a_value),
                                       cmocka_unit_test(bad_formats_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
