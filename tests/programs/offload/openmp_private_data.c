// What OpenMP gives each thread for itself must not be shared by a kernel's iterations, nor lost between them.
// parallel: declared_partial_sum 16384
// parallel: listed_partial_sum 16384
// parallel: partial_bins 16384
// parallel: table_per_thread 16384
// parallel: file_scope_window 16384
// parallel: last_private 16384
// parallel: atomic_bins 16384
// parallel: critical_maximum 16384
// parallel: pragma_operator 16384
// parallel: accelerator_loops 16384
// serial: switched_off
// warning: iteration
#include "../core/parts/arrays.h"

#include <kiln.h>

KILN_COMPUTE long declared_partial_sum(int n, const int *a) {
    long total = 0;
#pragma omp parallel
    {
        long part;
        part = 0;
#pragma omp for
        for (int i = 0; i < n; i++)
            part += a[i];
#pragma omp atomic
        total += part;
    }
    return total;
}

KILN_COMPUTE long listed_partial_sum(int n, const int *a) {
    long total = 0, part;
#pragma omp parallel private(part)
    {
        part = 0;
#pragma omp for
        for (int i = 0; i < n; i++)
            part += a[i];
#pragma omp critical
        total += part;
    }
    return total;
}

KILN_COMPUTE void partial_bins(int n, const int *a, int *bins) {
#pragma omp parallel
    {
        int own[256];
        memset(own, 0, sizeof own);
#pragma omp for nowait
        for (int i = 0; i < n; i++)
            own[a[i] & 255]++;
#pragma omp critical
        for (int k = 0; k < 256; k++)
            bins[k] += own[k];
    }
}

KILN_COMPUTE void table_per_thread(int n, const int *a, int *out) {
    int weight[4], k;
#pragma omp parallel private(weight, k)
    {
        for (k = 0; k < 4; k++)
            weight[k] = k * k + 1;
#pragma omp for
        for (int i = 0; i < n; i++)
            out[i] = a[i] * weight[i & 3];
    }
}

static int window[4];

KILN_COMPUTE void file_scope_window(int n, const int *a, int *out) {
#pragma omp parallel for private(window)
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < 4; k++)
            window[k] = a[i] + k;
        out[i] = window[i & 3];
    }
}

KILN_COMPUTE void copied_array(int n, const int *a, int *out) {
    int slot[4] = {1, 2, 3, 4};
#pragma omp parallel for firstprivate(slot)
    for (int i = 0; i < n; i++) {
        slot[a[i] & 1] = a[i]; /* here */
        out[i] = slot[a[i] & 1] + slot[3];
    }
}

KILN_COMPUTE void buffer_per_thread(int n, const int *a, int *out) {
#pragma omp parallel
    {
        int *buffer = malloc(2 * sizeof *buffer);
#pragma omp for
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < 2; k++)
                buffer[k] = a[i] * (k + 1); /* here */
            out[i] = buffer[a[i] & 1];
        }
        free(buffer);
    }
}

KILN_COMPUTE void switched_off(int n, int is_safe, const int *a, int *out) {
    (void)is_safe;
#pragma omp parallel for if (is_safe)
    for (int i = 1; i < n; i++)
        out[i] = (out[i - 1] * 3 + a[i]) % 1000; /* here */
}

KILN_COMPUTE long last_private(int n, const int *a, int *out) {
    int value = 0, i;
#pragma omp parallel for lastprivate(value, i)
    for (i = 0; i < n; i++) {
        value = a[i];
        out[i * 3 % n] = value;
    }
    return value + i;
}

KILN_COMPUTE void atomic_bins(int n, const int *keys, int *bins) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp atomic
        bins[keys[i]]++;
    }
}

KILN_COMPUTE long critical_maximum(int n, const int *a) {
    int best = -2000, where = -1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
#pragma omp critical
        if (a[i] > best) {
            best = a[i];
            where = i;
        }
    }
    return where;
}

#define IN_PARALLEL _Pragma("omp parallel for")

/* No size here is a multiple of 3, so this is a permutation. */
KILN_COMPUTE void pragma_operator(int n, const int *a, int *out) {
    IN_PARALLEL
    for (int i = 0; i < n; i++)
        out[i * 3 % n] = a[i];
}

KILN_COMPUTE void accelerator_loops(int side, const int *a, int *out) {
#pragma acc parallel
    {
#pragma acc loop gang
        for (int i = 0; i < side; i++) {
#pragma acc loop vector
            for (int j = 0; j < side; j++)
                out[(i * side + j) * 3 % (side * side)] = a[j] + i;
        }
    }
}

int main(void) {
    for (Arrays d = {.stay_apart = 1}; next_shape(&d);) {
        SHOW(d, declared_partial_sum(d.n, d.a));
        SHOW(d, listed_partial_sum(d.n, d.a));
        RUN(d, partial_bins(d.n, d.a, d.c));
        RUN(d, table_per_thread(d.n, d.a, d.c));
        RUN(d, file_scope_window(d.n, d.a, d.c));
        RUN(d, copied_array(d.n, d.a, d.c));
        RUN(d, buffer_per_thread(d.n, d.a, d.c));
        RUN(d, switched_off(d.n, 0, d.a, d.c));
        SHOW(d, last_private(d.n, d.a, d.c));
        RUN(d, atomic_bins(d.n, d.b, d.c));
        SHOW(d, critical_maximum(d.n, d.a));
        RUN(d, pragma_operator(d.n, d.a, d.c));
        RUN(d, accelerator_loops(d.side, d.a, d.c));
    }
}
