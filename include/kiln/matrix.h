/* Square matrices of floats and doubles, stored as m[row][column], and their typed functions.
 *
 * GLSL reads the same memory as columns and so sees the transpose. Its products therefore have swapped operands. */
#ifndef KILN_MATRIX_H
#define KILN_MATRIX_H

#include "vector.h"

/* clang-format off */

/* F(member, index, M, V) for each row. */
#define KILN_ROWS2(F, M, V) F(x, 0, M, V), F(y, 1, M, V)
#define KILN_ROWS3(F, M, V) F(x, 0, M, V), F(y, 1, M, V), F(z, 2, M, V)
#define KILN_ROWS4(F, M, V) F(x, 0, M, V), F(y, 1, M, V), F(z, 2, M, V), F(w, 3, M, V)

#define KILN_PART_IN_ROW(c, k, i) m.m[i][k]
#define KILN_PART_IN_COLUMN(c, k, i) m.m[k][i]
#define KILN_PART_ONLY_AT(c, k, i) i == k ? s : 0

#define KILN_ROW_PARAMETER(c, i, M, V) V c
#define KILN_ROW_STORE2(c, i, M, V) r.m[i][0] = c.x, r.m[i][1] = c.y
#define KILN_ROW_STORE3(c, i, M, V) KILN_ROW_STORE2(c, i, M, V), r.m[i][2] = c.z
#define KILN_ROW_STORE4(c, i, M, V) KILN_ROW_STORE3(c, i, M, V), r.m[i][3] = c.w
#define KILN_ROW_OF_DIAGONAL(c, i, M, V) V##_along(i, v.c)
#define KILN_ROW_OF_TRANSPOSE(c, i, M, V) M##_column(m, i)
#define KILN_ROW_TIMES_VECTOR(c, i, M, V) V##_dot(M##_row(m, i), v)
#define KILN_ROW_VECTOR_TIMES_COLUMN(c, i, M, V) V##_dot(v, M##_column(m, i))
#define KILN_ROW_TIMES_MATRIX(c, i, M, V) V##_mul_matrix(M##_row(a, i), b)
#define KILN_ROW_WITH_ROW(c, i, M, f) f(M##_row(a, i), M##_row(b, i))
#define KILN_ROW_WITH_SCALAR(c, i, M, f) f(M##_row(a, i), s)

#define KILN_DEFINE_MATRIX(M, V, T, MAKE, N)                                                                           \
    typedef struct M { T m[N][N]; } M;                                                                                 \
    KILN_INLINE M M##_from_rows(KILN_ROWS##N(KILN_ROW_PARAMETER, M, V)) {                                              \
        M r;                                                                                                           \
        KILN_ROWS##N(KILN_ROW_STORE##N, M, V);                                                                         \
        return r;                                                                                                      \
    }                                                                                                                  \
    KILN_INLINE V M##_row(M m, int i) { return MAKE(KILN_EACH##N(KILN_PART_IN_ROW, i)); }                              \
    KILN_INLINE V M##_column(M m, int i) { return MAKE(KILN_EACH##N(KILN_PART_IN_COLUMN, i)); }                        \
    KILN_INLINE V V##_along(int i, T s) { return MAKE(KILN_EACH##N(KILN_PART_ONLY_AT, i)); }                           \
    KILN_INLINE M M##_diagonal(V v) { return M##_from_rows(KILN_ROWS##N(KILN_ROW_OF_DIAGONAL, M, V)); }                \
    KILN_INLINE M M##_identity(void) { return M##_diagonal(V##_splat(1)); }                                            \
    KILN_GLSL("return transpose(m);")                                                                                  \
    KILN_INLINE M M##_transpose(M m) { return M##_from_rows(KILN_ROWS##N(KILN_ROW_OF_TRANSPOSE, M, V)); }              \
    KILN_GLSL("return v * m;")                                                                                         \
    KILN_INLINE V M##_mul_vector(M m, V v) { return MAKE(KILN_ROWS##N(KILN_ROW_TIMES_VECTOR, M, V)); }                 \
    KILN_GLSL("return m * v;")                                                                                         \
    KILN_INLINE V V##_mul_matrix(V v, M m) { return MAKE(KILN_ROWS##N(KILN_ROW_VECTOR_TIMES_COLUMN, M, V)); }          \
    KILN_GLSL("return b * a;")                                                                                         \
    KILN_INLINE M M##_mul(M a, M b) { return M##_from_rows(KILN_ROWS##N(KILN_ROW_TIMES_MATRIX, M, V)); }               \
    KILN_INLINE M M##_add(M a, M b) { return M##_from_rows(KILN_ROWS##N(KILN_ROW_WITH_ROW, M, V##_add)); }             \
    KILN_INLINE M M##_sub(M a, M b) { return M##_from_rows(KILN_ROWS##N(KILN_ROW_WITH_ROW, M, V##_sub)); }             \
    KILN_INLINE M M##_mul_scalar(M a, T s) {                                                                           \
        return M##_from_rows(KILN_ROWS##N(KILN_ROW_WITH_SCALAR, M, V##_mul_scalar));                                   \
    }                                                                                                                  \
    KILN_INLINE M M##_div_scalar(M a, T s) {                                                                           \
        return M##_from_rows(KILN_ROWS##N(KILN_ROW_WITH_SCALAR, M, V##_div_scalar));                                   \
    }

