/* The arrays of the twelve kernels, and the passes in which the hand-written shaders do them. */
#include "workload.h"

#include <math.h>

/* As in the shaders. */
enum { DOT_TILE = GROUP_SIZE * 64, TILE = 16, MATMUL_BLOCK = 64 };

static Workload of_kernel(Kernel kernel, Workload workload) {
    workload.kernel = kernel;
    workload.call = kernel_calls[kernel];
    return workload;
}

static Array floats(int count) { return (Array){INPUT, count, .fill = fill_floats}; }
static Array whole_floats(int count) { return (Array){INPUT, count, .fill = fill_whole_floats}; }
static Array results(int count, double tolerance) { return (Array){OUTPUT, count, .tolerance = tolerance}; }

static Pass along(const Shader *shader, int n) {
    return (Pass){shader, .groups = {groups_for(n, GROUP_SIZE)}, .pushed = {(uint32_t)n}};
}

static Pass over_square(const Shader *shader, int n, int tile, uint32_t argument) {
    return (Pass){shader, .groups = {groups_for(n, tile), groups_for(n, tile)}, .pushed = {(uint32_t)n, argument}};
}

static Pass group_to_a_row(const Shader *shader, int n) {
    return (Pass){shader, .groups = {(uint32_t)n}, .pushed = {(uint32_t)n}};
}

Workload vector_add_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(
        VECTOR_ADD,
        (Workload){.n = n, .arrays = {floats(n), floats(n), results(n, 0)}, .passes = {along(&add_shader, n)}});
}

/* Vulkan lets its sin be off by 2^-11. */
Workload map_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(MAP,
                     (Workload){.n = n, .arrays = {floats(n), results(n, 1e-3)}, .passes = {along(&map_shader, n)}});
}

Workload dot_workload(int bits) {
    int n = 1 << bits;
    uint32_t tiles = groups_for(n, DOT_TILE);
    return of_kernel(
        DOT, (Workload){
                 .n = n,
                 .arrays = {whole_floats(n),
                            whole_floats(n),
                            {OUTPUT, 1, .is_returned = true},
                            {SCRATCH, .count = (int)tiles}},
                 .passes = {{&dot_shader, .groups = {tiles}, .pushed = {(uint32_t)n}},
                            {&sum_shader, .groups = {1}, .pushed = {tiles}, .constants = {1}, .bindings = "023"}},
             });
}

Workload matvec_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(MATVEC, (Workload){.n = n,
                                        .arrays = {whole_floats(n * n), whole_floats(n), results(n, 1e-6)},
                                        .passes = {group_to_a_row(&matvec_shader, n)}});
}

Workload matmul_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(MATMUL, (Workload){.n = n,
                                        .arrays = {whole_floats(n * n), floats(n * n), results(n * n, 1e-3)},
                                        .passes = {over_square(&matmul_blocked_shader, n, MATMUL_BLOCK, 0)}});
}

Workload naive_matmul_workload(int bits) {
    Workload workload = matmul_workload(bits);
    workload.passes[0] = over_square(&matmul_shader, workload.n, TILE, 0);
    return workload;
}

/* At the set's edge, a fused multiply and add changes the count. */
Workload julia_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(JULIA, (Workload){.n = n,
                                       .arrays = {{OUTPUT, n * n, .outliers = 0.02}},
                                       .passes = {over_square(&julia_shader, n, TILE, JULIA_LIMIT)}});
}

Workload nbody_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(NBODY, (Workload){.n = n,
                                       .arrays = {floats(4 * n), {OUTPUT, 3 * n, .tolerance = 1e-4, .unit = n / 8.0}},
                                       .passes = {along(&nbody_shader, n)}});
}

Workload convolution_workload(int bits) {
    int n = 1 << bits, side = 2 * CONVOLUTION_RADIUS + 1;
    Pass pass = over_square(&convolution_shader, n, TILE, 0);
    pass.constants[0] = CONVOLUTION_RADIUS;
    return of_kernel(
        CONVOLUTION,
        (Workload){.n = n, .arrays = {floats(side * side), floats(n * n), results(n * n, 1e-5)}, .passes = {pass}});
}

Workload jacobi_workload(int bits) {
    int n = 1 << bits;
    Workload workload = {.n = n, .arrays = {floats(n * n), results(n * n, 1e-5), {SCRATCH, .count = n * n}}};
    for (int step = 0; step < JACOBI_STEPS; step++) {
        workload.passes[step] = over_square(&jacobi_shader, n, TILE, 0);
        workload.passes[step].bindings = step == 0 ? "02" : step % 2 ? "21" : "12";
    }
    return of_kernel(JACOBI, workload);
}

Workload softmax_workload(int bits) {
    int n = 1 << bits;
    return of_kernel(SOFTMAX, (Workload){.n = n,
                                         .arrays = {floats(n * n), {OUTPUT, n * n, .tolerance = 1e-4, .unit = 1e-12}},
                                         .passes = {group_to_a_row(&softmax_shader, n)}});
}

Workload spmv_workload(int bits) {
    int n = 1 << bits, elements = n * SPMV_MEAN_ROW;
    return of_kernel(SPMV, (Workload){.n = n,
                                      .arrays = {{INPUT, n + 1, .fill = fill_row_starts},
                                                 {INPUT, elements, .fill = fill_columns},
                                                 floats(elements),
                                                 floats(n),
                                                 results(n, 1e-5)},
                                      .passes = {along(&spmv_shader, n)}});
}

Workload fft_workload(int bits) {
    int n = 1 << bits;
    Workload workload = {.n = n,
                         .arrays = {{INPUT, n, .fill = fill_twiddles},
                                    whole_floats(2 * n),
                                    {OUTPUT, 2 * n, .tolerance = 1e-4, .unit = sqrt(n)},
                                    {SCRATCH, .count = 2 * n}}};
    for (int stage = 0; stage < bits; stage++) {
        bool to_output = (bits - stage) % 2;
        Pass *pass = &workload.passes[stage];
        *pass = along(&fft_shader, n / 2);
        pass->pushed[1] = 1u << stage;
        pass->bindings = stage == 0 ? (to_output ? "012" : "013") : (to_output ? "032" : "023");
    }
    return of_kernel(FFT, workload);
}
