/* Logs what printf prints, where that takes a loop: strings, and the arguments of a format that is not a literal. */

/* The translator makes each call a record. */
void log_text_word(unsigned long bytes);
void log_number_word(unsigned long bits);
void log_upper_word(unsigned long bits);

enum { NO_PRECISION = -1, PRECISION_IS_ARGUMENT = -2 };

static void log_text(const char *text, int precision) {
    unsigned long bytes = 0;
    if (text) {
        for (long i = 0; (precision < 0 || i < precision) && text[i]; i++) {
            bytes |= (unsigned long)(unsigned char)text[i] << 8 * (i & 7);
            if ((i & 7) == 7) {
                log_text_word(bytes);
                bytes = 0;
            }
        }
    } else if (precision < 0 || precision >= 6) {
        bytes = 0x296c6c756e28; /* "(null)" */
    }
    log_text_word(bytes);
}

/* Where a format has been read up to, and what its next argument is. */
typedef struct {
    int at, precision;
    char letter; /* '*' for a width or precision, and 0 at the end */
    _Bool has_capital_l;
} Reading;

static inline _Bool is_long_double(Reading r) {
    int small = r.letter | 32;
    return r.has_capital_l && (small == 'a' || (small >= 'e' && small <= 'g'));
}

static inline _Bool is_modifier(char c) {
    return c == 'h' || c == 'l' || c == 'q' || c == 'j' || c == 'z' || c == 't' || c < 'A';
}

static Reading next_argument(const char *format, Reading r) {
    _Bool is_inside = r.letter == '*';
    for (r.letter = 0; !r.letter && format[r.at]; r.at++) {
        char c = format[r.at];
        if (c == '%') {
            is_inside = !is_inside;
            r.precision = NO_PRECISION;
            r.has_capital_l = 0;
        } else if (is_inside && c == 'L') {
            r.has_capital_l = 1;
        } else if (is_inside && c == '.') {
            r.precision = 0;
        } else if (is_inside && c >= '0' && c <= '9' && r.precision >= 0) {
            r.precision = 10 * r.precision + (c - '0');
        } else if (is_inside && (c == '*' || !is_modifier(c))) {
            r.letter = c;
            r.precision = c == '*' && r.precision == 0 ? PRECISION_IS_ARGUMENT : r.precision;
        }
    }
    return r;
}

void kiln_op_log_text(const char *text, int precision) { log_text(text, precision); }

/* The argument at this position. `previous` is the integer before it. */
void kiln_op_log_pointer(const char *format, int position, int previous, const char *pointer) {
    Reading r = {0, 0, 0, 0};
    for (int i = 0; i <= position; i++)
        r = next_argument(format, r);
    if (r.letter == 's')
        log_text(pointer, r.precision == PRECISION_IS_ARGUMENT ? previous : r.precision);
    else
        log_number_word((unsigned long)pointer);
}

/* The format, and the arguments that a variadic helper was given. */
void kiln_op_log_packed(const char *format, const unsigned long *slots) {
    log_text(format, NO_PRECISION);
    int previous = 0;
    for (Reading r = next_argument(format, (Reading){0, 0, 0, 0}); r.letter; r = next_argument(format, r), slots++) {
        if (r.letter == 's')
            log_text(*(const char *const *)slots, r.precision == PRECISION_IS_ARGUMENT ? previous : r.precision);
        else
            log_number_word(*slots);
        previous = (int)*slots;
        if (is_long_double(r))
            log_upper_word(*++slots);
    }
}
