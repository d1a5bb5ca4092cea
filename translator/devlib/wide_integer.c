/* Arithmetic on __int128. The signed operations take and give the unsigned type, with the same bits. */

typedef unsigned long word;
typedef struct __attribute__((aligned(16))) {
    word low, high;
} kiln_uint128;
typedef kiln_uint128 wide;

static inline wide add(wide a, wide b) { return (wide){a.low + b.low, a.high + b.high + (a.low + b.low < a.low)}; }
static inline wide subtract(wide a, wide b) { return (wide){a.low - b.low, a.high - b.high - (a.low < b.low)}; }
static inline _Bool is_less(wide a, wide b) { return a.high < b.high || (a.high == b.high && a.low < b.low); }
static inline _Bool is_negative(wide a) { return a.high >> 63; }
static inline wide negated_if(_Bool negates, wide a) { return negates ? subtract((wide){0, 0}, a) : a; }
static inline wide magnitude(wide a) { return negated_if(is_negative(a), a); }
static inline int width_of(wide a) {
    return a.high ? 128 - __builtin_clzl(a.high) : a.low ? 64 - __builtin_clzl(a.low) : 0;
}

static inline wide shift_left(wide a, int count) {
    int n = count & 63;
    return count & 64 ? (wide){0, a.low << n} : (wide){a.low << n, a.high << n | a.low >> 1 >> (63 - n)};
}

static inline wide shift_right(wide a, int count) {
    int n = count & 63;
    return count & 64 ? (wide){a.high >> n, 0} : (wide){a.low >> n | a.high << 1 << (63 - n), a.high >> n};
}

static inline word product_high(word a, word b) {
    word a0 = (unsigned)a, a1 = a >> 32, b0 = (unsigned)b, b1 = b >> 32;
    word middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + (unsigned)middle) >> 32);
}

typedef struct {
    wide quotient, remainder;
} Division;

/* One step of Knuth's long division in base 2^32, by a divisor whose top bit is set. */
static inline word next_digit(word upper, unsigned lower, word divisor) {
    word digit = upper / (divisor >> 32), rest = upper - digit * (divisor >> 32);
    word product = digit * (unsigned)divisor, limit = rest << 32 | lower;
    return product > limit ? digit - (product - limit > divisor ? 2 : 1) : digit;
}

/* The quotient must fit a word. */
static inline word divide_by_word(wide a, word divisor) {
    int shift = __builtin_clzl(divisor);
    a = shift_left(a, shift);
    divisor <<= shift;
    word first = next_digit(a.high, (unsigned)(a.low >> 32), divisor);
    return first << 32 | next_digit((a.high << 32 | a.low >> 32) - first * divisor, (unsigned)a.low, divisor);
}

static inline wide multiply(wide a, wide b) {
    return (wide){a.low * b.low, product_high(a.low, b.low) + a.low * b.high + a.high * b.low};
}

static Division divide(wide a, wide b) {
    wide quotient = {0, 0};
    if (b.high) { /* estimated from the divisor's top word: right, or one too small */
        int excess = width_of(b) - 64;
        quotient.low = divide_by_word(shift_right(a, 1), shift_right(b, excess).low) >> (excess - 1);
        quotient.low -= quotient.low != 0;
    } else if (b.low) {
        quotient.high = a.high / b.low; /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult): it is not 0 */
        quotient.low = divide_by_word((wide){a.low, a.high - quotient.high * b.low}, b.low);
    }
    wide rest = subtract(a, multiply(quotient, b));
    return is_less(rest, b) ? (Division){quotient, rest} : (Division){add(quotient, (wide){1, 0}), subtract(rest, b)};
}

/* The top 64 bits, with the lowest set if any below them is, so that they round as the whole would. */
static inline word top_word(wide a, int excess) {
    return shift_right(a, excess).low | (excess > 0 && a.low << (64 - excess) != 0);
}

static inline double to_double(wide a) {
    int excess = a.high ? width_of(a) - 64 : 0;
    return __builtin_ldexp((double)top_word(a, excess), excess);
}

static inline float to_float(wide a) {
    int excess = a.high ? width_of(a) - 64 : 0;
    return __builtin_ldexpf((float)top_word(a, excess), excess);
}

wide kiln_op_add_u128(wide a, wide b) { return add(a, b); }
wide kiln_op_subtract_u128(wide a, wide b) { return subtract(a, b); }
wide kiln_op_multiply_u128(wide a, wide b) { return multiply(a, b); }
wide kiln_op_divide_u128(wide a, wide b) { return divide(a, b).quotient; }
wide kiln_op_remainder_u128(wide a, wide b) { return divide(a, b).remainder; }
wide kiln_op_shift_left_u128(wide a, int count) { return shift_left(a, count); }
wide kiln_op_shift_right_u128(wide a, int count) { return shift_right(a, count); }
_Bool kiln_op_less_u128(wide a, wide b) { return is_less(a, b); }
double kiln_op_to_double_u128(wide a) { return to_double(a); }
float kiln_op_to_float_u128(wide a) { return to_float(a); }

_Bool kiln_op_less_i128(wide a, wide b) { return is_negative(a) != is_negative(b) ? is_negative(a) : is_less(a, b); }
double kiln_op_to_double_i128(wide a) { return is_negative(a) ? -to_double(magnitude(a)) : to_double(a); }
float kiln_op_to_float_i128(wide a) { return is_negative(a) ? -to_float(magnitude(a)) : to_float(a); }

wide kiln_op_divide_i128(wide a, wide b) {
    return negated_if(is_negative(a) != is_negative(b), divide(magnitude(a), magnitude(b)).quotient);
}

wide kiln_op_remainder_i128(wide a, wide b) {
    return negated_if(is_negative(a), divide(magnitude(a), magnitude(b)).remainder);
}

wide kiln_op_shift_right_i128(wide a, int count) {
    word sign = 0 - (word)is_negative(a);
    wide shifted = shift_right((wide){a.low ^ sign, a.high ^ sign}, count);
    return (wide){shifted.low ^ sign, shifted.high ^ sign};
}

wide kiln_op_from_double_i128(double x) {
    word bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    int shift = (int)(bits >> 52 & 0x7ff) - 1075;
    wide digits = {(bits & 0xfffffffffffff) | 0x10000000000000, 0};
    return negated_if(bits >> 63,
                      shift >= 0 ? shift_left(digits, shift) : shift_right(digits, shift < -64 ? 64 : -shift));
}
