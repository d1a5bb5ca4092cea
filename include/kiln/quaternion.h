/* Quaternions x i + y j + z k + w of floats and doubles. Those of length 1 are rotations. */
#ifndef KILN_QUATERNION_H
#define KILN_QUATERNION_H

#include "matrix.h"

/* clang-format off */

#define KILN_DEFINE_QUATERNION(Q, P, T, MAKE, MATH)                                                                    \
    typedef struct Q { T x, y, z, w; } Q;                                                                              \
    KILN_INLINE Q MAKE##_quat(T x, T y, T z, T w) { Q r; KILN_EACH4(KILN_PART_STORE, r); return r; }                   \
    KILN_INLINE Q Q##_from_vector(P##4 v) { return MAKE##_quat(v.x, v.y, v.z, v.w); }                                  \
    KILN_INLINE P##4 Q##_to_vector(Q q) { return MAKE##4(q.x, q.y, q.z, q.w); }                                        \
    KILN_INLINE Q Q##_identity(void) { return MAKE##_quat(0, 0, 0, 1); }                                               \
    KILN_INLINE Q Q##_conjugate(Q q) { return MAKE##_quat(-q.x, -q.y, -q.z, q.w); }                                    \
    KILN_INLINE T Q##_dot(Q a, Q b) { return P##4_dot(Q##_to_vector(a), Q##_to_vector(b)); }                           \
    KILN_INLINE T Q##_length(Q q) { return P##4_length(Q##_to_vector(q)); }                                            \
    KILN_INLINE Q Q##_normalize(Q q) { return Q##_from_vector(P##4_normalize(Q##_to_vector(q))); }                     \
    KILN_INLINE Q Q##_inverse(Q q) {                                                                                   \
        return Q##_from_vector(P##4_div_scalar(Q##_to_vector(Q##_conjugate(q)), Q##_dot(q, q)));                       \
    }                                                                                                                  \
    KILN_INLINE Q Q##_from_axis_angle(P##3 axis, T angle) {                                                            \
        P##3 v = P##3_mul_scalar(P##3_normalize(axis), MATH(sin)(angle * (T)0.5f));                                    \
        return MAKE##_quat(v.x, v.y, v.z, MATH(cos)(angle * (T)0.5f));                                                 \
    }                                                                                                                  \
    KILN_INLINE Q Q##_mul(Q a, Q b) {                                                                                  \
        return MAKE##_quat(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,                                              \
                           a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,                                              \
                           a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,                                              \
                           a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);                                             \
    }                                                                                                                  \
    KILN_INLINE P##3 Q##_rotate(Q q, P##3 v) {                                                                         \
        P##3 axis = MAKE##3(q.x, q.y, q.z), side = P##3_mul_scalar(P##3_cross(axis, v), 2);                            \
        return P##3_add(v, P##3_add(P##3_mul_scalar(side, q.w), P##3_cross(axis, side)));                              \
    }                                                                                                                  \
    /* The angle comes from two chords, which unlike acos keep their precision between close rotations. */             \
    KILN_INLINE Q Q##_slerp(Q a, Q b, T t) {                                                                           \
        P##4 u = Q##_to_vector(a), v = P##4_mul_scalar(Q##_to_vector(b), (T)(Q##_dot(a, b) < 0 ? -1 : 1));             \
        T angle = 2 * MATH(atan2)(P##4_distance(u, v), P##4_length(P##4_add(u, v)));                                   \
        P##4 sum = P##4_add(P##4_mul_scalar(u, MATH(sin)((1 - t) * angle)), P##4_mul_scalar(v, MATH(sin)(t * angle))); \
        return angle > 0 ? Q##_from_vector(P##4_div_scalar(sum, MATH(sin)(angle))) : a;                                \
    }                                                                                                                  \
    KILN_INLINE P##4x4 Q##_to_matrix(Q q) {                                                                            \
        T x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;                                                                       \
        return P##4x4_from_rows(MAKE##4(1 - y * q.y - z * q.z, x * q.y - z * q.w, x * q.z + y * q.w, 0),               \
                                MAKE##4(x * q.y + z * q.w, 1 - x * q.x - z * q.z, y * q.z - x * q.w, 0),               \
                                MAKE##4(x * q.z - y * q.w, y * q.z + x * q.w, 1 - x * q.x - y * q.y, 0),               \
                                MAKE##4(0, 0, 0, 1));                                                                  \
    }                                                                                                                  \
    /* Each candidate is the quaternion times one of its components; the choice avoids a small one. */                 \
    KILN_INLINE Q Q##_from_matrix(P##4x4 m) {                                                                          \
        T a = m.m[0][0], b = m.m[1][1], c = m.m[2][2];                                                                 \
        T xy = m.m[1][0] + m.m[0][1], xz = m.m[0][2] + m.m[2][0], yz = m.m[2][1] + m.m[1][2];                          \
        T xw = m.m[2][1] - m.m[1][2], yw = m.m[0][2] - m.m[2][0], zw = m.m[1][0] - m.m[0][1];                          \
        if (c < 0)                                                                                                     \
            return Q##_normalize(a > b ? MAKE##_quat(1 + a - b - c, xy, xz, xw)                                        \
                                       : MAKE##_quat(xy, 1 - a + b - c, yz, yw));                                      \
        return Q##_normalize(a + b < 0 ? MAKE##_quat(xz, yz, 1 - a - b + c, zw)                                        \
                                       : MAKE##_quat(xw, yw, zw, 1 + a + b + c));                                      \
    }

KILN_DEFINE_QUATERNION(kiln_float_quat, kiln_float, float, kiln_make_float, KILN_FLOAT_MATH)
KILN_DEFINE_QUATERNION(kiln_double_quat, kiln_double, double, kiln_make_double, KILN_DOUBLE_MATH)

/* clang-format on */

#endif
