/* Vectors of two to four floats, doubles, ints or unsigneds, and their typed functions: kiln_float3_add and so on.
 * The type-generic names are in generic.h.
 *
 * This header and those built on it are read by every user of kiln.h, in any dialect from C89 on and as C++. So they
 * include no system header. They hold no loop, which some drivers make a kernel pay for. */
#ifndef KILN_VECTOR_H
#define KILN_VECTOR_H

#include "marks.h"

#define KILN_INLINE static __inline__

/* clang-format off */

/* F(member, index, p) for each component, as a list and as a chain of one operator. */
#define KILN_EACH2(F, p) F(x, 0, p), F(y, 1, p)
#define KILN_EACH3(F, p) F(x, 0, p), F(y, 1, p), F(z, 2, p)
#define KILN_EACH4(F, p) F(x, 0, p), F(y, 1, p), F(z, 2, p), F(w, 3, p)
#define KILN_CHAIN2(op, link) a.x op b.x link a.y op b.y
#define KILN_CHAIN3(op, link) a.x op b.x link a.y op b.y link a.z op b.z
#define KILN_CHAIN4(op, link) a.x op b.x link a.y op b.y link a.z op b.z link a.w op b.w

#define KILN_PART_NAME(c, i, p) c
#define KILN_PART_PARAMETER(c, i, T) T c
#define KILN_PART_STORE(c, i, r) r.c = c
#define KILN_PART_SAME(c, i, s) s
#define KILN_PART_WITH_VECTOR(c, i, op) a.c op b.c
#define KILN_PART_WITH_SCALAR(c, i, op) a.c op s
#define KILN_PART_CALL(c, i, f) f(a.c)
#define KILN_PART_CHOOSE(c, i, op) b.c op a.c ? b.c : a.c

/* `precise` keeps the driver from reassociating. G is the GLSL type's name. */
#define KILN_GLSL_PRECISE(G, expression) KILN_GLSL("precise " G " r = " expression "; return r;")

#define KILN_DEFINE_OPERATOR(V, T, MAKE, EACH, name, op, glsl, glsl_scalar)                                            \
    glsl KILN_INLINE V V##name(V a, V b) { return MAKE(EACH(KILN_PART_WITH_VECTOR, op)); }                             \
    glsl_scalar KILN_INLINE V V##name##_scalar(V a, T s) { return MAKE(EACH(KILN_PART_WITH_SCALAR, op)); }

#define KILN_DEFINE_GLSL_OPERATOR(V, T, MAKE, EACH, G, name, op)                                                       \
    KILN_DEFINE_OPERATOR(V, T, MAKE, EACH, name, op, KILN_GLSL_PRECISE(G, "a " #op " b"),                              \
                         KILN_GLSL_PRECISE(G, "a " #op " s"))

/* What every vector has. GLSL's division, min and max differ from C's, so those keep their C bodies. */
#define KILN_DEFINE_VECTOR(V, T, MAKE, EACH, CHAIN, G, glsl_dot)                                                       \
    typedef struct V { T EACH(KILN_PART_NAME, 0); } V;                                                                 \
    KILN_INLINE V MAKE(EACH(KILN_PART_PARAMETER, T)) { V r; EACH(KILN_PART_STORE, r); return r; }                      \
    KILN_INLINE V V##_splat(T s) { return MAKE(EACH(KILN_PART_SAME, s)); }                                             \
    KILN_DEFINE_GLSL_OPERATOR(V, T, MAKE, EACH, G, _add, +)                                                            \
    KILN_DEFINE_GLSL_OPERATOR(V, T, MAKE, EACH, G, _sub, -)                                                            \
    KILN_DEFINE_GLSL_OPERATOR(V, T, MAKE, EACH, G, _mul, *)                                                            \
    KILN_DEFINE_OPERATOR(V, T, MAKE, EACH, _div, /, KILN_NO_GLSL, KILN_NO_GLSL)                                        \
    KILN_INLINE V V##_neg(V a) { return MAKE(EACH(KILN_PART_CALL, -)); }                                               \
    KILN_INLINE V V##_min(V a, V b) { return MAKE(EACH(KILN_PART_CHOOSE, <)); }                                        \
    KILN_INLINE V V##_max(V a, V b) { return MAKE(EACH(KILN_PART_CHOOSE, >)); }                                        \
    KILN_INLINE V V##_clamp(V a, V low, V high) { return V##_min(V##_max(a, low), high); }                             \
    KILN_INLINE V V##_clamp_scalar(V a, T low, T high) { return V##_clamp(a, V##_splat(low), V##_splat(high)); }       \
    KILN_INLINE int V##_equal(V a, V b) { return CHAIN(==, &&); }                                                      \
    glsl_dot KILN_INLINE T V##_dot(V a, V b) { return CHAIN(*, +); }

#define KILN_NO_GLSL

/* MATH(name) is the function of math.h for T. */
#define KILN_FLOAT_MATH(name) __builtin_##name##f
#define KILN_DOUBLE_MATH(name) __builtin_##name

#define KILN_DEFINE_REAL_VECTOR(V, T, MAKE, EACH, CHAIN, G, MATH)                                                      \
    KILN_DEFINE_VECTOR(V, T, MAKE, EACH, CHAIN, G, KILN_GLSL("return dot(a, b);"))                                     \
    KILN_INLINE V V##_abs(V a) { return MAKE(EACH(KILN_PART_CALL, MATH(fabs))); }                                      \
    KILN_INLINE V V##_floor(V a) { return MAKE(EACH(KILN_PART_CALL, MATH(floor))); }                                   \
    KILN_INLINE V V##_ceil(V a) { return MAKE(EACH(KILN_PART_CALL, MATH(ceil))); }                                     \
    KILN_INLINE V V##_round(V a) { return MAKE(EACH(KILN_PART_CALL, MATH(round))); }                                   \
    KILN_INLINE V V##_sqrt(V a) { return MAKE(EACH(KILN_PART_CALL, MATH(sqrt))); }                                     \
    KILN_INLINE V V##_fract(V a) { return V##_sub(a, V##_floor(a)); }                                                  \
    KILN_INLINE T V##_length(V a) { return MATH(sqrt)(V##_dot(a, a)); }                                                \
    KILN_INLINE T V##_distance(V a, V b) { return V##_length(V##_sub(a, b)); }                                         \
    KILN_INLINE V V##_normalize(V a) { return V##_div_scalar(a, V##_length(a)); }                                      \
    KILN_INLINE V V##_lerp(V a, V b, T t) { return V##_add(V##_mul_scalar(a, 1 - t), V##_mul_scalar(b, t)); }          \
    KILN_INLINE V V##_reflect(V a, V n) { return V##_sub(a, V##_mul_scalar(n, 2 * V##_dot(a, n))); }                   \
    KILN_INLINE V V##_refract(V a, V n, T eta) {                                                                       \
        T d = V##_dot(a, n), k = 1 - eta * eta * (1 - d * d);                                                          \
        return k < 0 ? V##_splat(0) : V##_sub(V##_mul_scalar(a, eta), V##_mul_scalar(n, eta * d + MATH(sqrt)(k)));     \
    }

#define KILN_DEFINE_INT_VECTOR(V, MAKE, EACH, CHAIN, G)                                                                \
    KILN_DEFINE_VECTOR(V, int, MAKE, EACH, CHAIN, G, KILN_NO_GLSL)                                                     \
    KILN_INLINE V V##_abs(V a) { return V##_max(a, V##_neg(a)); }

/* The cross product, and the ways between three components and four. */
#define KILN_DEFINE_SPATIAL(V3, V4, T, MAKE3, MAKE4)                                                                   \
    KILN_INLINE V3 V3##_cross(V3 a, V3 b) {                                                                            \
        return MAKE3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);                             \
    }                                                                                                                  \
    KILN_INLINE V4 V3##_extend(V3 a, T w) { return MAKE4(a.x, a.y, a.z, w); }                                          \
    KILN_INLINE V3 V4##_xyz(V4 a) { return MAKE3(a.x, a.y, a.z); }

