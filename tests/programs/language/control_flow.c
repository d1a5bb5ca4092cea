// Jumps of every shape, recursion, calls through pointers, variadic and old-style helpers.
// parallel: run_checks 200
#include "parts/checks.h"

#include <stdarg.h>

static Hash irreducible(unsigned x) {
    Hash hash = x;
    unsigned left = x % 9;
    if (x & 16)
        goto second;
first:
    MIX(1);
    if (!left--)
        goto done;
second:
    MIX(2);
    if (hash % 3 == 0 && left)
        goto third;
    goto first;
third:
    MIX(left--);
    goto second;
done:
    return hash;
}

static Hash into_and_out_of_loops(unsigned x) {
    Hash hash = 0;
    unsigned i = 2, k = 1;
    if (x % 3 == 0)
        goto inside;
    for (i = 0; i < 4; i++)
        for (k = 0; k < 4; k++) {
            if ((x >> k & 3) == i)
                continue;
        inside:
            MIX(i * 4 + k);
            if ((x >> 4) % 23 == i * 4 + k)
                goto out;
        }
    MIX(99);
out:
    return mix(hash, i);
}

static Hash duff(unsigned x) {
    Hash hash = 0;
    unsigned count = x % 13 + 1, rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { MIX(0); /* fall through */
        case 3: MIX(3);  /* fall through */
        case 2: MIX(2);  /* fall through */
        case 1: MIX(1);
        } while (--rounds);
    }
    return hash;
}

static unsigned into_a_switch(unsigned x, int depth) {
    if (x & 16)
        goto inside;
    switch (x % 3) {
    case 0:
    inside:
        if (x & 4) {
            x += depth ? into_a_switch(x * 3 + 1, depth - 1) : 1;
            __attribute__((fallthrough));
        case 1: x += depth ? into_a_switch(x * 5 + 2, depth - 1) : 2;
        }
    }
    return x;
}

static Hash nested_jumps(unsigned x) { return into_a_switch(x, 3); }

static Hash computed_goto(unsigned x) {
    static void *const operations[] = {&&stop, &&add, &&twist, &&skip};
    Hash hash = 1;
    goto *operations[x & 3];
add:
    MIX(x);
    goto *operations[(x >>= 2) & 3];
skip:
    x >>= 2;
twist:
    hash ^= hash << 7;
    goto *operations[(x >>= 2) & 3];
stop:
    return hash;
}