/* The inverse is the transposed matrix of cofactors over the determinant. */
#define KILN_DEFINE_INVERSE(M, V, T)                                                                                   \
    KILN_INLINE T M##_determinant(M m) { return V##_dot(M##_row(m, 0), M##_row(M##_cofactors(m), 0)); }                \
    KILN_INLINE M M##_inverse(M m) { return M##_mul_scalar(M##_transpose(M##_cofactors(m)), 1 / M##_determinant(m)); }

/* P is kiln_float or kiln_double. */
#define KILN_DEFINE_MATRICES(P, T, MAKE)                                                                               \
    KILN_DEFINE_MATRIX(P##2x2, P##2, T, MAKE##2, 2)                                                                    \
    KILN_DEFINE_MATRIX(P##3x3, P##3, T, MAKE##3, 3)                                                                    \
    KILN_DEFINE_MATRIX(P##4x4, P##4, T, MAKE##4, 4)                                                                    \
    KILN_INLINE P##2x2 P##2x2_cofactors(P##2x2 m) {                                                                    \
        return P##2x2_from_rows(MAKE##2(m.m[1][1], -m.m[1][0]), MAKE##2(-m.m[0][1], m.m[0][0]));                       \
    }                                                                                                                  \
    KILN_INLINE P##3x3 P##3x3_cofactors(P##3x3 m) {                                                                    \
        P##3 a = P##3x3_row(m, 0), b = P##3x3_row(m, 1), c = P##3x3_row(m, 2);                                         \
        return P##3x3_from_rows(P##3_cross(b, c), P##3_cross(c, a), P##3_cross(a, b));                                 \
    }                                                                                                                  \
    /* The vector whose dot product with any v is the determinant of the rows v, a, b, c. */                           \
    KILN_INLINE P##4 P##4_cross(P##4 a, P##4 b, P##4 c) {                                                              \
        T xy = b.x * c.y - b.y * c.x, xz = b.x * c.z - b.z * c.x, xw = b.x * c.w - b.w * c.x;                          \
        T yz = b.y * c.z - b.z * c.y, yw = b.y * c.w - b.w * c.y, zw = b.z * c.w - b.w * c.z;                          \
        return MAKE##4(a.y * zw - a.z * yw + a.w * yz, a.z * xw - a.x * zw - a.w * xz,                                 \
                       a.x * yw - a.y * xw + a.w * xy, a.y * xz - a.x * yz - a.z * xy);                                \
    }                                                                                                                  \
    KILN_INLINE P##4x4 P##4x4_cofactors(P##4x4 m) {                                                                    \
        P##4 a = P##4x4_row(m, 0), b = P##4x4_row(m, 1), c = P##4x4_row(m, 2), d = P##4x4_row(m, 3);                   \
        return P##4x4_from_rows(P##4_cross(b, c, d), P##4_neg(P##4_cross(a, c, d)),                                    \
                                P##4_cross(d, a, b), P##4_neg(P##4_cross(c, a, b)));                                   \
    }                                                                                                                  \
    KILN_DEFINE_INVERSE(P##2x2, P##2, T)                                                                               \
    KILN_DEFINE_INVERSE(P##3x3, P##3, T)                                                                               \
    KILN_DEFINE_INVERSE(P##4x4, P##4, T)

KILN_DEFINE_MATRICES(kiln_float, float, kiln_make_float)
KILN_DEFINE_MATRICES(kiln_double, double, kiln_make_double)

/* clang-format on */

#endif
