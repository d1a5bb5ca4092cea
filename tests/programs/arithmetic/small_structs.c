// Structs that resemble GLSL's vectors but are not laid out like them, at addresses that C allows.
// parallel: members_out_of_order 8192
// parallel: bytes_at_an_odd_address 16384
// parallel: booleans 16384
// parallel: longs 4096
// parallel: shorts_across_words 16383
// parallel: pointers 16384
// parallel: nested_with_padding 1024
// parallel: flexible_member 16383
// parallel: narrow_arguments 16384
// parallel: narrow_reductions 16384
// parallel: padding_is_kept 2730
// parallel: packed_members 8192
// parallel: unaligned_copies 16383
// parallel: union_bits 16384
#include "../core/parts/arrays.h"

#include <kiln.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float y, x;
} Backwards;

static const Backwards corners[2][2] = {{{1, 2}, {3, 4}}, {{5, 6}}};

typedef struct {
    unsigned char r, shared, b;
} RGB;

static const RGB palette[3] = {{1, 2, 3}, {255, 128, 0}};

static RGB mixed(RGB p, RGB q) {
    RGB r = {p.r + q.r, p.shared - q.shared, p.b * q.b};
    return r;
}

typedef struct {
    bool p, q;
} Flags;

typedef struct {
    long a, b;
} Longs;

typedef struct {
    short l, r;
} Shorts;

typedef struct {
    int *p, *q;
} Pointers;

typedef struct {
    int length;
    float xy, x;
    struct {
        char c;
        double d;
    } in[2];
    char t;
} Nest;

typedef struct {
} Em;

typedef struct {
    int k;
    Em e;
    int v[];
} Flex;

typedef struct {
    char t;
    double d;
    short s;
} Padded;

typedef struct __attribute__((packed)) {
    char t;
    int v;
    short s;
} Packed;

typedef union {
    float f;
    uint32_t u;
    unsigned char b[4];
} Word;

KILN_COMPUTE void members_out_of_order(int n, int *b, float *x) {
    Backwards *p = (Backwards *)x;
    for (int i = 0; i < n / 2; i++) {
        Backwards t = i & 1 ? p[i] : corners[b[i] & 1][b[i] > 50];
        t.x += t.y * 2;
        p[i] = t;
    }
}

KILN_COMPUTE void bytes_at_an_odd_address(int n, int *a, int *b) {
    RGB *p = (RGB *)((char *)a + 1);
    for (int i = 0; i < n; i++)
        p[i] = mixed(p[i], palette[b[i] % 3]);
}

KILN_COMPUTE void booleans(int n, int *a, int *b, int *c) {
    Flags *p = (Flags *)c;
    for (int i = 0; i < n; i++) {
        Flags t = {a[i] > 0, b[i]};
        t.q ^= t.p;
        p[i] = t;
    }
}

KILN_COMPUTE void longs(int n, int *c) {
    Longs *p = (Longs *)c;
    for (int i = 0; i < n / 4; i++) {
        Longs t = p[i];
        t.a = t.a >> 3 ^ t.b;
        t.b = -t.b;
        p[i] = t;
    }
}

KILN_COMPUTE void shorts_across_words(int n, int *a) {
    Shorts *p = (Shorts *)((short *)a + 1);
    for (int i = 0; i < n - 1; i++) {
        Shorts t = p[i];
        p[i] = (Shorts){t.r, t.l / 2};
    }
}

KILN_COMPUTE void pointers(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        Pointers t = {a + i, c + i}, u = t;
        if (b[i] & 1)
            u = (Pointers){t.q, t.p};
        *u.p += *u.q;
    }
}

KILN_COMPUTE void nested_with_padding(int n, int *a, int *b, int *c, float *x) {
    Nest *p = (Nest *)c;
    for (int i = 0; i < n / 16; i++) {
        Nest t = {.length = i, .in[1].d = x[i]};
        t.in[b[i] & 1].c = a[i];
        p[i].length = t.length + t.in[0].c;
        p[i].in[b[i] & 1].d = t.in[1].d;
        p[i].t = 1;
    }
}

KILN_COMPUTE void flexible_member(int n, int *b) {
    Flex *f = (Flex *)b;
    f->k = n - 1;
    for (int i = 0; i < f->k; i++)
        f->v[i] += f->k;
}

KILN_COMPUTE void narrow_arguments(int n, int side, int *c) {
    char k = side;
    bool f = side & 1;
    unsigned short u = side * 500;
    double d = side * .5;
    RGB col = {side, 2, 3};
    _Float16 h = side;
    for (int i = 0; i < n; i++)
        c[i] = k + f + u + d + col.r + h + mixed(col, col).b;
}

KILN_COMPUTE long narrow_reductions(int n, int *a, int *b, float *x) {
    unsigned char x8 = 1;
    short mn = 9999;
    bool f = 0;
    unsigned long w = 0;
    char last = 0;
    double d = 0;
    for (int i = 0; i < n; i++) {
        x8 ^= a[i];
        short v = a[i];
        if (v < mn)
            mn = v;
        f = f || a[i] == 7;
        w |= 1ul << b[i] % 64;
        last = a[i];
        d += x[i];
    }
    return x8 + mn + f + (long)(w % 1000) + last + (long)d;
}

KILN_COMPUTE void padding_is_kept(int n, int *a, int *b, int *c, float *x) {
    Padded *p = (Padded *)c;
    for (int i = 0; i < n / 6; i++) {
        p[i].t = a[i];
        p[i].d = x[i];
        p[i].s += b[i];
    }
}

KILN_COMPUTE void packed_members(int n, int *a, int *c) {
    Packed *p = (Packed *)c;
    for (int i = 0; i < n / 2; i++) {
        p[i].v += a[i];
        p[i].s = p[i].t;
    }
}

KILN_COMPUTE void unaligned_copies(int n, int *a, int *c) {
    char *s = (char *)a + 1;
    for (int i = 0; i < n - 1; i++) {
        uint32_t v;
        memcpy(&v, s + 4 * i, 4);
        c[i] = v;
    }
}

KILN_COMPUTE void union_bits(int n, int *b, float *x, float *z) {
    for (int i = 0; i < n; i++) {
        Word u = {x[i]};
        u.u ^= 1u << 22;
        u.b[0] = b[i];
        z[i] = u.f;
    }
}

int main(void) {
    for (Arrays d = {.stay_apart = 1}; next_shape(&d);) {
        RUN(d, members_out_of_order(d.n, d.b, d.x));
        RUN(d, bytes_at_an_odd_address(d.n, d.a, d.b));
        RUN(d, booleans(d.n, d.a, d.b, d.c));
        RUN(d, longs(d.n, d.c));
        RUN(d, shorts_across_words(d.n, d.a));
        RUN(d, pointers(d.n, d.a, d.b, d.c));
        RUN(d, nested_with_padding(d.n, d.a, d.b, d.c, d.x));
        RUN(d, flexible_member(d.n, d.b));
        RUN(d, narrow_arguments(d.n, d.side, d.c));
        SHOW(d, narrow_reductions(d.n, d.a, d.b, d.x));
        RUN(d, padding_is_kept(d.n, d.a, d.b, d.c, d.x));
        RUN(d, packed_members(d.n, d.a, d.c));
        RUN(d, unaligned_copies(d.n, d.a, d.c));
        RUN(d, union_bits(d.n, d.b, d.x, d.z));
    }
}
