/* Two grid kernels, as a CUDA tutorial has them. The peers' shaders and OpenCL kernels follow them line for line. */
#include "workload.h"

#include <kiln.h>

KILN_KERNEL static void tiled_matmul(int n, const float *a, const float *b, float *c) {
    KILN_SHARED float left[GRID_TILE][GRID_TILE];
    KILN_SHARED float right[GRID_TILE][GRID_TILE];
    int x = kiln_local_id(0), y = kiln_local_id(1);
    int column = kiln_global_id(0), row = kiln_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += GRID_TILE) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        kiln_barrier();
        for (int k = 0; k < GRID_TILE; k++)
            sum += left[y][k] * right[k][x];
        kiln_barrier();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

KILN_KERNEL static void shared_dot(int n, const float *a, const float *b, float *partial) {
    KILN_SHARED float cache[GRID_DOT_THREADS];
    int t = kiln_local_id(0);
    float sum = 0;
    for (int i = kiln_global_id(0); i < n; i += kiln_group_size(0) * kiln_group_count(0))
        sum += a[i] * b[i];
    cache[t] = sum;
    kiln_barrier();
    for (int apart = kiln_group_size(0) / 2; apart > 0; apart /= 2) {
        if (t < apart)
            cache[t] += cache[t + apart];
        kiln_barrier();
    }
    if (t == 0)
        partial[kiln_group_id(0)] = cache[0];
}

static void launch_matmul(int n, void *const *arrays) {
    int tiles = (int)groups_for(n, GRID_TILE);
    KILN_LAUNCH(tiled_matmul(n, arrays[0], arrays[1], arrays[2]), .groups = {tiles, tiles},
                .threads = {GRID_TILE, GRID_TILE});
}

static void launch_dot(int n, void *const *arrays) {
    KILN_LAUNCH(shared_dot(n, arrays[0], arrays[1], arrays[2]), .groups = {GRID_DOT_GROUPS},
                .threads = {GRID_DOT_THREADS});
}

static void plain_dot(int n, void *const *arrays) {
    const float *a = arrays[0], *b = arrays[1];
    float *partial = arrays[2];
    for (int group = 0; group < GRID_DOT_GROUPS; group++)
        partial[group] = 0;
    for (int i = 0; i < n; i++)
        partial[i / GRID_DOT_THREADS % GRID_DOT_GROUPS] += a[i] * b[i];
}

Workload grid_matmul_workload(int bits) {
    Workload workload = naive_matmul_workload(bits);
    workload.kernel = GRID_MATMUL;
    workload.reference = workload.call;
    workload.call = launch_matmul;
    workload.passes[0].shader = &grid_matmul_shader;
    return workload;
}

Workload grid_dot_workload(int bits) {
    int n = 1 << bits;
    return (Workload){GRID_DOT,
                      n,
                      launch_dot,
                      plain_dot,
                      .arrays = {{INPUT, n, .fill = fill_whole_floats},
                                 {INPUT, n, .fill = fill_whole_floats},
                                 {OUTPUT, GRID_DOT_GROUPS, .tolerance = 1e-6}},
                      .passes = {{&grid_dot_shader, .groups = {GRID_DOT_GROUPS}, .pushed = {(uint32_t)n}}}};
}
