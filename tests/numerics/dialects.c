/* Compiled as every dialect of C, and as C++, with warnings as errors. */
#include <kiln.h>

float dialects(kiln_float4x4 m, kiln_float4 v, const unsigned char *pixels);

float dialects(kiln_float4x4 m, kiln_float4 v, const unsigned char *pixels) {
#ifdef __cplusplus
    return kiln_float4x4_mul_vector(m, v).x + kiln_uchar_sample_bilinear(pixels, 2, 2, v.x, v.y, KILN_EDGE_WRAP);
#else
    return kiln_length(kiln_mul(m, kiln_div(v, 2))) + kiln_sample_bilinear(pixels, 2, 2, v.x, v.y, KILN_EDGE_WRAP);
#endif
}

int sorts(int *small, unsigned long *large, double *reals, kiln_float3 *points, size_t count);

int sorts(int *small, unsigned long *large, double *reals, kiln_float3 *points, size_t count) {
    return kiln_sort(small, count) || kiln_sort(large, count) || kiln_sort_by_key(reals, points, count);
}
