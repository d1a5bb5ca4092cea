/* math.h in translated kernels, on the device that KILN_DEVICE names.
 *
 * Arguments after `--` each give the environment of one column instead. The columns share MPFR's slow references. */
#include "harness.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

float_map map_isless_float;
double_map map_isless_double;

/* A device that flushes subnormals takes the smallest number for zero. A quotient would not show that, since the
 * corrected division builds its result from bits. */
static void describe_device(void *job) {
    float zero_float = 0, small_float = FLT_TRUE_MIN, keeps_floats = 0;
    double zero_double = 0, small_double = DBL_TRUE_MIN, keeps_doubles = 0;
    map_isless_float(1, &zero_float, &small_float, &zero_float, &keeps_floats);
    map_isless_double(1, &zero_double, &small_double, &zero_double, &keeps_doubles);
    const char *name = getenv("KILN_DEVICE");
    setting *device = job;
    device->flushes_floats = keeps_floats == 0;
    device->flushes_doubles = keeps_doubles == 0;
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
