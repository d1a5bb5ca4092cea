/* Image sampling, against plain formulas. */
#include "inputs.h"
#include "unit.h"

#include <kiln.h>
#include <limits.h>
#include <math.h>

enum { W = 3, H = 2 };

static const float grey[W * H] = {1, 2, 4, 8, 16, 32};
static const kiln_edge edges[] = {KILN_EDGE_CLAMP, KILN_EDGE_WRAP, KILN_EDGE_MIRROR};

static void edges_continue_the_row(void **state) {
    (void)state;
    static const char *const rows[] = {"aaaaaaaabcccccccc", "cabcabcabcabcabca", "aabccbaabccbaabcc"};
    for (int e = 0; e < 3; e++)
        for (int i = -7; i < 10; i++)
            assert_int_equal("abc"[kiln_edge_index(i, 3, edges[e])], rows[e][i + 7]);
    assert_int_equal(kiln_edge_index(INT_MIN, 10, KILN_EDGE_WRAP), 2);
    assert_int_equal(kiln_edge_index(INT_MAX, INT_MAX, KILN_EDGE_MIRROR), INT_MAX - 1);
}

static void centres_give_the_pixel(void **state) {
    (void)state;
    for (int k = 0; k < W * H; k++) {
        int i = k % W, j = k / W;
        float x = (float)i + 0.5F, y = (float)j + 0.5F;
        assert_true(kiln_texel(grey, W, H, i, j, KILN_EDGE_WRAP) == grey[k]);
        assert_true(kiln_sample_bilinear(grey, W, H, x, y, KILN_EDGE_WRAP) == grey[k]);
        assert_true(kiln_sample_nearest(grey, W, H, x - 0.5F, y + 0.49F, KILN_EDGE_WRAP) == grey[k]);
    }
    assert_true(kiln_sample_nearest(grey, W, H, -0.25F, 0, KILN_EDGE_WRAP) == 4);
    float holed[] = {5, NAN};
    assert_true(kiln_sample_bilinear(holed, 2, 1, 0.5F, 0.5F, KILN_EDGE_CLAMP) == 5);
}

static void bilinear_weighs_by_a_tent(void **state) {
    (void)state;
    for (int trial = 0; trial < 600; trial++) {
        float x = (float)random_between(-8, 8), y = (float)random_between(-8, 8);
        kiln_edge edge = edges[trial % 3];
        double sum = 0;
        for (int j = -10; j < 10; j++)
            for (int i = -10; i < 10; i++)
                sum += fmax(0, 1 - fabs(i + 0.5 - x)) * fmax(0, 1 - fabs(j + 0.5 - y)) *
                       kiln_texel(grey, W, H, i, j, edge);
        assert_true(fabs(kiln_sample_bilinear(grey, W, H, x, y, edge) - sum) < 1e-4);
    }
}

static void channels_lie_side_by_side(void **state) {
    (void)state;
    unsigned char bytes[] = {0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 255};
    kiln_edge edge = KILN_EDGE_CLAMP;
    assert_true(kiln_equal(kiln_texel3(bytes, 2, 2, 1, 1, edge), kiln_make_float3(90, 100, 255)));
    assert_true(kiln_equal(kiln_texel4(bytes, 3, 1, 1, 0, edge), kiln_make_float4(40, 50, 60, 70)));
    assert_true(kiln_equal(kiln_sample_nearest3(bytes, 2, 2, 0.2F, 1.7F, edge), kiln_make_float3(60, 70, 80)));
    assert_true(kiln_equal(kiln_sample_nearest4(bytes, 1, 3, 0, 9, edge), kiln_make_float4(80, 90, 100, 255)));
    assert_true(kiln_equal(kiln_sample_bilinear3(bytes, 2, 2, 1, 1, edge), kiln_make_float3(45, 55, 101.25F)));
    assert_true(kiln_equal(kiln_sample_bilinear4(bytes, 3, 1, 1, 0, edge), kiln_make_float4(20, 30, 40, 50)));
    assert_true(kiln_texel_channel(bytes, 3, 2, 2, 1, 1, 1, edge) == 90);
    assert_true(kiln_sample_nearest_channel(bytes, 3, 2, 2, 1, 2, 0, edge) == 50);
    assert_true(kiln_sample_bilinear_channel(bytes, 3, 2, 2, 0, 2, 1, edge) == 60);
}

static void wild_coordinates_stay_inside(void **state) {
    (void)state;
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e9F, -3e9F, 1e30F};
    for (int e = 0; e < 3; e++)
        for (size_t k = 0; k < sizeof wild / sizeof *wild; k++) {
            float smooth = kiln_sample_bilinear(grey, W, H, wild[k], wild[k], edges[e]);
            float sharp = kiln_sample_nearest(grey, W, H, wild[k], wild[k], edges[e]);
            assert_true(smooth >= 1 && smooth <= 32 && sharp >= 1 && sharp <= 32);
        }
    assert_true(kiln_sample_bilinear(grey, W, H, INFINITY, INFINITY, KILN_EDGE_CLAMP) == 32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_continue_the_row),       cmocka_unit_test(centres_give_the_pixel),
        cmocka_unit_test(bilinear_weighs_by_a_tent),    cmocka_unit_test(channels_lie_side_by_side),
        cmocka_unit_test(wild_coordinates_stay_inside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
