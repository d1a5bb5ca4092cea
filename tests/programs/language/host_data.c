// The language's harder objects in the host's memory, where iterations meet.
// parallel: set_fields 500
// parallel: set_beside_fields 500
// parallel: set_neighbours_in_any_order 500
// parallel: follow_unions 500
// parallel: scale_run 500
// parallel: apply 500
// parallel: apply_each 500
// parallel: look_up 500
// parallel: count_atomically 500
// parallel: rotate_towers 500
// parallel: label 500
// serial: set_neighbours
// warning: neighbours
#include "parts/checks.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { N = 500 };

typedef struct __attribute__((packed)) {
    unsigned low : 5, high : 14;
    unsigned char beside;
} Cell;

KILN_COMPUTE static void set_fields(int n, Cell *cells) {
    for (int i = 0; i < n; i++)
        cells[i].high += (unsigned)i * 37 + cells[i].low;
}

KILN_COMPUTE static void set_beside_fields(int n, Cell *cells) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        if (i % 2)
            cells[i / 2].beside = (unsigned char)i;
        else
            cells[i / 2].high = (unsigned)i;
}

/* Two iterations would each store the whole of one word. */
KILN_COMPUTE static void set_neighbours(int n, Cell *neighbours) {
    for (int i = 0; i < n; i++)
        if (i % 2)
            neighbours[i / 2].low = (unsigned)i; /* here */
        else
            neighbours[i / 2].high = (unsigned)i * 3; /* here */
}

/* They may run in any order, and each must keep the other's bits. */
KILN_COMPUTE static void set_neighbours_in_any_order(int n, Cell *cells) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        if (i % 2)
            cells[i / 2].low += (unsigned)i;
        else
            cells[i / 2].high ^= (unsigned)i * 5;
}

typedef struct {
    _Bool is_pointer;
    union {
        const int *pointer;
        long number;
    };
} Value;

KILN_COMPUTE static void follow_unions(int n, Value *values, const int *targets) {
    KILN_EXTENT(targets, n);
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        values[i] = values[i].is_pointer ? (Value){0, {.number = *values[i].pointer}}
                                         : (Value){1, {targets + values[i].number}};
}

typedef struct {
    int count;
    float items[];
} Run;

KILN_COMPUTE static void scale_run(Run *run) {
    for (int i = 0; i < run->count; i++)
        run->items[i] *= 3;
}

static float halve(float x) { return x / 2; }

static float ask_the_system(float x) { return x + (getenv("NO_SUCH_VARIABLE") ? 1.0f : 2.0f); }

KILN_COMPUTE static void apply(int n, float (*function)(float), float *x) {
    for (int i = 0; i < n; i++)
        x[i] = function(x[i]);
}

KILN_COMPUTE static void apply_each(int n, float (*const *functions)(float), float *x) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        x[i] = functions[i % 2](x[i]);
}

static int *table(void) {
    static int entries[8];
    return entries;
}

KILN_COMPUTE static void look_up(int n, int *out) {
    for (int i = 0; i < n; i++)
        out[i] = table()[i % 8] + i;
}

typedef struct {
    atomic_int total;
    atomic_ulong mask;
    _Atomic short product;
    unsigned largest;
    unsigned char bytes[4];
} Counts;

KILN_COMPUTE static void count_atomically(int n, const int *x, Counts *counts) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        atomic_fetch_sub_explicit(&counts->total, x[i], memory_order_relaxed);
        counts->mask |= 1ul << x[i] % 50;
        counts->product *= 3;
        __atomic_add_fetch(&counts->bytes[i % 4], 3, __ATOMIC_SEQ_CST);
        for (unsigned seen = 0; seen < (unsigned)x[i] && !__sync_bool_compare_and_swap(&counts->largest, seen, x[i]);)
            seen = __atomic_load_n(&counts->largest, __ATOMIC_RELAXED);
    }
}

KILN_COMPUTE static void rotate_towers(int n, const int *first, const int *second, int *out) {
    KILN_EXTENT(first, n);
    KILN_EXTENT(second, n);
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        const int *tower = first;
        for (int k = 0; k < 3; k++)
            if (i % 5 == k) {
                tower = second;
                break;
            }
        out[i] = tower[i];
    }
}

typedef struct {
    char name[12];
    int length;
} Person;

KILN_COMPUTE static void label(int n, char names[][8], Person *people) {
    for (int i = 0; i < n; i++) {
        strcpy(people[i].name, names[i]);
        strcat(people[i].name, strcmp(names[i], "p7") ? "?" : "!!");
        people[i].length = (int)strlen(people[i].name) + !strchr(names[i], '3');
        people[i].length += (int)strtol(names[i], NULL, 36) + atoi(people[i].name);
    }
}

int main(void) {
    static char names[N][8];
    static Person people[N];
    static Cell cells[N];
    static Value values[N];
    static int numbers[N], others[N], out[N];
    static Counts counts = {.product = 1};
    Run *run = malloc(sizeof *run + N * sizeof *run->items);
    if (!run)
        return 2;
    run->count = N;
    for (int i = 0; i < N; i++) {
        snprintf(names[i], sizeof names[i], "p%d", i);
        cells[i].low = (unsigned)i % 32;
        values[i] = i % 3 ? (Value){1, {&numbers[i / 2]}} : (Value){0, {.number = i / 3}};
        run->items[i] = (float)(i - 99);
        table()[i % 8] = others[i] = i * i;
    }
    set_fields(N, cells);
    set_beside_fields(N, cells);
    set_neighbours(N / 2, cells);
    set_neighbours_in_any_order(N, cells);
    look_up(N, numbers);
    follow_unions(N, values, numbers);
    scale_run(run);
    apply(N, halve, run->items);
    apply(N, ask_the_system, run->items);
    apply(N, floorf, run->items);
    apply_each(N, (float (*[])(float)){fabsf, halve}, run->items);
    count_atomically(N, numbers, &counts);
    rotate_towers(N, numbers, others, out);
    label(N, names, people);
    for (int i = 0; i < N; i += 7)
        printf("%s %d\n", people[i].name, people[i].length);
    for (int i = 0; i < N; i++)
        printf("%d %d %d %ld %g %d\n", cells[i].low, cells[i].high, cells[i].beside,
               values[i].is_pointer ? values[i].pointer - numbers : values[i].number, run->items[i], out[i]);
    printf("%d %lu %d %u %d\n", counts.total, counts.mask, counts.product, counts.largest, counts.bytes[3]);
    free(run);
}
