// Unions, bit-fields, punning, initialisers, literals, and local arrays of every size.
// parallel: run_checks 200
#include "parts/checks.h"

#include <alloca.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    unsigned low : 3;
    int middle : 11;
    _Bool flag : 1;
    unsigned : 0;
    long wide : 40;
    char plain;
    enum { RED, GREEN, BLUE } colour : 2;
} Fields;

typedef struct __attribute__((packed)) {
    char tag;
    unsigned across : 29;
    long value : 61;
    short last;
} Packed;

static Hash bit_fields(unsigned x) {
    Fields f = {x & 7, -3, x > 9, .plain = 'a', BLUE};
    Packed p = {1, x >> 3, -(long)x, 7};
    Hash hash = (Hash)(f.middle += (int)(x % 5000));
    MIX(f.low--);
    MIX(f.low - 8 < 0);
    f.wide = (long)x * -200;
    f.flag = x & 6;
    p.across ^= 0x155;
    MIX(f.wide), MIX(f.flag), MIX(f.plain), MIX(f.colour), MIX(f.middle), MIX(p.across), MIX(p.value), MIX(p.last);
    return hash;
}

static Hash unions(unsigned x) {
    union {
        float real;
        unsigned bits;
        unsigned char bytes[4];
        struct {
            unsigned fraction : 23, exponent : 8, sign : 1;
        };
    } u = {.real = (float)(x % 4096) - 99.5f};
    Hash hash = u.exponent;
    u.sign ^= 1;
    u.bytes[x % 2] ^= 0x55;
    MIX(u.bits), MIX((long)(u.real * 64));
    unsigned target = 5;
    struct {
        int is_pointer;
        union {
            unsigned *pointer;
            double number;
        } as;
    } values[2] = {{1, {&target}}, {0, {.number = 2.5}}};
    if (values[x & 1].is_pointer)
        *values[x & 1].as.pointer += x;
    else
        MIX(values[x & 1].as.number * 2);
    return mix(hash, target);
}

static Hash punning(unsigned x) {
    double real = x * 0.37;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    Hash hash = bits;
    unsigned char *bytes = (unsigned char *)&bits;
    bytes[x % 8] ^= 0x0f;
    struct {
        short a;
        char b[6];
    } parts;
    memcpy(&parts, bytes, sizeof parts);
    MIX(parts.a), MIX(parts.b[x % 6]);
    unsigned unaligned;
    memcpy(&unaligned, bytes + x % 5, sizeof unaligned);
    return mix(hash, unaligned);
}

typedef struct {
    int id;
    struct {
        short x, y;
    } corners[2];
    char name[6];
    union {
        int whole;
        char first;
    };
} Shape;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Woverride-init"
static Hash initialisers(unsigned x) {
    int v = (int)(x % 1000);
    Shape shapes[] = {v, 2, 3, 4, 5, "abc", 7, [2].corners[1].y = 8, "defghi", [1] = {.first = 'z', .id = v}};
    int ranges[3][4] = {[0 ... 1] = {[1 ... 2] = 6}, [2][3] = v, [1][2] = 9, 10, 11}, braced = {v};
    const Shape *s = &shapes[x % 3];
    Hash hash = sizeof shapes;
    MIX(s->id), MIX(s->corners[x / 3 % 2].y), MIX(s->name[x / 6 % 6]), MIX(s->first);
    MIX(ranges[x % 3][x / 3 % 4]), MIX(braced);
    return hash;
}
#pragma GCC diagnostic pop

static int sum_of(const int *values, unsigned count) {
    int sum = 0;
    while (count--)
        sum += *values++;
    return sum;
}

static Hash literals(unsigned x) {
    static const char *const names[] = {"zero", "one\t\377",
                                        "two"
                                        "\x41"
                                        "B"};
    Hash hash = (Hash)names[x % 3][x / 3 % 5];
    MIX(L"w\u00e9\U0001F600"[x % 4]), MIX(u"\U0001F600z"[x % 4]), MIX(u8"\u00e9"[x % 3]), MIX("a\0b"[x % 4]);
    MIX(__func__[x % 8]);
    int *list = (int[]){1, (int)(x % 100), 3};
    list[x % 3]++;
    return mix(hash, (Hash)sum_of(list, x % 4));
}

