// Filters, partitions and expansions keep their order, however the output is counted.
// parallel: by_pointer 16384
// parallel: two_outputs 16384
// parallel: count_in_memory 16384
// parallel: length_in_struct 16384
// parallel: up_to_a_limit 16384
// parallel: counted_first 16384
// parallel: into_two_arrays 16384
// parallel: first_of_each_run 16384
// parallel: sparse_rows 128
// parallel: pairs 16384
// parallel: digits 2048
// parallel: runs_by_memset 4096
// parallel: length_read_twice 163
// parallel: from_both_ends 8192
// parallel: spread_out 16384
// parallel: negative_lengths 2048
// parallel: backwards 16384
// parallel: two_guards 16384
// parallel: branchless 16384
// parallel: branchless_by_pointer 16384
// parallel: stored_before_tested 16384
#include "../core/parts/arrays.h"

#include <kiln.h>

KILN_COMPUTE long by_pointer(int n, int *a, int *c) {
    int *o = c;
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            *o++ = a[i];
    return o - c;
}

KILN_COMPUTE long two_outputs(int n, int *a, int *c, float *x, float *z) {
    size_t k = 0;
    for (size_t i = 0; i < (size_t)n; i++) {
        if (a[i] & 1)
            continue;
        c[k] = i;
        z[k] = x[i];
        k++;
    }
    return k;
}

KILN_COMPUTE void count_in_memory(int n, int *a, int *b, int *c) {
    b[0] = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            c[(*b)++] = i;
}

typedef struct {
    int length, *items;
} List;

KILN_COMPUTE long length_in_struct(int n, int *a, List *list) {
    for (int i = 0; i < n; i++)
        if (a[i] > 0) {
            list->items[list->length] = i;
            list->length++;
        }
    return list->length;
}

KILN_COMPUTE long up_to_a_limit(int n, int side, int *a, int *c) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > 0) {
            if (k < side)
                c[k] = i;
            k++;
        }
    return k;
}

KILN_COMPUTE long counted_first(int n, int *a, int *c) {
    int k = -1;
    for (int i = 0; i < n; i++)
        if (a[i] > 500)
            c[++k] = i;
    return k;
}

KILN_COMPUTE long into_two_arrays(int n, int *a, int *b, int *c) {
    int k = 0, l = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            c[k++] = a[i];
        else
            b[l++] = a[i];
    return k * 100000L + l;
}

KILN_COMPUTE long first_of_each_run(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (i == 0 || b[i] / 50 != b[i - 1] / 50)
            c[k++] = i;
    return k;
}

KILN_COMPUTE long sparse_rows(int side, int *a, int *b, int *c, float *z) {
    int k = 0;
    for (int i = 0; i < side; i++) {
        b[i] = k;
        for (int j = 0; j < side; j++)
            if (a[i * side + j] > 500) {
                c[k] = j;
                z[k++] = a[i * side + j];
            }
    }
    b[side] = k;
    return k;
}

KILN_COMPUTE long pairs(int n, int *a, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (b[i] > 80) {
            c[2 * k] = i;
            c[2 * k + 1] = a[i];
            k++;
        }
    return k;
}

KILN_COMPUTE long digits(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n / 8; i++) {
        int v = b[i];
        do {
            c[k++] = v % 10;
            v /= 10;
        } while (v);
    }
    return k;
}

KILN_COMPUTE long runs_by_memset(int n, int *b, int *c) {
    char *o = (char *)c;
    for (int i = 0; i < n / 4; i++) {
        memset(o, i, b[i] & 7);
        o += b[i] & 7;
    }
    return o - (char *)c;
}

KILN_COMPUTE long length_read_twice(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n / 100; i++) {
        for (int j = 0; j < b[i]; j++)
            c[k + j] = i;
        k += b[i];
    }
    return k;
}

KILN_COMPUTE long from_both_ends(int n, int *b, int *c) {
    int k = 0, l = n - 1;
    for (int i = 0; i < n / 2; i++) {
        if (b[i] > 30)
            c[k++] = i;
        else
            c[l--] = i;
    }
    return k - l;
}

KILN_COMPUTE long spread_out(int n, int *a, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n; i++)
        if (b[i] > 50)
            c[i] = a[k++];
    return k;
}

KILN_COMPUTE long negative_lengths(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n / 8; i++) {
        for (int j = 0; j < b[i] % 5 - 2; j++)
            c[k++] = i;
    }
    return k;
}

KILN_COMPUTE long backwards(int n, int *a, int *c) {
    int *p = c + n;
    for (int i = 0; i < n; i++) {
        if (a[i] > 1)
            continue;
        *--p = a[i];
    }
    return p - c;
}

KILN_COMPUTE long two_guards(int n, int *b, int *c) {
    int k = 0;
    for (int i = 0; i < n; i++) {
        if (i % 3 == 0 && b[i] % 3 == 0)
            continue;
        if (b[i] < 50)
            c[k++] = b[i];
    }
    return k;
}

KILN_COMPUTE long branchless(int n, int *a, int *c, float *z) {
    size_t k = 0;
    for (int i = 0; i < n; i++) {
        c[k] = i;
        z[k] = a[i];
        k += a[i] > 300;
    }
    return k;
}

KILN_COMPUTE long branchless_by_pointer(int n, int *a, int *c) {
    int *p = c;
    for (int i = 0; i < n; i++) {
        int keep = a[i] & 1;
        *p = a[i];
        p += keep;
    }
    return p - c;
}

KILN_COMPUTE long stored_before_tested(int n, int *b, int *c) {
    int k = 0;
    for (int i = n - 1; i >= 0; i--) {
        c[k] = i;
        if (b[i] > 50)
            k++;
    }
    return k;
}

int main(void) {
    for (Arrays d = {0}; next_shape(&d);) {
        SHOW(d, by_pointer(d.n, d.a, d.c));
        SHOW(d, two_outputs(d.n, d.a, d.c, d.x, d.z));
        RUN(d, count_in_memory(d.n, d.a, d.b, d.c));
        SHOW(d, length_in_struct(d.n, d.a, &(List){0, d.c}));
        SHOW(d, up_to_a_limit(d.n, d.side, d.a, d.c));
        SHOW(d, counted_first(d.n, d.a, d.c));
        SHOW(d, into_two_arrays(d.n, d.a, d.b, d.c));
        SHOW(d, first_of_each_run(d.n, d.b, d.c));
        SHOW(d, sparse_rows(d.side, d.a, d.b, d.c, d.z));
        SHOW(d, pairs(d.n, d.a, d.b, d.c));
        SHOW(d, digits(d.n, d.b, d.c));
        SHOW(d, runs_by_memset(d.n, d.b, d.c));
        SHOW(d, length_read_twice(d.n, d.b, d.c));
        SHOW(d, from_both_ends(d.n, d.b, d.c));
        SHOW(d, spread_out(d.n, d.a, d.b, d.c));
        SHOW(d, negative_lengths(d.n, d.b, d.c));
        SHOW(d, backwards(d.n, d.a, d.c));
        SHOW(d, two_guards(d.n, d.b, d.c));
        SHOW(d, branchless(d.n, d.a, d.c, d.z));
        SHOW(d, branchless_by_pointer(d.n, d.a, d.c));
        SHOW(d, stored_before_tested(d.n, d.b, d.c));
    }
}
