/* Vectors, matrices, quaternions and transforms, against plain formulas. */
#include "inputs.h"
#include "unit.h"

#include <kiln.h>
#include <math.h>

#define assert_vector(got, ...) assert_true(kiln_equal(got, ((__typeof__(got)){__VA_ARGS__})))
#define assert_near(got, ...) assert_true(kiln_distance(got, ((__typeof__(got)){__VA_ARGS__})) < 1e-5F)

static const double quarter_turn = 1.5707963267948966;

/* Runs on every vector type, with {6, 8, 12, 20} and {3, 9, 4, 2} cut to its size. */
#define CHECK_COMPONENTS(V, T)                                                                                         \
    do {                                                                                                               \
        typedef union {                                                                                                \
            T part[4];                                                                                                 \
            V whole;                                                                                                   \
        } view;                                                                                                        \
        const view a = {{6, 8, 12, 20}}, b = {{3, 9, 4, 2}};                                                           \
        const V u = a.whole, v = b.whole;                                                                              \
        view got[] = {{.whole = kiln_add(u, v)}, {.whole = kiln_sub(u, v)}, {.whole = kiln_mul(u, v)},                 \
                      {.whole = kiln_div(u, v)}, {.whole = kiln_add(u, 5)}, {.whole = kiln_sub(u, 5)},                 \
                      {.whole = kiln_mul(u, 5)}, {.whole = kiln_div(u, 5)}, {.whole = kiln_min(u, v)},                 \
                      {.whole = kiln_max(u, v)}, {.whole = kiln_neg(u)},    {.whole = kiln_clamp(u, 7, 10)}};          \
        T dot = 0;                                                                                                     \
        for (size_t i = 0; i < sizeof(V) / sizeof(T); i++) {                                                           \
            T x = a.part[i], y = b.part[i];                                                                            \
            T wanted[] = {x + y, x - y, x * y,         x / y,         x + 5, x - 5,                                    \
                          x * 5, x / 5, x < y ? x : y, x > y ? x : y, -x,    x < 7 ? 7 : x > 10 ? 10 : x};             \
            for (size_t k = 0; k < sizeof got / sizeof *got; k++)                                                      \
                assert_true(got[k].part[i] == wanted[k]);                                                              \
            dot += x * y;                                                                                              \
        }                                                                                                              \
        assert_true(kiln_dot(u, v) == dot && kiln_equal(u, u) && !kiln_equal(u, v));                                   \
    } while (0)

