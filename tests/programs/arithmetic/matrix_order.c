// Products of row-major matrices that do not commute, with a column and with a row.
// parallel: transform 500
// glsl: \bmat4(x4)?\b
// glsl: \bvec4\b
#include <kiln.h>
#include <stdio.h>

KILN_COMPUTE void transform(int n, kiln_float4x4 a, const kiln_float4x4 *b, const kiln_float4 *v, kiln_float4 *column,
                            kiln_float4 *row, float *corner) {
    for (int i = 0; i < n; i++) {
        kiln_float4x4 ab = kiln_mul(a, b[i]);
        column[i] = kiln_mul(ab, v[i]);
        row[i] = kiln_mul(v[i], ab);
        corner[i] = ab.m[0][3] - kiln_transpose(ab).m[1][2];
    }
}

int main(void) {
    enum { N = 500 };
    static kiln_float4x4 b[N];
    static kiln_float4 v[N], column[N], row[N];
    static float corner[N];
    kiln_float4x4 a = {{{0, -1, 0, 5}, {1, 0, 0, -2}, {0, 0, 2, 7}, {0, 0, 0, 1}}};
    for (int i = 0; i < N; i++) {
        v[i] = (kiln_float4){(float)i, 2, -3, 1};
        for (int k = 0; k < 16; k++)
            b[i].m[k / 4][k % 4] = (float)((i + k * k) % 11);
    }
    transform(N, a, b, v, column, row, corner);
    for (int i = 0; i < N; i += 71)
        printf("%.1f %.1f %.1f %.1f | %.1f %.1f %.1f %.1f | %.1f\n", column[i].x, column[i].y, column[i].z, column[i].w,
               row[i].x, row[i].y, row[i].z, row[i].w, corner[i]);
}
