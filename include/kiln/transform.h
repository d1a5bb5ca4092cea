/* Homogeneous transforms: 4x4 matrices for space and 3x3 for the plane.
 *
 * They act on columns, so in a product the right one applies first. Space is right-handed and angles are in radians. */
#ifndef KILN_TRANSFORM_H
#define KILN_TRANSFORM_H

#include "quaternion.h"

/* clang-format off */

#define KILN_DEFINE_PLANE_TRANSFORMS(M, P, T, MAKE, MATH)                                                              \
    KILN_INLINE M M##_translation(P##2 v) {                                                                            \
        return M##_from_rows(MAKE##3(1, 0, v.x), MAKE##3(0, 1, v.y), MAKE##3(0, 0, 1));                                \
    }                                                                                                                  \
    KILN_INLINE M M##_scaling(P##2 v) { return M##_diagonal(MAKE##3(v.x, v.y, 1)); }                                   \
    KILN_INLINE M M##_rotation(T angle) {                                                                              \
        T c = MATH(cos)(angle), s = MATH(sin)(angle);                                                                  \
        return M##_from_rows(MAKE##3(c, -s, 0), MAKE##3(s, c, 0), MAKE##3(0, 0, 1));                                   \
    }                                                                                                                  \
    KILN_INLINE P##2 M##_transform_point(M m, P##2 v) {                                                                \
        P##3 r = M##_mul_vector(m, MAKE##3(v.x, v.y, 1));                                                              \
        return MAKE##2(r.x / r.z, r.y / r.z);                                                                          \
    }                                                                                                                  \
    KILN_INLINE P##2 M##_transform_direction(M m, P##2 v) {                                                            \
        P##3 r = M##_mul_vector(m, MAKE##3(v.x, v.y, 0));                                                              \
        return MAKE##2(r.x, r.y);                                                                                      \
    }

#define KILN_DEFINE_SPACE_TRANSFORMS(M, P, T, MAKE, MATH)                                                              \
    KILN_INLINE M M##_translation(P##3 v) {                                                                            \
        M r = M##_identity();                                                                                          \
        r.m[0][3] = v.x, r.m[1][3] = v.y, r.m[2][3] = v.z;                                                             \
        return r;                                                                                                      \
    }                                                                                                                  \
    KILN_INLINE M M##_scaling(P##3 v) { return M##_diagonal(P##3_extend(v, 1)); }                                      \
    KILN_INLINE M M##_rotation(P##3 axis, T angle) {                                                                   \
        return P##_quat_to_matrix(P##_quat_from_axis_angle(axis, angle));                                              \
    }                                                                                                                  \
    KILN_INLINE M M##_look_at(P##3 eye, P##3 target, P##3 up) {                                                        \
        P##3 z = P##3_normalize(P##3_sub(eye, target)), x = P##3_normalize(P##3_cross(up, z)), y = P##3_cross(z, x);   \
        return M##_from_rows(P##3_extend(x, -P##3_dot(x, eye)), P##3_extend(y, -P##3_dot(y, eye)),                     \
                             P##3_extend(z, -P##3_dot(z, eye)), MAKE##4(0, 0, 0, 1));                                  \
    }                                                                                                                  \
    KILN_INLINE M M##_perspective(T vertical_angle, T aspect, T z_near, T z_far) {                                     \
        T focal = 1 / MATH(tan)(vertical_angle * (T)0.5f), depth = z_near - z_far;                                     \
        return M##_from_rows(MAKE##4(focal / aspect, 0, 0, 0), MAKE##4(0, focal, 0, 0),                                \
                             MAKE##4(0, 0, (z_near + z_far) / depth, 2 * z_near * z_far / depth),                      \
                             MAKE##4(0, 0, -1, 0));                                                                    \
    }                                                                                                                  \
    KILN_INLINE M M##_orthographic(T left, T right, T bottom, T top, T z_near, T z_far) {                              \
        return M##_from_rows(MAKE##4(2 / (right - left), 0, 0, (left + right) / (left - right)),                       \
                             MAKE##4(0, 2 / (top - bottom), 0, (bottom + top) / (bottom - top)),                       \
                             MAKE##4(0, 0, 2 / (z_near - z_far), (z_near + z_far) / (z_near - z_far)),                 \
                             MAKE##4(0, 0, 0, 1));                                                                     \
    }                                                                                                                  \
    KILN_INLINE P##3 M##_transform_point(M m, P##3 v) {                                                                \
        P##4 r = M##_mul_vector(m, P##3_extend(v, 1));                                                                 \
        return P##3_div_scalar(P##4_xyz(r), r.w);                                                                      \
    }                                                                                                                  \
    KILN_INLINE P##3 M##_transform_direction(M m, P##3 v) { return P##4_xyz(M##_mul_vector(m, P##3_extend(v, 0))); }

KILN_DEFINE_PLANE_TRANSFORMS(kiln_float3x3, kiln_float, float, kiln_make_float, KILN_FLOAT_MATH)
KILN_DEFINE_PLANE_TRANSFORMS(kiln_double3x3, kiln_double, double, kiln_make_double, KILN_DOUBLE_MATH)
KILN_DEFINE_SPACE_TRANSFORMS(kiln_float4x4, kiln_float, float, kiln_make_float, KILN_FLOAT_MATH)
KILN_DEFINE_SPACE_TRANSFORMS(kiln_double4x4, kiln_double, double, kiln_make_double, KILN_DOUBLE_MATH)

/* clang-format on */

#endif
