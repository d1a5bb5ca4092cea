/* The conversions of snprintf, but for floats. Each takes the text's length so far, and gives the new one. */

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATIVE = 8, ZEROS = 16 };

static inline long put(char *buffer, unsigned long size, long length, int character) {
    if ((unsigned long)length + 1 < size)
        buffer[length] = (char)character;
    return length + 1;
}

static inline long repeat(char *buffer, unsigned long size, long length, int character, long count) {
    for (long i = 0; i < count; i++)
        put(buffer, size, length + i, character);
    return count > 0 ? length + count : length;
}

static inline long padding_before(int flags, int width, long used) {
    return flags & LEFT || width < 0 ? 0 : width - used;
}

static inline long padding_after(int flags, int width, long used) {
    return width < 0 ? -(long)width - used : flags & LEFT ? width - used : 0;
}

long kiln_op_put(char *buffer, unsigned long size, long length, int character) {
    return put(buffer, size, length, character);
}

void kiln_op_end_text(char *buffer, unsigned long size, long length) {
    if (size > 0)
        buffer[(unsigned long)length < size ? (unsigned long)length : size - 1] = 0;
}

long kiln_op_put_character(char *buffer, unsigned long size, long length, int character, int flags, int width) {
    length = put(buffer, size, repeat(buffer, size, length, ' ', padding_before(flags, width, 1)), character);
    return repeat(buffer, size, length, ' ', padding_after(flags, width, 1));
}

long kiln_op_put_text(char *buffer, unsigned long size, long length, const char *text, int flags, int width,
                      int precision) {
    long count = text || (precision >= 0 && precision < 6) ? 0 : 6;
    while (text && (precision < 0 || count < precision) && text[count])
        count++;
    length = repeat(buffer, size, length, ' ', padding_before(flags, width, count));
    for (long i = 0; i < count; i++)
        put(buffer, size, length + i, text ? text[i] : (char)(0x296c6c756e28 >> 8 * i)); /* "(null)" */
    return repeat(buffer, size, length + count, ' ', padding_after(flags, width, count));
}

static inline int digit_count(unsigned long value, unsigned base) {
    int count = 0;
    for (; value; value /= base)
        count++;
    return count;
}

/* Up to two characters, the first in the low byte. */
static inline int prefix_of(unsigned long value, int flags, int letter) {
    if (letter == 'd')
        return (long)value < 0 ? '-' : flags & PLUS ? '+' : flags & SPACE ? ' ' : 0;
    return flags & ALTERNATIVE && value && (letter == 'x' || letter == 'X') ? '0' | letter << 8 : 0;
}

long kiln_op_put_integer(char *buffer, unsigned long size, long length, unsigned long value, int flags, int width,
                         int precision, int letter) {
    unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
    int prefix = prefix_of(value, flags, letter), prefix_length = (prefix > 0) + (prefix > 0xff);
    value = prefix == '-' ? 0 - value : value;
    long digits = digit_count(value, base) + (letter == 'o' && flags & ALTERNATIVE),
         least = precision < 0 ? 1 : precision;
    if (precision < 0 && flags & ZEROS && padding_before(flags, width, prefix_length) > least)
        least = padding_before(flags, width, prefix_length);
    digits = digits > least ? digits : least;
    length = repeat(buffer, size, length, ' ', padding_before(flags, width, prefix_length + digits));
    for (; prefix; prefix >>= 8)
        length = put(buffer, size, length, prefix & 0xff);
    for (long i = digits - 1; i >= 0; i--, value /= base) {
        int digit = (int)(value % base);
        put(buffer, size, length + i, digit < 10 ? '0' + digit : (letter == 'X' ? 'A' : 'a') + digit - 10);
    }
    return repeat(buffer, size, length + digits, ' ', padding_after(flags, width, prefix_length + digits));
}
