// Every transform and quaternion function, in both precisions, in kernels. The angles reach all four ways from a matrix
// back to a quaternion.
// parallel: map_float 48
// parallel: map_double 48
#include <kiln.h>
#include <stdio.h>

enum { N = 48 };

#define DEFINE(T)                                                                                                      \
    typedef struct {                                                                                                   \
        kiln_##T##4x4 space[7];                                                                                        \
        kiln_##T##3x3 plane[3];                                                                                        \
        kiln_##T##_quat turns[9];                                                                                      \
        kiln_##T##3 points[3];                                                                                         \
        kiln_##T##2 flat[2];                                                                                           \
        T sizes[2];                                                                                                    \
    } T##_results;                                                                                                     \
    static void transform_##T(kiln_##T##3 a, kiln_##T##3 b, T angle, T##_results *r) {                                 \
        r->space[0] = kiln_translation(a), r->space[1] = kiln_scaling(b), r->space[2] = kiln_rotation(a, angle);       \
        r->space[3] = kiln_look_at(a, b, kiln_make_##T##3(0, 1, 0));                                                   \
        r->space[4] = kiln_##T##4x4_perspective(angle / 4 + 0.5f, 1.5f, 1, 50);                                        \
        r->space[5] = kiln_##T##4x4_orthographic(a.x - 5, 4, -3, a.y + 5, 1, 50);                                      \
        r->points[0] = kiln_transform_point(r->space[4], kiln_sub(b, 4));                                              \
        r->points[1] = kiln_transform_direction(r->space[3], b);                                                       \
        kiln_##T##2 u = {a.x, a.y}, v = {b.x, b.y};                                                                    \
        r->plane[0] = kiln_translation(u), r->plane[1] = kiln_scaling(v), r->plane[2] = kiln_##T##3x3_rotation(angle); \
        r->flat[0] = kiln_transform_point(kiln_mul(r->plane[0], r->plane[2]), v);                                      \
        r->flat[1] = kiln_transform_direction(kiln_mul(r->plane[0], r->plane[1]), v);                                  \
    }                                                                                                                  \
    static void turn_##T(kiln_##T##3 a, kiln_##T##3 b, T angle, T##_results *r) {                                      \
        kiln_##T##_quat p = kiln_quat_from_axis_angle(a, angle), any = kiln_make_##T##_quat(b.x, b.y, b.z, 1);         \
        kiln_##T##_quat q = kiln_normalize(any);                                                                       \
        r->space[6] = kiln_quat_to_matrix(p);                                                                          \
        r->turns[0] = p, r->turns[1] = q, r->turns[2] = kiln_mul(p, q), r->turns[3] = kiln_conjugate(p);               \
        r->turns[4] = kiln_inverse(any), r->turns[5] = kiln_slerp(p, q, 0.25f), r->turns[6] = kiln_slerp(p, p, 0.5f);  \
        r->turns[7] = kiln_quat_from_matrix(r->space[6]), r->turns[8] = kiln_##T##_quat_identity();                    \
        r->points[2] = kiln_rotate(p, b);                                                                              \
        r->sizes[0] = kiln_length(any), r->sizes[1] = kiln_dot(p, q);                                                  \
    }                                                                                                                  \
    static void map_##T(const kiln_##T##3 * x, T##_results * results);                                                 \
    static void show_##T(void) {                                                                                       \
        static kiln_##T##3 x[N + 1];                                                                                   \
        static union {                                                                                                 \
            T##_results all[N];                                                                                        \
            T parts[sizeof(T##_results[N]) / sizeof(T)];                                                               \
        } results;                                                                                                     \
        for (int i = 0; i <= N; i++)                                                                                   \
            x[i] = kiln_div(kiln_make_##T##3((T)(i * 7 % 13) - 6.5f, (T)(i * 5 % 11) - 5, (T)(i * 3 % 17) - 8), 4);    \
        map_##T(x, results.all);                                                                                       \
        for (size_t i = 0; i < sizeof results.parts / sizeof(T); i++)                                                  \
            printf("%.7f\n", (double)results.parts[i]);                                                                \
    }

DEFINE(float)
DEFINE(double)

KILN_COMPUTE static void map_float(const kiln_float3 *x, float_results *results) {
    for (int i = 0; i < N; i++) {
        transform_float(x[i], x[i + 1], (float)i / 8, &results[i]);
        turn_float(x[i], x[i + 1], (float)i / 8, &results[i]);
    }
}

KILN_COMPUTE static void map_double(const kiln_double3 *x, double_results *results) {
    for (int i = 0; i < N; i++) {
        transform_double(x[i], x[i + 1], (double)i / 8, &results[i]);
        turn_double(x[i], x[i + 1], (double)i / 8, &results[i]);
    }
}

int main(void) {
    show_float();
    show_double();
}
