/* math.h in translated kernels, on the device that KILN_DEVICE names.
 *
 * Arguments after `--` each give the environment of one column instead. The columns share MPFR's slow references. */
#include "harness.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

float_map map_divide_float;
double_map map_divide_double;

/* Halving the smallest normal number shows whether the device keeps subnormals. */
static void describe_device(void *job) {
    float small_float = FLT_MIN, float_two = 2, half_float = 0;
    double small_double = DBL_MIN, double_two = 2, half_double = 0;
    map_divide_float(1, &small_float, &float_two, &float_two, &half_float);
    map_divide_double(1, &small_double, &double_two, &double_two, &half_double);
    const char *name = getenv("KILN_DEVICE");
    setting *device = job;
    device->flushes_floats = half_float == 0;
    device->flushes_doubles = half_double == 0;
    device->calls_host_library = !name || !strstr(name, "vulkan");
}

int main(int argc, char **argv) {
    static worker workers[MAX_SETTINGS];
    setting devices[MAX_SETTINGS];
    int own_arguments = 1;
    while (own_arguments < argc && strcmp(argv[own_arguments], "--") != 0)
        own_arguments++;
    int columns = argc - own_arguments - 1;
    if (columns < 1) {
        const char *name = getenv("KILN_DEVICE");
        devices[0] = (setting){.name = name ? name : "auto"};
        describe_device(devices);
        return measure_functions(own_arguments, argv, devices, 1);
    }
    if (columns > MAX_SETTINGS) {
        fprintf(stderr, "at most %d columns\n", MAX_SETTINGS);
        return 2;
    }
    for (int i = 0; i < columns; i++) {
        devices[i] = (setting){.name = argv[own_arguments + 1 + i], .worker = &workers[i]};
        workers[i] = start_worker(devices[i].name);
        run_in_worker(&workers[i], describe_device, &devices[i], sizeof *devices);
    }
    return measure_functions(own_arguments, argv, devices, columns);
}
