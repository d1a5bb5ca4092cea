/* The tables `grid-cpu` and `grid-gpu`: grid kernels beside the same kernels in OpenCL and GLSL. */
#include "comparison.h"
#include "tables.h"

static const Row rows[] = {
    {"tiled-matmul", grid_matmul_workload, true, 6, 12, 9, .short_bits = 8},
    {"shared-dot", grid_dot_workload, false, 12, 26, 23, .short_bits = 21},
    {0},
};

static const Entrant cpu_entrants[] = {{"Kiln", .device = "cpu"}, {.name = "opencl"}, {0}};
static const Target cpu_targets[] = {{"opencl", WORST, .least_speed = 1}, {0}};
static const Comparison cpu = {"grid-cpu", "Grid kernels on the device `cpu`, beside the same kernels in OpenCL.", rows,
                               cpu_entrants, cpu_targets};

static const Entrant gpu_entrants[] = {
    {"Kiln", "vulkan", .keeps_arrays = true}, {"glsl", .linked = &glsl_peer}, {.name = "cuda"}, {0}};
static const Target gpu_targets[] = {{"glsl", WORST, .least_speed = 1 / 1.15}, {"cuda", .summary = WORST}, {0}};
static const Comparison gpu = {"grid-gpu", "The same on the device `vulkan`, with all arrays there already.", rows,
                               gpu_entrants, gpu_targets};

static void offer_cpu(void) { offer_comparison(&cpu); }
static void offer_gpu(void) { offer_comparison(&gpu); }
static bool run_cpu(void) { return run_comparison(&cpu); }
static bool run_gpu(void) { return run_comparison(&gpu); }

const Table grid_cpu_table = {"grid-cpu", offer_cpu, run_cpu}, grid_gpu_table = {"grid-gpu", offer_gpu, run_gpu};
