// Every matrix function, for all six matrix types, in kernels. No matrix is symmetric, so a transposition shows.
// parallel: map_floats 32
// parallel: map_doubles 32
// glsl: \bdmat3\b
#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { N = 32, MATRICES = 9, VECTORS = 5 };

#define DEFINE(T, n) DEFINE_NAMED(T##n##x##n, kiln_##T##n##x##n, kiln_##T##n, T, n)
#define DEFINE_NAMED(name, M, V, T, n)                                                                                 \
    typedef struct {                                                                                                   \
        M m[MATRICES];                                                                                                 \
        V v[VECTORS];                                                                                                  \
    } name##_results;                                                                                                  \
    static M name##_inputs[N + 1];                                                                                     \
    static name##_results name##_outputs[N];                                                                           \
    static void evaluate_##name(int i) {                                                                               \
        M a = name##_inputs[i], b = name##_inputs[i + 1], *m = name##_outputs[i].m;                                    \
        V row = kiln_row(b, i % n), *v = name##_outputs[i].v;                                                          \
        m[0] = kiln_add(a, b), m[1] = kiln_sub(a, b), m[2] = kiln_mul(a, b), m[3] = kiln_mul(a, 3);                    \
        m[4] = kiln_div(a, 3), m[5] = kiln_transpose(a), m[6] = kiln_inverse(a), m[7] = M##_diagonal(row);             \
        m[8] = M##_identity(), m[8].m[0][n - 1] = a.m[n - 1][i % n];                                                   \
        v[0] = row, v[1] = kiln_column(b, i % n), v[2] = kiln_mul(a, row), v[3] = kiln_mul(row, a);                    \
        v[4] = V##_splat(kiln_determinant(a));                                                                         \
    }                                                                                                                  \
    static void fill_##name(void) {                                                                                    \
        for (int i = 0; i < (N + 1) * n * n; i++) {                                                                    \
            int row = i / n % n, column = i % n;                                                                       \
            name##_inputs[i / n / n].m[row][column] = (T)(i * 37 % 31 - 15 + (row == column ? 64 : 0)) / 16;           \
        }                                                                                                              \
    }                                                                                                                  \
    static void show_##name(void) {                                                                                    \
        T parts[sizeof name##_outputs / sizeof(T)];                                                                    \
        memcpy(parts, name##_outputs, sizeof parts);                                                                   \
        for (size_t i = 0; i < sizeof parts / sizeof(T); i++)                                                          \
            printf("%.7f\n", (double)parts[i]);                                                                        \
    }

#define IN_3_SIZES(function, ...) (function##2x2(__VA_ARGS__), function##3x3(__VA_ARGS__), function##4x4(__VA_ARGS__))

DEFINE(float, 2)
DEFINE(float, 3)
DEFINE(float, 4)
DEFINE(double, 2)
DEFINE(double, 3)
DEFINE(double, 4)

KILN_COMPUTE static void map_floats(void) {
    for (int i = 0; i < N; i++)
        IN_3_SIZES(evaluate_float, i);
}

KILN_COMPUTE static void map_doubles(void) {
    for (int i = 0; i < N; i++)
        IN_3_SIZES(evaluate_double, i);
}

int main(void) {
    IN_3_SIZES(fill_float, ), map_floats(), IN_3_SIZES(show_float, );
    IN_3_SIZES(fill_double, ), map_doubles(), IN_3_SIZES(show_double, );
}
