/* The type-generic names for vectors, matrices and quaternions. C++ has no _Generic, and uses the typed functions.
 *
 * An argument is evaluated once and spelled at most twice, so that nested calls stay small. The last
 * one is variadic, so that it may be a compound literal without parentheses. */
#ifndef KILN_GENERIC_H
#define KILN_GENERIC_H

#include "transform.h"

#ifndef __cplusplus

/* C89 has no variadic macros, but gcc and clang take them. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvariadic-macros"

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

#define kiln_add(a, ...)                                                                                               \
    (__extension__ _Generic(KILN_OPERANDS(a, (__VA_ARGS__)), KILN_BY_COMPONENT(_add),                                  \
                            KILN_OF_MATRICES(KILN_BY_MATRIX, _add)))(a, __VA_ARGS__)
#define kiln_sub(a, ...)                                                                                               \
    (__extension__ _Generic(KILN_OPERANDS(a, (__VA_ARGS__)), KILN_BY_COMPONENT(_sub),                                  \
                            KILN_OF_MATRICES(KILN_BY_MATRIX, _sub)))(a, __VA_ARGS__)
#define kiln_mul(a, ...)                                                                                               \
    (__extension__ _Generic(KILN_OPERANDS(a, (__VA_ARGS__)), KILN_BY_COMPONENT(_mul),                                  \
                            KILN_OF_MATRICES(KILN_BY_MATRIX, _mul),                                                    \
                            KILN_OF_MATRICES(KILN_BY_VECTOR, _mul_vector),                                             \
                            KILN_OF_MATRICES(KILN_BY_SCALAR, _mul_scalar),                                             \
                            KILN_OF_REAL_VECTORS(KILN_BY_MATRIX, _mul_matrix),                                         \
                            KILN_OF_QUATERNIONS(KILN_BY_QUATERNION, _mul)))(a, __VA_ARGS__)
#define kiln_div(a, ...)                                                                                               \
    (__extension__ _Generic(KILN_OPERANDS(a, (__VA_ARGS__)), KILN_BY_COMPONENT(_div),                                  \
                            KILN_OF_MATRICES(KILN_BY_SCALAR, _div_scalar)))(a, __VA_ARGS__)
#define kiln_clamp(a, low, ...)                                                                                        \
    (__extension__ _Generic(KILN_OPERANDS(a, low), KILN_BY_COMPONENT(_clamp)))(a, low, __VA_ARGS__)

#define kiln_neg(...) KILN_PICK((__VA_ARGS__), KILN_OF_VECTORS, _neg)(__VA_ARGS__)
#define kiln_min(a, ...) KILN_PICK(a, KILN_OF_VECTORS, _min)(a, __VA_ARGS__)
#define kiln_max(a, ...) KILN_PICK(a, KILN_OF_VECTORS, _max)(a, __VA_ARGS__)
#define kiln_equal(a, ...) KILN_PICK(a, KILN_OF_VECTORS, _equal)(a, __VA_ARGS__)
#define kiln_abs(...) KILN_PICK((__VA_ARGS__), KILN_OF_SIGNED_VECTORS, _abs)(__VA_ARGS__)
#define kiln_floor(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS, _floor)(__VA_ARGS__)
#define kiln_ceil(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS, _ceil)(__VA_ARGS__)
#define kiln_round(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS, _round)(__VA_ARGS__)
#define kiln_fract(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS, _fract)(__VA_ARGS__)
#define kiln_sqrt(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS, _sqrt)(__VA_ARGS__)
#define kiln_lerp(a, b, ...) KILN_PICK(a, KILN_OF_REAL_VECTORS, _lerp)(a, b, __VA_ARGS__)

#define kiln_dot(a, ...) KILN_PICK(a, KILN_OF_VECTORS_AND_QUATERNIONS, _dot)(a, __VA_ARGS__)
#define kiln_length(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS_AND_QUATERNIONS, _length)(__VA_ARGS__)
#define kiln_normalize(...) KILN_PICK((__VA_ARGS__), KILN_OF_REAL_VECTORS_AND_QUATERNIONS, _normalize)(__VA_ARGS__)
#define kiln_distance(a, ...) KILN_PICK(a, KILN_OF_REAL_VECTORS, _distance)(a, __VA_ARGS__)
#define kiln_reflect(a, ...) KILN_PICK(a, KILN_OF_REAL_VECTORS, _reflect)(a, __VA_ARGS__)
#define kiln_refract(a, normal, ...) KILN_PICK(a, KILN_OF_REAL_VECTORS, _refract)(a, normal, __VA_ARGS__)
#define kiln_cross(a, ...) (__extension__ _Generic((a), KILN_OF_ALL_FOUR(KILN_CASE, 3, _cross)))(a, __VA_ARGS__)
#define kiln_extend(a, ...) (__extension__ _Generic((a), KILN_OF_ALL_FOUR(KILN_CASE, 3, _extend)))(a, __VA_ARGS__)
#define kiln_xyz(...) (__extension__ _Generic((__VA_ARGS__), KILN_OF_ALL_FOUR(KILN_CASE, 4, _xyz)))(__VA_ARGS__)

#define kiln_row(m, ...) KILN_PICK(m, KILN_OF_MATRICES, _row)(m, __VA_ARGS__)
#define kiln_column(m, ...) KILN_PICK(m, KILN_OF_MATRICES, _column)(m, __VA_ARGS__)
#define kiln_transpose(...) KILN_PICK((__VA_ARGS__), KILN_OF_MATRICES, _transpose)(__VA_ARGS__)
#define kiln_determinant(...) KILN_PICK((__VA_ARGS__), KILN_OF_MATRICES, _determinant)(__VA_ARGS__)
#define kiln_inverse(...) KILN_PICK((__VA_ARGS__), KILN_OF_MATRICES_AND_QUATERNIONS, _inverse)(__VA_ARGS__)

#define kiln_conjugate(...) KILN_PICK((__VA_ARGS__), KILN_OF_QUATERNIONS, _conjugate)(__VA_ARGS__)
#define kiln_rotate(q, ...) KILN_PICK(q, KILN_OF_QUATERNIONS, _rotate)(q, __VA_ARGS__)
#define kiln_slerp(a, b, ...) KILN_PICK(a, KILN_OF_QUATERNIONS, _slerp)(a, b, __VA_ARGS__)
#define kiln_quat_to_matrix(...) KILN_PICK((__VA_ARGS__), KILN_OF_QUATERNIONS, _to_matrix)(__VA_ARGS__)
#define kiln_quat_from_matrix(...)                                                                                     \
    (__extension__ _Generic((__VA_ARGS__), kiln_float4x4: kiln_float_quat_from_matrix,                                 \
                            kiln_double4x4: kiln_double_quat_from_matrix))(__VA_ARGS__)
#define kiln_quat_from_axis_angle(axis, ...)                                                                           \
    (__extension__ _Generic((axis), kiln_float3: kiln_float_quat_from_axis_angle,                                      \
                            kiln_double3: kiln_double_quat_from_axis_angle))(axis, __VA_ARGS__)

/* A transform's type follows from the vector that describes it. */
#define KILN_IN_PLANE(f) kiln_float2: kiln_float3x3##f, kiln_double2: kiln_double3x3##f
#define KILN_IN_SPACE(f) kiln_float3: kiln_float4x4##f, kiln_double3: kiln_double4x4##f

#define kiln_translation(...)                                                                                          \
    (__extension__ _Generic((__VA_ARGS__), KILN_IN_PLANE(_translation), KILN_IN_SPACE(_translation)))(__VA_ARGS__)
#define kiln_scaling(...)                                                                                              \
    (__extension__ _Generic((__VA_ARGS__), KILN_IN_PLANE(_scaling), KILN_IN_SPACE(_scaling)))(__VA_ARGS__)
#define kiln_rotation(axis, ...) (__extension__ _Generic((axis), KILN_IN_SPACE(_rotation)))(axis, __VA_ARGS__)
#define kiln_look_at(eye, target, ...)                                                                                 \
    (__extension__ _Generic((eye), KILN_IN_SPACE(_look_at)))(eye, target, __VA_ARGS__)
#define kiln_transform_point(m, ...) KILN_PICK(m, KILN_OF_TRANSFORMS, _transform_point)(m, __VA_ARGS__)
#define kiln_transform_direction(m, ...) KILN_PICK(m, KILN_OF_TRANSFORMS, _transform_direction)(m, __VA_ARGS__)

/* clang-format on */

#pragma GCC diagnostic pop

#endif

#endif
