/* math.h in translated kernels, on the device that KILN_DEVICE names. */
#include "harness.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

float_map map_divide_float;
double_map map_divide_double;

/* Halving the smallest normal number shows whether the device keeps subnormals. */
int main(int argc, char **argv) {
    float small_float = FLT_MIN, float_two = 2, half_float = 0;
    double small_double = DBL_MIN, double_two = 2, half_double = 0;
    map_divide_float(1, &small_float, &float_two, &float_two, &half_float);
    map_divide_double(1, &small_double, &double_two, &double_two, &half_double);
    const char *name = getenv("KILN_DEVICE");
    setting device = {.name = name ? name : "auto",
                      .flushes_floats = half_float == 0,
                      .flushes_doubles = half_double == 0,
                      .calls_host_library = !name || !strstr(name, "vulkan")};
    return measure_functions(argc, argv, &device, 1);
}