typedef struct {
    unsigned count;
    short items[];
} Run;

static const Run fixed_run = {3, {5, 6, 7}};

static Hash flexible_members(unsigned x) {
    union {
        Run run;
        char room[sizeof(Run) + 8 * sizeof(short)];
    } storage;
    Run *run = &storage.run;
    for (run->count = 0; run->count <= x % 8; run->count++)
        run->items[run->count] = (short)(x >> run->count);
    return mix(mix(offsetof(Run, items[x % 4]), (Hash)run->items[run->count / 2]),
               (Hash)fixed_run.items[x % fixed_run.count]);
}

static Hash variable_lengths(unsigned x) {
    Hash hash = 0;
    for (unsigned rows = 1; rows <= x % 3 + 1; rows++) {
        unsigned columns = x % 5 + rows, grid[rows][columns], (*row)[columns] = grid;
        memset(grid, 1, sizeof grid);
        for (unsigned k = 0; k < rows * columns; k += 2)
            grid[k / columns][k % columns] = x + k;
        MIX(row[rows - 1][columns / 2]), MIX(sizeof grid), MIX(sizeof(char[rows]));
    }
    unsigned char *bytes = alloca(x % 16 + 1);
    _Alignas(64) unsigned aligned[x % 3 + 1];
    aligned[x % 3] = x;
    MIX(aligned[x % 3] + (uintptr_t)aligned % 64);
    memset(bytes, (int)(x & 0xff), x % 16 + 1);
    return mix(hash, bytes[x % 16]);
}

static Hash derived_lengths(unsigned x) {
    unsigned n = x % 3 + 1, m = x % 4 + 2;
    __typeof__(x % 7) row[n], (*unsized[])[m] = {NULL, NULL};
    short(*rows[n])[m];
    n++;
    __typeof__(row) table[n];
    Hash hash = sizeof(__typeof__(x)[m]) + 100 * sizeof(int[n][m][2]);
    MIX(sizeof row), MIX(sizeof *unsized[1]), MIX(sizeof rows), MIX(sizeof table);
    return hash;
}

static Hash overwritten_destination(unsigned x) {
    unsigned slots[2] = {0, x}, one = 1;
    return *(unsigned *)memcpy(&slots[slots[0]], &one, sizeof one);
}

static unsigned advance(unsigned *x) { return ++*x; }

static Hash items_in_order(unsigned x) {
    unsigned items[] = {x, advance(&x), x};
    return mix(mix(items[0], items[1]), items[2]);
}

static Hash list_on_the_stack(unsigned x) {
    struct Link {
        struct Link *next;
        unsigned value;
    } *first = NULL;
    for (unsigned k = 0; k < x % 9; k++) {
        struct Link *link = alloca(sizeof *link);
        *link = (struct Link){first, x + k};
        first = link;
    }
    Hash hash = 0;
    for (; first; first = first->next)
        MIX(first->value);
    return hash;
}

static Hash large_local(unsigned x) {
    unsigned table[3000] = {1, 2};
    for (unsigned k = 0; k < 10; k++)
        table[(x + k * 977) % 3000] += k;
    return mix(table[x % 2], table[(x + 977) % 3000]);
}

static unsigned weights[4] = {3, 1, 4, 1};

static Hash either_place(unsigned x) {
    static const unsigned primes[] = {2, 3, 5, 7};
    _Alignas(64) unsigned own[4] = {x, 1, 2, 3};
    const unsigned *p = x % 3 == 0 ? own : x % 3 == 1 ? weights : primes, **handle = &p;
    const unsigned *end = *handle + 4;
    Hash hash = p == own ? (uintptr_t)p % 64 : 7;
    for (; p < end; ++*handle)
        MIX(*p), MIX(end - p);
    return hash;
}

/* clang-format off */
#define CHECKS(X) \
    X(bit_fields) X(unions) X(punning) X(initialisers) X(literals) X(flexible_members) X(variable_lengths) \
    X(derived_lengths) X(overwritten_destination) X(items_in_order) X(list_on_the_stack) X(large_local) \
    X(either_place)
/* clang-format on */
RUN_CHECKS(CHECKS)

int main(void) {
    weights[2] = 40;
    print_checks();
}