KILN_DEFINE_REAL_VECTOR(kiln_float2, float, kiln_make_float2, KILN_EACH2, KILN_CHAIN2, "vec2", KILN_FLOAT_MATH)
KILN_DEFINE_REAL_VECTOR(kiln_float3, float, kiln_make_float3, KILN_EACH3, KILN_CHAIN3, "vec3", KILN_FLOAT_MATH)
KILN_DEFINE_REAL_VECTOR(kiln_float4, float, kiln_make_float4, KILN_EACH4, KILN_CHAIN4, "vec4", KILN_FLOAT_MATH)
KILN_DEFINE_REAL_VECTOR(kiln_double2, double, kiln_make_double2, KILN_EACH2, KILN_CHAIN2, "dvec2", KILN_DOUBLE_MATH)
KILN_DEFINE_REAL_VECTOR(kiln_double3, double, kiln_make_double3, KILN_EACH3, KILN_CHAIN3, "dvec3", KILN_DOUBLE_MATH)
KILN_DEFINE_REAL_VECTOR(kiln_double4, double, kiln_make_double4, KILN_EACH4, KILN_CHAIN4, "dvec4", KILN_DOUBLE_MATH)
KILN_DEFINE_INT_VECTOR(kiln_int2, kiln_make_int2, KILN_EACH2, KILN_CHAIN2, "ivec2")
KILN_DEFINE_INT_VECTOR(kiln_int3, kiln_make_int3, KILN_EACH3, KILN_CHAIN3, "ivec3")
KILN_DEFINE_INT_VECTOR(kiln_int4, kiln_make_int4, KILN_EACH4, KILN_CHAIN4, "ivec4")
KILN_DEFINE_VECTOR(kiln_uint2, unsigned, kiln_make_uint2, KILN_EACH2, KILN_CHAIN2, "uvec2", KILN_NO_GLSL)
KILN_DEFINE_VECTOR(kiln_uint3, unsigned, kiln_make_uint3, KILN_EACH3, KILN_CHAIN3, "uvec3", KILN_NO_GLSL)
KILN_DEFINE_VECTOR(kiln_uint4, unsigned, kiln_make_uint4, KILN_EACH4, KILN_CHAIN4, "uvec4", KILN_NO_GLSL)
KILN_DEFINE_SPATIAL(kiln_float3, kiln_float4, float, kiln_make_float3, kiln_make_float4)
KILN_DEFINE_SPATIAL(kiln_double3, kiln_double4, double, kiln_make_double3, kiln_make_double4)
KILN_DEFINE_SPATIAL(kiln_int3, kiln_int4, int, kiln_make_int3, kiln_make_int4)
KILN_DEFINE_SPATIAL(kiln_uint3, kiln_uint4, unsigned, kiln_make_uint3, kiln_make_uint4)

/* clang-format on */

#endif
