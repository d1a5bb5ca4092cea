/* The type-generic names for vectors, matrices and quaternions. C++ has no _Generic, and uses the typed functions.
 *
 * An argument is evaluated once and spelled at most twice, so that nested calls stay small. */
#ifndef KILN_GENERIC_H
#define KILN_GENERIC_H

#include "transform.h"

#ifndef __cplusplus

/* clang-format off */

/* Lists of types: F(type, function suffix) for each. */
#define KILN_OF_3_SIZES(F, P, f) F(P##2, f), F(P##3, f), F(P##4, f)
#define KILN_OF_REAL_VECTORS(F, f) KILN_OF_3_SIZES(F, kiln_float, f), KILN_OF_3_SIZES(F, kiln_double, f)
#define KILN_OF_SIGNED_VECTORS(F, f) KILN_OF_REAL_VECTORS(F, f), KILN_OF_3_SIZES(F, kiln_int, f)
#define KILN_OF_VECTORS(F, f) KILN_OF_SIGNED_VECTORS(F, f), KILN_OF_3_SIZES(F, kiln_uint, f)
#define KILN_OF_BOTH(F, shape, f) F(kiln_float##shape, f), F(kiln_double##shape, f)
#define KILN_OF_ALL_FOUR(F, shape, f) KILN_OF_BOTH(F, shape, f), F(kiln_int##shape, f), F(kiln_uint##shape, f)
#define KILN_OF_TRANSFORMS(F, f) KILN_OF_BOTH(F, 3x3, f), KILN_OF_BOTH(F, 4x4, f)
#define KILN_OF_MATRICES(F, f) KILN_OF_BOTH(F, 2x2, f), KILN_OF_TRANSFORMS(F, f)
#define KILN_OF_QUATERNIONS(F, f) KILN_OF_BOTH(F, _quat, f)
#define KILN_OF_VECTORS_AND_QUATERNIONS(F, f) KILN_OF_VECTORS(F, f), KILN_OF_QUATERNIONS(F, f)
#define KILN_OF_REAL_VECTORS_AND_QUATERNIONS(F, f) KILN_OF_REAL_VECTORS(F, f), KILN_OF_QUATERNIONS(F, f)
#define KILN_OF_MATRICES_AND_QUATERNIONS(F, f) KILN_OF_MATRICES(F, f), KILN_OF_QUATERNIONS(F, f)

#define KILN_CASE(T, f) T: T##f
#define KILN_PICK(a, TYPES, f) (__extension__ _Generic((a), TYPES(KILN_CASE, f)))

/* Two operands select by a function type: the first one's type, and the second one's kind. A second operand of the
 * right kind and the wrong size then draws the compiler's ordinary message about an argument. */
struct kiln_a_scalar;
struct kiln_a_vector;
struct kiln_a_matrix;
struct kiln_a_quaternion;
#define KILN_IS(T, kind) T: (struct kind *)0
#define KILN_OPERANDS(a, b)                                                                                            \
    (void (*)(__typeof__(a), __typeof__(_Generic((b), KILN_OF_VECTORS(KILN_IS, kiln_a_vector),                         \
                                                 KILN_OF_MATRICES(KILN_IS, kiln_a_matrix),                             \
                                                 KILN_OF_QUATERNIONS(KILN_IS, kiln_a_quaternion),                      \
                                                 default: (struct kiln_a_scalar *)0))))0
#define KILN_BY_SCALAR(T, f) void (*)(T, struct kiln_a_scalar *): T##f
#define KILN_BY_VECTOR(T, f) void (*)(T, struct kiln_a_vector *): T##f
#define KILN_BY_MATRIX(T, f) void (*)(T, struct kiln_a_matrix *): T##f
#define KILN_BY_QUATERNION(T, f) void (*)(T, struct kiln_a_quaternion *): T##f
#define KILN_BY_COMPONENT(f) KILN_OF_VECTORS(KILN_BY_VECTOR, f), KILN_OF_VECTORS(KILN_BY_SCALAR, f##_scalar)

#define kiln_add(a, b)                                                                                                 \
    (__extension__ _Generic(KILN_OPERANDS(a, b), KILN_BY_COMPONENT(_add), KILN_OF_MATRICES(KILN_BY_MATRIX, _add)))(a, b)
#define kiln_sub(a, b)                                                                                                 \
    (__extension__ _Generic(KILN_OPERANDS(a, b), KILN_BY_COMPONENT(_sub), KILN_OF_MATRICES(KILN_BY_MATRIX, _sub)))(a, b)
#define kiln_mul(a, b)                                                                                                 \
    (__extension__ _Generic(KILN_OPERANDS(a, b), KILN_BY_COMPONENT(_mul),                                              \
                            KILN_OF_MATRICES(KILN_BY_MATRIX, _mul),                                                    \
                            KILN_OF_MATRICES(KILN_BY_VECTOR, _mul_vector),                                             \
                            KILN_OF_MATRICES(KILN_BY_SCALAR, _mul_scalar),                                             \
                            KILN_OF_REAL_VECTORS(KILN_BY_MATRIX, _mul_matrix),                                         \
                            KILN_OF_QUATERNIONS(KILN_BY_QUATERNION, _mul)))(a, b)
#define kiln_div(a, b)                                                                                                 \
    (__extension__ _Generic(KILN_OPERANDS(a, b), KILN_BY_COMPONENT(_div),                                              \
                            KILN_OF_MATRICES(KILN_BY_SCALAR, _div_scalar)))(a, b)
