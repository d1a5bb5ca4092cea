// Every vector function, for all twelve vector types, in kernels.
// parallel: map_floats 32
// parallel: map_doubles 32
// parallel: map_ints 32
// parallel: map_uints 32
// glsl: \bdvec3\b
#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { N = 32, MOST_RESULTS = 32 };

/* Each of these leaves its results in r. No component of b is zero. */
#define ANY_VECTOR(V)                                                                                                  \
    r[0] = kiln_add(a, b), r[1] = kiln_sub(a, b), r[2] = kiln_mul(a, b), r[3] = kiln_div(a, b);                        \
    r[4] = kiln_add(a, 3), r[5] = kiln_sub(a, 3), r[6] = kiln_mul(a, 3), r[7] = kiln_div(a, 3);                        \
    r[8] = kiln_neg(a), r[9] = kiln_min(a, b), r[10] = kiln_max(a, b), r[11] = kiln_clamp(a, 1, 4);                    \
    r[12] = kiln_clamp(a, kiln_min(b, r[4]), kiln_max(b, r[4])), r[13] = V##_splat(kiln_dot(a, b));                    \
    r[14] = kiln_equal(r[9], a) ? a : b;
#define SIGNED_VECTOR(V) ANY_VECTOR(V) r[15] = kiln_abs(a);
#define REAL_VECTOR(V)                                                                                                 \
    SIGNED_VECTOR(V)                                                                                                   \
    r[16] = kiln_floor(a), r[17] = kiln_ceil(a), r[18] = kiln_round(a), r[19] = kiln_fract(a);                         \
    r[20] = kiln_sqrt(r[15]), r[21] = kiln_lerp(a, b, 0.25f), r[22] = kiln_normalize(b);                               \
    r[23] = V##_splat(kiln_length(a)), r[24] = V##_splat(kiln_distance(a, b)), r[25] = kiln_reflect(a, r[22]);         \
    r[26] = kiln_refract(kiln_normalize(a), r[22], 0.75f), r[27] = kiln_refract(kiln_normalize(a), r[22], 1.25f);
#define SPATIAL r[28] = kiln_cross(a, b), r[29] = kiln_xyz(kiln_mul(kiln_extend(a, 2), kiln_extend(b, 1)));

#define DEFINE(name, T, KIND, more)                                                                                    \
    enum { name##_size = sizeof(kiln_##name) / sizeof(T) };                                                            \
    static kiln_##name name##_inputs[N + 1], name##_results[N][MOST_RESULTS];                                          \
    static void evaluate_##name(int i) {                                                                               \
        kiln_##name a = name##_inputs[i], b = name##_inputs[i + 1], *r = name##_results[i];                            \
        KIND(kiln_##name) more                                                                                         \
    }                                                                                                                  \
    static void fill_##name(void) {                                                                                    \
        T parts[(N + 1) * name##_size];                                                                                \
        for (int i = 0; i < (N + 1) * name##_size; i++)                                                                \
            parts[i] = (T)(i * 37 % 101 * 2 - 99) / (T)(IS_REAL(T) ? 16 : 1);                                          \
        memcpy(name##_inputs, parts, sizeof parts);                                                                    \
    }                                                                                                                  \
    static void show_##name(void) {                                                                                    \
        T parts[N * MOST_RESULTS * name##_size];                                                                       \
        memcpy(parts, name##_results, sizeof parts);                                                                   \
        for (int i = 0; i < N * MOST_RESULTS * name##_size; i++)                                                       \
            printf("%.*f\n", IS_REAL(T) ? 7 : 0, (double)parts[i]);                                                    \
    }

#define IS_REAL(T) ((T)0.5f != 0)
#define DEFINE_3_SIZES(name, T, KIND)                                                                                  \
    DEFINE(name##2, T, KIND, ) DEFINE(name##3, T, KIND, SPATIAL) DEFINE(name##4, T, KIND, )
#define IN_3_SIZES(function, ...) (function##2(__VA_ARGS__), function##3(__VA_ARGS__), function##4(__VA_ARGS__))

DEFINE_3_SIZES(float, float, REAL_VECTOR)
DEFINE_3_SIZES(double, double, REAL_VECTOR)
DEFINE_3_SIZES(int, int, SIGNED_VECTOR)
DEFINE_3_SIZES(uint, unsigned, ANY_VECTOR)

KILN_COMPUTE static void map_floats(void) {
    for (int i = 0; i < N; i++)
        IN_3_SIZES(evaluate_float, i);
}

KILN_COMPUTE static void map_doubles(void) {
    for (int i = 0; i < N; i++)
        IN_3_SIZES(evaluate_double, i);
}

KILN_COMPUTE static void map_ints(void) {
    for (int i = 0; i < N; i++)
        IN_3_SIZES(evaluate_int, i);
}

KILN_COMPUTE static void map_uints(void) {
    for (int i = 0; i < N; i++)
        IN_3_SIZES(evaluate_uint, i);
}

int main(void) {
    IN_3_SIZES(fill_float, ), map_floats(), IN_3_SIZES(show_float, );
    IN_3_SIZES(fill_double, ), map_doubles(), IN_3_SIZES(show_double, );
    IN_3_SIZES(fill_int, ), map_ints(), IN_3_SIZES(show_int, );
    IN_3_SIZES(fill_uint, ), map_uints(), IN_3_SIZES(show_uint, );
}
