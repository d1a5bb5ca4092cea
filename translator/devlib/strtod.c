/* strtod and its kin, in the "C" locale. The digits become one long integer, so that the result is rounded only once.
 */
#include "digits.h"
#include "soft_float.h"

/* No tie between two doubles has more digits than MOST_DIGITS, so the later ones only count as zero or not. Beyond
 * 10^FARTHEST and its inverse, all is infinity or zero. WORDS has room for those digits and for what divides them. */
enum { MOST_DIGITS = 768, MOST_HEX_DIGITS = 16, FARTHEST = 330, WORDS = 168, LARGEST_EXPONENT = 1 << 28 };

typedef struct {
    unsigned words[WORDS]; /* the lowest first */
    int count;
    _Bool is_inexact;
} Integer;

static inline void multiply_and_add(Integer *n, unsigned factor, unsigned addend) {
    unsigned long carry = addend;
    for (int i = 0; i < n->count; i++, carry >>= 32) {
        carry += (unsigned long)n->words[i] * factor;
        n->words[i] = (unsigned)carry;
    }
    if (carry)
        n->words[n->count++] = (unsigned)carry;
}

static inline void divide(Integer *n, unsigned divisor) {
    unsigned long rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->words[i];
        n->words[i] = (unsigned)(rest / divisor);
        rest %= divisor;
    }
    n->count -= !n->words[n->count - 1];
    n->is_inexact |= rest != 0;
}

static inline void shift_by_words(Integer *n, int count) {
    n->count += count;
    for (int i = n->count - 1; i >= 0; i--)
        n->words[i] = i >= count ? n->words[i - count] : 0;
}

/* The largest power of 5 that fits a word, or 5^most if that is less. */
enum { FIVES_IN_WORD = 13 };
static inline unsigned power_of_five(int most) {
    unsigned power = 1;
    for (int i = 0; i < most && i < FIVES_IN_WORD; i++)
        power *= 5;
    return power;
}

/* n * 5^fives * 2^twos, for n other than zero. */
static inline SoftFloat scaled(Integer *n, int fives, int twos) {
    int added = fives < 0 ? -fives / FIVES_IN_WORD + 3 : 0;
    shift_by_words(n, added);
    for (int left = fives; left > 0; left -= FIVES_IN_WORD)
        multiply_and_add(n, power_of_five(left), 0);
    for (int left = -fives; left > 0; left -= FIVES_IN_WORD)
        divide(n, power_of_five(left));
    wide digits = 0;
    for (int i = n->count - 1; i >= 0 || i >= n->count - 4; i--) {
        unsigned word = i >= 0 ? n->words[i] : 0;
        digits = i >= n->count - 4 ? digits << 32 | word : digits | (word != 0);
    }
    return finite_number(0, digits | n->is_inexact, twos + 32 * (n->count - 4 - added));
}

static inline _Bool starts_number(const char *text, int base) { return digit_of(text[text[0] == '.']) < base; }

/* Each of these reads from text[*at] on, and moves *at past what it takes. */
static inline int read_exponent(const char *text, size_t *at, char letter) {
    if ((text[*at] | 32) != letter)
        return 0;
    char sign = text[*at + 1];
    int value = 0;
    for (size_t i = *at + 1 + (sign == '-' || sign == '+'); digit_of(text[i]) < 10; *at = ++i)
        value = value < LARGEST_EXPONENT / 10 ? 10 * value + digit_of(text[i]) : LARGEST_EXPONENT;
    return sign == '-' ? -value : value;
}

static inline SoftFloat read_digits(const char *text, size_t *at, int base) {
    Integer n;
    n.count = 0;
    n.is_inexact = 0;
    int kept = 0, places = 0; /* the number is n * base^places */
    for (_Bool is_fraction = 0; digit_of(text[*at]) < base || (text[*at] == '.' && !is_fraction); ++*at) {
        if (text[*at] == '.') {
            is_fraction = 1;
        } else if (kept < (base == 10 ? MOST_DIGITS : MOST_HEX_DIGITS)) {
            multiply_and_add(&n, (unsigned)base, (unsigned)digit_of(text[*at]));
            kept += n.count > 0;
            places -= is_fraction;
        } else {
            n.is_inexact |= text[*at] != '0';
            places += !is_fraction;
        }
    }
    int exponent = read_exponent(text, at, base == 10 ? 'e' : 'p'), tens = base == 10 ? places + exponent : 0;
    if (!n.count || kept + tens < -FARTHEST)
        return finite_number(0, 0, 0);
    return kept + tens > FARTHEST ? infinite_number(0) : scaled(&n, tens, base == 10 ? tens : 4 * places + exponent);
}

/* The word's small letters are packed, the first in the low byte. */
static inline _Bool read_word(const char *text, size_t *at, unsigned long word) {
    size_t i = *at;
    for (; word && (unsigned long)(text[i] | 32) == (word & 0xff); word >>= 8)
        i++;
    *at = word ? *at : i;
    return !word;
}

#define WORD_INF 0x666e69ul
#define WORD_INITY 0x7974696e69ul
#define WORD_NAN 0x6e616eul

static inline void skip_payload(const char *text, size_t *at) {
    if (text[*at] != '(')
        return;
    size_t i = *at + 1;
    while (digit_of(text[i]) < 36 || text[i] == '_')
        i++;
    *at = text[i] == ')' ? i + 1 : *at;
}

static inline SoftFloat read_magnitude(const char *text, size_t *at) {
    if (read_word(text, at, WORD_INF)) {
        read_word(text, at, WORD_INITY);
        return infinite_number(0);
    }
    if (read_word(text, at, WORD_NAN)) {
        skip_payload(text, at);
        return quiet_nan(0);
    }
    if (!starts_number(text + *at, 10))
        return finite_number(0, 0, 0);
    _Bool is_hex = text[*at] == '0' && (text[*at + 1] | 32) == 'x' && starts_number(text + *at + 2, 16);
    *at += is_hex ? 2 : 0;
    return read_digits(text, at, is_hex ? 16 : 10);
}

static inline unsigned long read_bits(const char *text, char **end, Layout layout) {
    size_t first = leading_spaces(text);
    _Bool is_negative = text[first] == '-';
    first += is_negative || text[first] == '+';
    size_t at = first;
    SoftFloat x = read_magnitude(text, &at);
    x.is_negative = is_negative && at > first;
    if (end)
        *end = (char *)text + (at > first ? at : 0);
    return (unsigned long)encode(x, layout);
}

double kiln_lib_strtod(const char *text, char **end) {
    unsigned long bits = read_bits(text, end, (Layout){52, 11});
    double x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

float kiln_lib_strtof(const char *text, char **end) {
    unsigned bits = (unsigned)read_bits(text, end, (Layout){23, 8});
    float x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

double kiln_lib_atof(const char *text) { return kiln_lib_strtod(text, 0); }