#define kiln_clamp(a, low, high)                                                                                       \
    (__extension__ _Generic(KILN_OPERANDS(a, low), KILN_BY_COMPONENT(_clamp)))(a, low, high)

#define kiln_neg(a) KILN_PICK(a, KILN_OF_VECTORS, _neg)(a)
#define kiln_min(a, b) KILN_PICK(a, KILN_OF_VECTORS, _min)(a, b)
#define kiln_max(a, b) KILN_PICK(a, KILN_OF_VECTORS, _max)(a, b)
#define kiln_equal(a, b) KILN_PICK(a, KILN_OF_VECTORS, _equal)(a, b)
#define kiln_abs(a) KILN_PICK(a, KILN_OF_SIGNED_VECTORS, _abs)(a)
#define kiln_floor(a) KILN_PICK(a, KILN_OF_REAL_VECTORS, _floor)(a)
#define kiln_ceil(a) KILN_PICK(a, KILN_OF_REAL_VECTORS, _ceil)(a)
#define kiln_round(a) KILN_PICK(a, KILN_OF_REAL_VECTORS, _round)(a)
#define kiln_fract(a) KILN_PICK(a, KILN_OF_REAL_VECTORS, _fract)(a)
#define kiln_sqrt(a) KILN_PICK(a, KILN_OF_REAL_VECTORS, _sqrt)(a)
#define kiln_lerp(a, b, t) KILN_PICK(a, KILN_OF_REAL_VECTORS, _lerp)(a, b, t)

#define kiln_dot(a, b) KILN_PICK(a, KILN_OF_VECTORS_AND_QUATERNIONS, _dot)(a, b)
#define kiln_length(a) KILN_PICK(a, KILN_OF_REAL_VECTORS_AND_QUATERNIONS, _length)(a)
#define kiln_normalize(a) KILN_PICK(a, KILN_OF_REAL_VECTORS_AND_QUATERNIONS, _normalize)(a)
#define kiln_distance(a, b) KILN_PICK(a, KILN_OF_REAL_VECTORS, _distance)(a, b)
#define kiln_reflect(a, normal) KILN_PICK(a, KILN_OF_REAL_VECTORS, _reflect)(a, normal)
#define kiln_refract(a, normal, eta) KILN_PICK(a, KILN_OF_REAL_VECTORS, _refract)(a, normal, eta)
#define kiln_cross(a, b) (__extension__ _Generic((a), KILN_OF_ALL_FOUR(KILN_CASE, 3, _cross)))(a, b)
#define kiln_extend(a, w) (__extension__ _Generic((a), KILN_OF_ALL_FOUR(KILN_CASE, 3, _extend)))(a, w)
#define kiln_xyz(a) (__extension__ _Generic((a), KILN_OF_ALL_FOUR(KILN_CASE, 4, _xyz)))(a)

#define kiln_row(m, i) KILN_PICK(m, KILN_OF_MATRICES, _row)(m, i)
#define kiln_column(m, i) KILN_PICK(m, KILN_OF_MATRICES, _column)(m, i)
#define kiln_transpose(m) KILN_PICK(m, KILN_OF_MATRICES, _transpose)(m)
#define kiln_determinant(m) KILN_PICK(m, KILN_OF_MATRICES, _determinant)(m)
#define kiln_inverse(m) KILN_PICK(m, KILN_OF_MATRICES_AND_QUATERNIONS, _inverse)(m)

#define kiln_conjugate(q) KILN_PICK(q, KILN_OF_QUATERNIONS, _conjugate)(q)
#define kiln_rotate(q, v) KILN_PICK(q, KILN_OF_QUATERNIONS, _rotate)(q, v)
#define kiln_slerp(a, b, t) KILN_PICK(a, KILN_OF_QUATERNIONS, _slerp)(a, b, t)
#define kiln_quat_to_matrix(q) KILN_PICK(q, KILN_OF_QUATERNIONS, _to_matrix)(q)
#define kiln_quat_from_matrix(m)                                                                                       \
    (__extension__ _Generic((m), kiln_float4x4: kiln_float_quat_from_matrix,                                           \
                            kiln_double4x4: kiln_double_quat_from_matrix))(m)
#define kiln_quat_from_axis_angle(axis, angle)                                                                         \
    (__extension__ _Generic((axis), kiln_float3: kiln_float_quat_from_axis_angle,                                      \
                            kiln_double3: kiln_double_quat_from_axis_angle))(axis, angle)

/* A transform's type follows from the vector that describes it. */
#define KILN_IN_PLANE(f) kiln_float2: kiln_float3x3##f, kiln_double2: kiln_double3x3##f
#define KILN_IN_SPACE(f) kiln_float3: kiln_float4x4##f, kiln_double3: kiln_double4x4##f

#define kiln_translation(v) (__extension__ _Generic((v), KILN_IN_PLANE(_translation), KILN_IN_SPACE(_translation)))(v)
#define kiln_scaling(v) (__extension__ _Generic((v), KILN_IN_PLANE(_scaling), KILN_IN_SPACE(_scaling)))(v)
#define kiln_rotation(axis, angle) (__extension__ _Generic((axis), KILN_IN_SPACE(_rotation)))(axis, angle)
#define kiln_look_at(eye, target, up) (__extension__ _Generic((eye), KILN_IN_SPACE(_look_at)))(eye, target, up)
#define kiln_transform_point(m, v) KILN_PICK(m, KILN_OF_TRANSFORMS, _transform_point)(m, v)
#define kiln_transform_direction(m, v) KILN_PICK(m, KILN_OF_TRANSFORMS, _transform_direction)(m, v)

/* clang-format on */

#endif

#endif
