// with: base/base.c log/format.c log/print.c
// seed: %-+08.3f %lld %hhx %% %c\n\x00\x00\x00\x00\x00\x00\x00\x00
// seed: %*.*s %2$p %n %zu %La\x00\x00\x00\x01\x00\x00\x00
#include "fuzz.h"
#include "log/format.h"
#include "log/print.h"

enum { MOST_RECORDS = 16, WIDEST = 1000 };

/* Returns whether printing it is quick. */
static bool check_directives(const char *format) {
    FormatReader reader = {.rest = format};
    bool is_narrow = true;
    const char *before = format;
    for (Directive directive; kiln_read_directive(&reader, &directive); before = reader.rest) {
        assert(reader.rest > before && directive.text >= before && directive.text + directive.length <= reader.rest);
        assert(directive.kind == FORMAT_REFUSED || directive.kind == FORMAT_LITERAL || directive.conversion != 'n');
        is_narrow &= directive.width.given < WIDEST && directive.precision.given < WIDEST;
    }
    return is_narrow;
}

/* The format ends at the first zero. Each byte after it makes a small number or a piece of text. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FILE *sink;
    sink = sink ? sink : fopen("/dev/null", "w");
    char *format = as_string(data, size);
    kiln_rt_record records[MOST_RECORDS];
    size_t count = 0;
    for (size_t at = strlen(format) + 1; at < size && count < MOST_RECORDS; at++)
        records[count++] = data[at] & 1 ? (kiln_rt_record){0, KILN_RT_LOG_TEXT, 0x7325642561616161U >> data[at] / 4}
                                        : (kiln_rt_record){0, KILN_RT_LOG_NUMBER, (kiln_u64)(data[at] - 64)};
    if (check_directives(format)) {
        kiln_print_records(sink, format, records, count);
        kiln_print_records(sink, NULL, records, count);
    }
    free(format);
    return 0;
}
