/* The kernels of kernels.cl on the first OpenCL device that is a CPU, which works on the host's arrays in place. */
#include "peer.h"
#include "support/common.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { MOST_PLATFORMS = 8, MOST_SOURCE = 1 << 16, DOT_TILE = 16384 };

typedef struct {
    cl_kernel kernel;
    size_t global[2], local[2];
} Launch;

static cl_device_id device;
static cl_command_queue queue;
static cl_program program;
static const Workload *work;
static cl_mem buffers[MOST_ARRAYS];
static Launch launches[MOST_PASSES];
static int launch_count;

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS)
        fail("OpenCL error %d in %s", status, what);
}

static bool find_device(void) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
            return true;
    return false;
}

static void build_program(cl_context context) {
    static char text[MOST_SOURCE];
    FILE *file = fopen(PROGRAM_FILE, "r");
    if (!file)
        fail("cannot read %s", PROGRAM_FILE);
    size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    char flags[128];
    snprintf(flags, sizeof flags, "-w -DJULIA_LIMIT=%d -DRADIUS=%d -DTILE=%d -DDOT_THREADS=%d", JULIA_LIMIT,
             CONVOLUTION_RADIUS, GRID_TILE, GRID_DOT_THREADS);
    program = clCreateProgramWithSource(context, 1, &(const char *){text}, &size, NULL);
    if (clBuildProgram(program, 1, &device, flags, NULL, NULL) == CL_SUCCESS)
        return;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    fail("%s does not build:\n%s", PROGRAM_FILE, text);
}

/* Every kernel takes one number, and then the arrays that the digits name. */
static Launch *add_launch(const char *name, int number, const char *arrays, int along_x, int along_y) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, name);
    check(clSetKernelArg(kernel, 0, sizeof number, &number), name);
    for (cl_uint k = 0; arrays[k]; k++)
        check(clSetKernelArg(kernel, k + 1, sizeof(cl_mem), &buffers[arrays[k] - '0']), name);
    launches[launch_count] = (Launch){kernel, .global = {(size_t)along_x, (size_t)along_y}};
    return &launches[launch_count++];
}

static void in_groups(Launch *launch, size_t along_x, size_t along_y) {
    launch->local[0] = along_x;
    launch->local[1] = along_y;
}

static void add_dot(int n) {
    int tile = n < DOT_TILE ? n : DOT_TILE;
    add_launch("dot_tiles", tile, "013", n / tile, 1);
    add_launch("sum_tiles", n / tile, "32", 1, 1);
}

/* Both take their arrays in the order that the shaders do. */
static void add_jacobi(int n) {
    for (int step = 0; step < JACOBI_STEPS; step++)
        add_launch("jacobi", n, work->passes[step].bindings, n, 1);
}

static void add_fft(int n) {
    for (int stage = 0; 1 << stage < n; stage++)
        add_launch("fft_stage", 1 << stage, work->passes[stage].bindings, n / 16, 1);
}

static void add_launches(Kernel kernel, int n) {
    switch (kernel) {
    case VECTOR_ADD: add_launch("vector_add", n, "012", n / 16, 1); break;
    case MAP: add_launch("map", n, "01", n / 16, 1); break;
    case DOT: add_dot(n); break;
    case MATVEC: add_launch("matvec", n, "012", n, 1); break;
    case MATMUL: in_groups(add_launch("matmul", n, "012", n / 8, n / 16), 8, 1); break;
    case JULIA: in_groups(add_launch("julia", n, "0", n / 16, n), 4, 4); break;
    case NBODY: add_launch("nbody", n, "01", n / 16, 1); break;
    case CONVOLUTION: add_launch("convolution", n, "012", n / 16, n); break;
    case JACOBI: add_jacobi(n); break;
    case SOFTMAX: add_launch("softmax", n, "01", n, 1); break;
    case SPMV: add_launch("spmv", n, "01234", n, 1); break;
    case FFT: add_fft(n); break;
    case GRID_MATMUL: in_groups(add_launch("grid_matmul", n, "012", n, n), GRID_TILE, GRID_TILE); break;
    case GRID_DOT:
        in_groups(add_launch("grid_dot", n, "012", GRID_DOT_GROUPS * GRID_DOT_THREADS, 1), GRID_DOT_THREADS, 1);
        break;
    case NO_KERNEL:
    case KERNEL_COUNT: break;
    }
}

static Readiness prepare(const Workload *workload, void *const *arrays) {
    if (!find_device())
        return LACKS_DEVICE;
    work = workload;
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    for (int k = 0; k < array_count(work); k++) {
        buffers[k] = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, array_bytes(&work->arrays[k]), arrays[k], &status);
        check(status, "clCreateBuffer");
    }
    build_program(context);
    add_launches(work->kernel, work->n);
    return launch_count ? READY : LACKS_KERNEL;
}

static void run(void) {
    for (const Launch *launch = launches; launch < launches + launch_count; launch++)
        check(clEnqueueNDRangeKernel(queue, launch->kernel, 2, NULL, launch->global,
                                     launch->local[0] ? launch->local : NULL, 0, NULL, NULL),
              "clEnqueueNDRangeKernel");
    check(clFinish(queue), "clFinish");
}

static void finish(void) {
    for (int k = 0; k < array_count(work); k++) {
        cl_int status;
        clEnqueueMapBuffer(queue, buffers[k], CL_TRUE, CL_MAP_READ, 0, array_bytes(&work->arrays[k]), 0, NULL, NULL,
                           &status);
        check(status, "clEnqueueMapBuffer");
    }
}

static const char *describe(void) {
    static char version[256];
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    return version;
}

const Peer peer = {prepare, run, finish, describe};
