/* The tables `cpu` and `gpu`: their rows, peers and targets. */
#include "comparison.h"
#include "tables.h"

static const Row cpu_rows[] = {
    {"vector-add", vector_add_workload, false, 12, 26, 23, 22, .is_bound_by_memory = true},
    {"map", map_workload, false, 12, 26, 23, .short_bits = 21},
    {"dot", dot_workload, false, 12, 26, 24, 22, .is_bound_by_memory = true},
    {"matvec", matvec_workload, true, 6, 13, 12, 11, .is_bound_by_memory = true},
    {"matmul", matmul_workload, true, 6, 12, 9, .short_bits = 9},
    {"julia", julia_workload, true, 6, 13, 11, .short_bits = 10},
    {"nbody", nbody_workload, false, 8, 16, 13, .short_bits = 12},
    {"convolution", convolution_workload, true, 6, 13, 11, .short_bits = 10},
    {"jacobi", jacobi_workload, true, 6, 13, 11, 10, .is_bound_by_memory = true},
    {"softmax", softmax_workload, true, 6, 13, 11, .short_bits = 10},
    {"spmv", spmv_workload, false, 8, 23, 20, 18, .is_bound_by_memory = true},
    {"fft", fft_workload, false, 9, 24, 23, 20, .is_bound_by_memory = true},
    {"sgemm", matmul_workload, true, 6, 12, 10, 10, .only_peer = "openblas"},
    {0},
};

static const Entrant cpu_entrants[] = {
    {"Kiln", .device = "cpu"},
    {.name = "openmp"},
    {.name = "ispc"},
    {.name = "opencl"},
    {.name = "openblas"},
    {.name = "fftw"},
    {0},
};

static const Target cpu_targets[] = {
    {"openmp", MEAN_NOT_BOUND_BY_MEMORY, .least_speed = 4},
    {"openmp", WORST, .least_speed = 0.95},
    {"ispc", MEAN, .least_speed = 1},
    {"opencl", .summary = MEAN},
    {"openblas", ONE_ROW, "sgemm", 0.4},
    {"fftw", ONE_ROW, "fft", 1 / 3.0},
    {0},
};

static const Comparison cpu = {"cpu", "Plain C through Kiln, compiled at -O2, on the device `cpu`.", cpu_rows,
                               cpu_entrants, cpu_targets};

/* Sizes that a software driver gets through. On a card, raise them with --bits. */
static const Row gpu_rows[] = {
    {"vector-add", vector_add_workload, false, 12, 23, 22, .short_bits = 20},
    {"map", map_workload, false, 12, 23, 22, .short_bits = 20},
    {"dot", dot_workload, false, 12, 26, 23, .short_bits = 21},
    {"matvec", matvec_workload, true, 6, 13, 11, .short_bits = 10},
    {"matmul", matmul_workload, true, 6, 12, 9, .short_bits = 8},
    {"julia", julia_workload, true, 6, 13, 10, .short_bits = 9},
    {"nbody", nbody_workload, false, 8, 16, 12, .short_bits = 11},
    {"convolution", convolution_workload, true, 6, 13, 10, .short_bits = 8},
    {"jacobi", jacobi_workload, true, 6, 13, 9, .short_bits = 8},
    {"softmax", softmax_workload, true, 6, 13, 11, .short_bits = 10},
    {"spmv", spmv_workload, false, 8, 23, 18, .short_bits = 16},
    {"fft", fft_workload, false, 9, 24, 19, .short_bits = 16},
    {0},
};

static const Entrant gpu_entrants[] = {
    {"Kiln", "vulkan", .keeps_arrays = true}, {"glsl", .linked = &glsl_peer}, {.name = "cuda"}, {0}};

static const Target gpu_targets[] = {{"glsl", MEAN, .least_speed = 1 / 1.1}, {"cuda", .summary = MEAN}, {0}};

static const Comparison gpu = {"gpu", "The same C on the device `vulkan`. All arrays are on the device already.",
                               gpu_rows, gpu_entrants, gpu_targets};

static void offer_cpu(void) { offer_comparison(&cpu); }
static void offer_gpu(void) { offer_comparison(&gpu); }
static bool run_cpu(void) { return run_comparison(&cpu); }
static bool run_gpu(void) { return run_comparison(&gpu); }

const Table cpu_table = {"cpu", offer_cpu, run_cpu}, gpu_table = {"gpu", offer_gpu, run_gpu};