#define CHECK_ALL_SIZES(P, T)                                                                                          \
    CHECK_COMPONENTS(P##2, T);                                                                                         \
    CHECK_COMPONENTS(P##3, T);                                                                                         \
    CHECK_COMPONENTS(P##4, T);                                                                                         \
    assert_int_equal(sizeof(P##2) + sizeof(P##3) + sizeof(P##4), 9 * sizeof(T))

static void components_are_independent(void **state) {
    (void)state;
    CHECK_ALL_SIZES(kiln_float, float);
    CHECK_ALL_SIZES(kiln_double, double);
    CHECK_ALL_SIZES(kiln_int, int);
    CHECK_ALL_SIZES(kiln_uint, unsigned);
}

static void rounding_follows_math_h(void **state) {
    (void)state;
    kiln_float4 v = {-2.5F, 2.5F, -0.25F, 4};
    assert_vector(kiln_abs(v), 2.5F, 2.5F, 0.25F, 4);
    assert_vector(kiln_floor(v), -3, 2, -1, 4);
    assert_vector(kiln_ceil(v), -2, 3, 0, 4);
    assert_vector(kiln_round(v), -3, 3, 0, 4);
    assert_vector(kiln_fract(v), 0.5F, 0.5F, 0.75F, 0);
    assert_vector(kiln_sqrt(kiln_mul(v, v)), 2.5F, 2.5F, 0.25F, 4);
    assert_vector(kiln_clamp(v, kiln_float4_splat(-1), kiln_make_float4(0, 1, 2, 3)), -1, 1, -0.25F, 3);
    assert_vector(kiln_abs(kiln_make_int2(-3, 4)), 3, 4);
}

static void geometry_is_right_handed(void **state) {
    (void)state;
    kiln_double3 a = {2, 3, 6}, b = {1, -1, 2}, up = {0, 1, 0}, ray = {0.6, -0.8, 0};
    assert_vector(kiln_cross(a, b), 12, 2, -5);
    assert_true(kiln_length(a) == 7 && kiln_distance(kiln_add(a, b), b) == 7);
    assert_vector(kiln_normalize(a), 2.0 / 7, 3.0 / 7, 6.0 / 7);
    assert_vector(kiln_lerp(a, b, 0.25), 1.75, 2, 5);
    assert_vector(kiln_extend(kiln_xyz(kiln_make_uint4(1, 2, 3, 4)), 9), 1, 2, 3, 9);
    assert_near(kiln_reflect(ray, up), 0.6, 0.8, 0);
    assert_near(kiln_refract(ray, up, 0.5), 0.3, -sqrt(0.91), 0);
    assert_vector(kiln_refract(ray, up, 2), 0, 0, 0);
}

static void arguments_are_evaluated_once(void **state) {
    (void)state;
    kiln_int2 list[] = {{1, 2}, {3, 4}}, *left = list, *right = list + 1;
    kiln_int2 product = kiln_neg(kiln_mul(*left++, *right--));
    assert_vector(product, -3, -8);
    assert_true(left == list + 1 && right == list);
}

/* Small whole entries keep the products exact, and a heavy diagonal keeps the inverse tame. */
#define CHECK_MATRIX(M, V, T, N)                                                                                       \
    do {                                                                                                               \
        M a, b;                                                                                                        \
        union {                                                                                                        \
            T part[N];                                                                                                 \
            V whole;                                                                                                   \
        } v, column, row;                                                                                              \
        for (int k = 0; k < (N) * (N); k++) {                                                                          \
            a.m[k / (N)][k % (N)] = (T)(round(random_between(-3, 3)) + (k % ((N) + 1) ? 0 : 14));                      \
            b.m[k / (N)][k % (N)] = v.part[k % (N)] = (T)round(random_between(-3, 3));                                 \
        }                                                                                                              \
        column.whole = kiln_mul(a, v.whole), row.whole = kiln_mul(v.whole, a);                                         \
        M ab = kiln_mul(a, b), one = kiln_mul(kiln_inverse(a), a);                                                     \
        M mixed = kiln_div(kiln_sub(kiln_mul(a, 3), kiln_add(b, M##_identity())), 2);                                  \
        for (int k = 0; k < (N) * (N); k++) {                                                                          \
            int r = k / (N), c = k % (N);                                                                              \
            T entry = 0, in_column = 0, in_row = 0;                                                                    \
            for (int i = 0; i < (N); i++) {                                                                            \
                entry += a.m[r][i] * b.m[i][c];                                                                        \
                in_column += a.m[r][i] * v.part[i];                                                                    \
                in_row += v.part[i] * a.m[i][c];                                                                       \
            }                                                                                                          \
            assert_true(ab.m[r][c] == entry && column.part[r] == in_column && row.part[c] == in_row);                  \
            assert_true(kiln_transpose(a).m[r][c] == a.m[c][r]);                                                       \
            assert_true(2 * mixed.m[r][c] == 3 * a.m[r][c] - b.m[r][c] - (r == c));                                    \
            assert_true(fabs((double)one.m[r][c] - (r == c)) < 1e-6);                                                  \
        }                                                                                                              \
        assert_true(kiln_determinant(M##_diagonal(V##_splat(2))) == 1 << (N));                                         \
        assert_true(kiln_determinant(kiln_mul(b, b)) == kiln_determinant(b) * kiln_determinant(b));                    \
    } while (0)

static void matrices_multiply_as_in_mathematics(void **state) {
    (void)state;
    for (int trial = 0; trial < 50; trial++) {
        CHECK_MATRIX(kiln_float2x2, kiln_float2, float, 2);
        CHECK_MATRIX(kiln_float3x3, kiln_float3, float, 3);
        CHECK_MATRIX(kiln_float4x4, kiln_float4, float, 4);
        CHECK_MATRIX(kiln_double2x2, kiln_double2, double, 2);
        CHECK_MATRIX(kiln_double3x3, kiln_double3, double, 3);
        CHECK_MATRIX(kiln_double4x4, kiln_double4, double, 4);
    }
    kiln_float2x2 m = {{{1, 2}, {3, 4}}};
    assert_vector(kiln_row(m, 1), 3, 4);
    assert_vector(kiln_column(m, 1), 2, 4);
}

static void transforms_apply_from_the_right(void **state) {
    (void)state;
    kiln_float3 point = {1, 2, 3};
    kiln_float4x4 turn = kiln_rotation(kiln_make_float3(0, 0, 5), (float)quarter_turn);
    kiln_float4x4 chain = kiln_mul(kiln_translation(kiln_make_float3(10, 20, 30)), kiln_mul(turn, kiln_scaling(point)));
    assert_near(kiln_transform_point(chain, point), 6, 21, 39);
    assert_near(kiln_transform_direction(chain, point), -4, 1, 9);

    kiln_double2 flat = {1, 2};
    kiln_double3x3 plane = kiln_mul(kiln_translation(kiln_make_double2(10, 20)),
                                    kiln_mul(kiln_double3x3_rotation(quarter_turn), kiln_scaling(flat)));
    assert_near(kiln_transform_point(plane, flat), 6, 21);
    assert_near(kiln_transform_direction(plane, flat), -4, 1);
}

static void cameras_look_down_negative_z(void **state) {
    (void)state;
    kiln_double3 eye = {5, 1, 2}, target = {1, 1, 2}, up = {1, 3, 0};
    assert_near(kiln_transform_point(kiln_look_at(eye, target, up), kiln_make_double3(1, 3, 1)), 1, 2, -4);
    kiln_double4x4 lens = kiln_double4x4_perspective(quarter_turn, 2, 1, 9);
    assert_near(kiln_transform_point(lens, kiln_make_double3(2, 1, -1)), 1, 1, -1);
    assert_near(kiln_transform_point(lens, kiln_make_double3(-9, 9, -9)), -0.5, 1, 1);
    kiln_double4x4 box = kiln_double4x4_orthographic(1, 3, -2, 6, 1, 9);
    assert_near(kiln_transform_point(box, kiln_make_double3(1, -2, -1)), -1, -1, -1);
    assert_near(kiln_transform_point(box, kiln_make_double3(3, 6, -9)), 1, 1, 1);
}

static kiln_double3 random_vector(void) {
    kiln_double3 v = {0};
    v.x = random_between(-1, 1), v.y = random_between(-1, 1), v.z = random_between(-1, 1);
    return v;
}

static kiln_double3 rodrigues(kiln_double3 axis, double angle, kiln_double3 v) {
    kiln_double3 n = kiln_normalize(axis), along = kiln_mul(n, kiln_dot(n, v));
    return kiln_add(along, kiln_add(kiln_mul(kiln_sub(v, along), cos(angle)), kiln_mul(kiln_cross(n, v), sin(angle))));
}

static void quaternions_are_rotations(void **state) {
    (void)state;
    for (int trial = 0; trial < 200; trial++) {
        kiln_double3 axis = random_vector(), v = random_vector();
        double angle = random_between(-3.14, 3.14);
        kiln_double_quat q = kiln_quat_from_axis_angle(axis, angle), p = kiln_quat_from_axis_angle(v, 1);
        kiln_double3 turned = rodrigues(axis, angle, v);
        assert_true(kiln_distance(kiln_rotate(q, v), turned) < 1e-14);
        assert_true(kiln_distance(kiln_transform_point(kiln_quat_to_matrix(q), v), turned) < 1e-14);
        assert_true(kiln_distance(kiln_rotate(kiln_conjugate(q), turned), v) < 1e-14);
        assert_true(kiln_distance(kiln_rotate(kiln_mul(p, q), v), rodrigues(v, 1, turned)) < 1e-14);
        assert_true(fabs(fabs(kiln_dot(kiln_quat_from_matrix(kiln_quat_to_matrix(q)), q)) - 1) < 1e-14);
        kiln_double_quat start = {0, 0, 0, trial % 2 ? 1 : -1};
        assert_true(kiln_distance(kiln_rotate(kiln_slerp(start, q, 0.3), v), rodrigues(axis, 0.3 * angle, v)) < 1e-14);
    }
    kiln_float_quat q = {1, 2, 2, 4}, one = kiln_float_quat_identity();
    assert_true(kiln_length(q) == 5 && kiln_normalize(q).w == 0.8F);
    assert_near(kiln_float_quat_to_vector(kiln_mul(q, kiln_inverse(q))), 0, 0, 0, 1);
    assert_vector(kiln_float_quat_to_vector(kiln_slerp(one, one, 0.5F)), 0, 0, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(components_are_independent),
        cmocka_unit_test(rounding_follows_math_h),
        cmocka_unit_test(geometry_is_right_handed),
        cmocka_unit_test(arguments_are_evaluated_once),
        cmocka_unit_test(matrices_multiply_as_in_mathematics),
        cmocka_unit_test(transforms_apply_from_the_right),
        cmocka_unit_test(cameras_look_down_negative_z),
        cmocka_unit_test(quaternions_are_rotations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