static unsigned ackermann(unsigned m, unsigned n) {
    return !m ? n + 1 : !n ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

typedef struct Scope {
    unsigned value;
    const struct Scope *outer;
} Scope;

static Hash descend(const Scope *outer, unsigned x);

static Hash branch(const Scope *scope, unsigned x) {
    Hash hash = 0;
    if (x > 1)
        return mix(descend(scope, x / 4), descend(scope, x / 16));
    for (; scope; scope = scope->outer)
        MIX(scope->value);
    return hash;
}

static Hash descend(const Scope *outer, unsigned x) {
    Scope scope = {x, outer};
    return branch(&scope, x);
}

static Hash recursion(unsigned x) { return mix(ackermann(x % 3, x / 3 % 3), descend(NULL, x % 200)); }

typedef unsigned Operation(unsigned, unsigned);
static unsigned add(unsigned a, unsigned b) { return a + b; }
static unsigned rotate(unsigned a, unsigned b) { return a << (b & 31) | a >> (-b & 31); }
static unsigned fold(Operation *f, unsigned x, unsigned depth) { return depth ? f(fold(f, x / 3, depth - 1), x) : x; }
static Operation *choose(unsigned x) { return x & 4 ? add : &rotate; }

static Hash function_pointers(unsigned x) {
    static struct {
        Operation *apply;
        unsigned operand;
    } rules[] = {{add, 5}, {rotate, 9}, {NULL, 1}};
    Operation *local[2] = {rotate, choose(x)};
    Hash hash = rules[x % 3].apply ? rules[x % 3].apply(x, rules[x % 3].operand) : 0;
    MIX((*local[x >> 3 & 1])(x, 7));
    MIX(fold(choose(x >> 1), x, x % 4));
    return mix(hash, local[0] == local[1]);
}

typedef struct {
    short a;
    double b;
} Pair;

static Hash hash_list(const char *kinds, va_list values) {
    Hash hash = 0;
    for (; *kinds; kinds++)
        if (*kinds == 'i')
            MIX(va_arg(values, int));
        else if (*kinds == 'd')
            MIX((long)va_arg(values, double));
        else if (*kinds == 'p')
            MIX(*va_arg(values, unsigned *));
        else
            MIX(va_arg(values, Pair).a);
    return hash;
}

static Hash hash_twice(const char *kinds, ...) {
    va_list values, again;
    va_start(values, kinds);
    va_copy(again, values);
    Hash hash = hash_list(kinds, values);
    MIX(hash_list("i", again));
    va_end(again);
    va_end(values);
    return hash;
}

static Hash variadic(unsigned x) {
    return hash_twice("idspi", (signed char)x, (float)(x % 999), (Pair){(short)x, 2}, &x, -4);
}

#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#endif
/* clang-format off */
static long old_style(c, f, p) signed char c; float f; const unsigned *p; { return c + (long)(f * 2) + *p; }
/* clang-format on */

static Hash old_style_call(unsigned x) { return (Hash)old_style((int)(x & 0x3ff), x % 50 + 0.5, &x); }

#define LARGER(a, b)                                                                                                   \
    ({                                                                                                                 \
        __auto_type a_ = (a);                                                                                          \
        __typeof__(b) b_ = (b);                                                                                        \
        a_ > b_ ? a_ : b_;                                                                                             \
    })
#define KIND(value) _Generic((value), int: 1, unsigned: 2, double: 3, char *: 4, default: 5)

static Hash gnu_expressions(unsigned x) {
    Hash hash = LARGER(x++, 77u);
    for (unsigned k = 0; k < 5; k++)
        MIX(({
            if (k == x % 7)
                continue;
            if (k == x % 11)
                return hash;
            k *x;
        }));
    switch (x % 20) {
    case 0 ... 4: MIX(x % 3 ?: 8); break;
    case 10 ... 12: MIX(__builtin_choose_expr(sizeof x == 4, x, 0.5)); break;
    default: MIX(KIND(x) + 10 * KIND(x + 1.0) + 100 * KIND("") + 1000 * KIND((short)x++));
    }
    return mix(hash, x);
}

static Hash into_dead_loop(unsigned x) {
    Hash hash = 1;
    switch (x % 3) {
    case 0:
        while (0) {
        case 1: MIX(x);
        }
    }
    return hash;
}

typedef struct {
    Hash *hash;
    unsigned mark;
} Guard;

static void leave(Guard *guard) { *guard->hash = mix(*guard->hash, guard->mark); }

#define GUARD(name, mark) __attribute__((cleanup(leave))) Guard name = {hash, mark}

static Hash leave_scopes(Hash *hash, unsigned x) {
    GUARD(whole, 1);
    for (GUARD(loop, 0); loop.mark < 4; loop.mark++) {
    again:;
        GUARD(pass, 10 + loop.mark);
        switch (x++ * 5 % 11) {
        case 0: continue;
        case 1: goto again;
        case 2: goto end;
        case 3: goto within;
        case 4: return *hash;
        default:;
            GUARD(arm, 20);
            if (x % 2)
                break;
        }
        whole.mark += ({
            GUARD(value, 30);
            (unsigned)*hash;
        });
    within:
        if (x % 7 == 0)
            break;
    }
end:
    return whole.mark;
}

static Hash cleanups(unsigned x) {
    Hash hash = 0, value = leave_scopes(&hash, x);
    return mix(hash, value);
}

/* clang-format off */
#define CHECKS(X) \
    X(into_dead_loop) X(cleanups) X(irreducible) X(into_and_out_of_loops) X(duff) X(nested_jumps) X(computed_goto) \
    X(recursion) X(function_pointers) X(variadic) X(old_style_call) X(gnu_expressions)
/* clang-format on */
RUN_CHECKS(CHECKS)

int main(void) { print_checks(); }
