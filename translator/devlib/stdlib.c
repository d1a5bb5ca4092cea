/* The parts of stdlib.h that only compute, but for strtod.c. None sets errno. */
#include "digits.h"

typedef struct {
    int quot, rem;
} div_t;
typedef struct {
    long quot, rem;
} ldiv_t;
typedef struct {
    long long quot, rem;
} lldiv_t;
typedef struct {
    long quot, rem;
} imaxdiv_t;

div_t kiln_lib_div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t kiln_lib_ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t kiln_lib_lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t kiln_lib_imaxdiv(long a, long b) { return (imaxdiv_t){a / b, a % b}; }

typedef struct {
    unsigned long magnitude;
    _Bool is_negative, overflows;
} Number;

static Number read_number(const char *text, char **end, int base) {
    size_t i = leading_spaces(text);
    Number n = {0, text[i] == '-', 0};
    i += text[i] == '-' || text[i] == '+';
    if ((base == 0 || base == 16) && text[i] == '0' && (text[i + 1] | 32) == 'x' && digit_of(text[i + 2]) < 16)
        i += 2, base = 16;
    base = base ? base : text[i] == '0' ? 8 : 10;
    size_t first = i;
    for (; digit_of(text[i]) < base; i++) {
        n.overflows |= n.magnitude > (~0ul - (unsigned)digit_of(text[i])) / (unsigned)base;
        n.magnitude = n.magnitude * (unsigned)base + (unsigned)digit_of(text[i]);
    }
    if (end)
        *end = (char *)text + (i > first ? i : 0);
    return n;
}

unsigned long kiln_lib_strtoul(const char *text, char **end, int base) {
    Number n = read_number(text, end, base);
    return n.overflows ? ~0ul : n.is_negative ? 0 - n.magnitude : n.magnitude;
}

long kiln_lib_strtol(const char *text, char **end, int base) {
    Number n = read_number(text, end, base);
    if (n.overflows || n.magnitude > __LONG_MAX__)
        return n.is_negative ? -__LONG_MAX__ - 1 : __LONG_MAX__;
    return n.is_negative ? -(long)n.magnitude : (long)n.magnitude;
}

unsigned long kiln_lib_strtoull(const char *text, char **end, int base) { return kiln_lib_strtoul(text, end, base); }
long kiln_lib_strtoll(const char *text, char **end, int base) { return kiln_lib_strtol(text, end, base); }
unsigned long kiln_lib_strtoumax(const char *text, char **end, int base) { return kiln_lib_strtoul(text, end, base); }
long kiln_lib_strtoimax(const char *text, char **end, int base) { return kiln_lib_strtol(text, end, base); }
int kiln_lib_atoi(const char *text) { return (int)kiln_lib_strtol(text, 0, 10); }
long kiln_lib_atol(const char *text) { return kiln_lib_strtol(text, 0, 10); }
long kiln_lib_atoll(const char *text) { return kiln_lib_strtol(text, 0, 10); }

typedef int Comparison(const void *, const void *);

void *kiln_lib_bsearch(const void *key, const void *items, size_t count, size_t size, Comparison *compare) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = compare(key, (const char *)items + middle * size);
        if (order == 0)
            return (char *)items + middle * size;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return 0;
}

static inline void reverse(char *items, size_t size, size_t begin, size_t end) {
    for (; begin + 1 < end; begin++, end--)
        for (size_t i = 0; i < size; i++) {
            char byte = items[begin * size + i];
            items[begin * size + i] = items[(end - 1) * size + i];
            items[(end - 1) * size + i] = byte;
        }
}

/* Two sorted runs, side by side. */
typedef struct {
    unsigned begin, middle, end;
} Runs;

/* Halves the longer run, and finds where its middle item belongs in the other. Gives the parts that must change places.
 */
static inline Runs crossing_parts(const char *items, size_t size, Comparison *compare, Runs runs) {
    _Bool halves_first = runs.middle - runs.begin >= runs.end - runs.middle;
    unsigned pivot = halves_first ? (runs.begin + runs.middle) / 2 : (runs.middle + runs.end) / 2;
    unsigned low = halves_first ? runs.middle : runs.begin, high = halves_first ? runs.end : runs.middle;
    while (low < high) {
        unsigned probe = (low + high) / 2;
        _Bool is_crossed =
            compare(items + (halves_first ? pivot : probe) * size, items + (halves_first ? probe : pivot) * size) > 0;
        if (is_crossed == halves_first)
            low = probe + 1;
        else
            high = probe;
    }
    return halves_first ? (Runs){pivot, runs.middle, low} : (Runs){low, runs.middle, pivot + 1};
}

/* By rotations, which need no second array. The smaller half comes first, so few are ever waiting. */
static inline void merge(char *items, size_t size, Comparison *compare, Runs runs) {
    Runs waiting[32];
    waiting[0] = runs;
    for (int count = 1; count > 0;) {
        runs = waiting[--count];
        if (runs.begin == runs.middle || runs.middle == runs.end)
            continue;
        Runs parts = crossing_parts(items, size, compare, runs);
        _Bool halved_first = runs.middle - runs.begin >= runs.end - runs.middle;
        reverse(items, size, parts.begin, parts.middle);
        reverse(items, size, parts.middle, parts.end);
        reverse(items, size, parts.begin, parts.end);
        unsigned pivot = parts.begin + (parts.end - parts.middle) - !halved_first; /* it is now in its place */
        Runs before = {runs.begin, parts.begin, pivot}, after = {pivot + 1, parts.end, runs.end};
        _Bool is_before_smaller = pivot - runs.begin < runs.end - pivot;
        waiting[count++] = is_before_smaller ? after : before;
        waiting[count++] = is_before_smaller ? before : after;
    }
}

/* Stable, as glibc's is where it has the memory. */
void kiln_lib_qsort(void *items, size_t count, size_t size, Comparison *compare) {
    for (size_t width = 1; width < count; width *= 2)
        for (size_t begin = 0; begin + width < count; begin += 2 * width) {
            size_t end = begin + 2 * width < count ? begin + 2 * width : count;
            merge(items, size, compare, (Runs){(unsigned)begin, (unsigned)(begin + width), (unsigned)end});
        }
}
