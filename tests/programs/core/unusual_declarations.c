// Legal but unusual ways to declare compute functions, among macros and names that generated C might want itself.
// parallel: shadowed_type 1000
// parallel: busy_names 1000
// parallel: rows_of_ten 1000
// parallel: old_style 1000
// parallel: any_bytes 4000
// parallel: hand_declared_root 1000
#include <kiln.h>
#include <stdio.h>

#if __has_include("parts/optional.h")
#include "parts/optional.h"
#endif
#ifdef __clang__
#include "parts/for_clang.h"
#else
#include "parts/for_gcc.h"
#endif

#define size 1000
#define begin 1
#define refused 2
#define value 3

typedef int number;
double sqrt(double);

static int frame[size], state = 2;
static float data[size];

KILN_COMPUTE number shadowed_type(int number, const int *given) {
    int sum = 0;
    for (int i = 0; i < number; i++)
        sum += given[i] * FACTOR + OFFSET;
    return sum;
}

KILN_COMPUTE void busy_names(int end, int *bins, const int *arguments, int shape) {
    int boxes[end];
    for (int index = 0; index < end; index++)
        boxes[index] = frame[index] + state + shape;
    for (int index = 0; index < end; index++)
        bins[index & 7] += boxes[arguments[index]];
}

KILN_COMPUTE float (*rows_of_ten(int n))[10] {
    for (int i = 0; i < n; i++)
        data[i] += (float)i;
    return (float(*)[10])data;
}

// clang-format off
KILN_COMPUTE int old_style(n, p, factor) int n; float *p; float factor; {
    int i;
    for (i = 0; i < n; i++)
        p[i] *= factor;
    return __LINE__ + sizeof __func__;
}
// clang-format on

static inline void KILN_COMPUTE any_bytes(size_t n, void *to, const void *from) {
    for (size_t i = 0; i < n; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

KILN_COMPUTE void hand_declared_root(int n, ...) {
    for (int i = 0; i < n; i++)
        data[i] = (float)sqrt(data[i]);
}

int main(void) {
    static int copy[size];
    int bins[8] = {0};
    for (int i = 0; i < size; i++)
        frame[i] = i * 7 % size;
    any_bytes(sizeof copy, copy, frame);
    busy_names(size, bins, copy, 5);
    printf("%d %d %g\n", shadowed_type(size, copy), bins[3], rows_of_ten(size)[1][1]);
    printf("%d\n", old_style(size, data, 2.0));
    hand_declared_root(size, 1, 2);
    printf("%g %g\n", data[8], data[size - 1]);
}
