// __int128, checked arithmetic, the compiler's vector types, SSE and cglm.
// parallel: run_checks 200
// parallel: transform 40
#include "parts/checks.h"

#include <cglm/cglm.h>
#include <emmintrin.h>

typedef unsigned __int128 Wide;

static Hash halves(Wide value) { return mix((Hash)(value >> 64), (Hash)value); }

static Hash wide_integers(unsigned x) {
    Wide a = (Wide)(x * 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
    __int128 b = -(__int128)x << 3 | 1;
    Hash hash = halves(a + (Wide)b);
    MIX(halves(a << x % 128)), MIX(halves((Wide)((__int128)a >> x % 128))), MIX(halves(a % (a >> x % 97 | 1)));
    MIX(halves((Wide)((__int128)a / b))), MIX(b < (__int128)a), MIX(halves((Wide)((double)a / 4)));
    MIX(halves((Wide)(b / 3)));
    switch (b) {
    case -7: MIX(1); break;
    default: MIX(2);
    }
    return mix(hash, halves(++a));
}

static Hash checked_arithmetic(unsigned x) {
    int sum;
    long product;
    unsigned char difference;
    Hash hash = __builtin_add_overflow((int)x, 2000000000, &sum);
    MIX(__builtin_mul_overflow((long)(int)x, -0x100000001L, &product)), MIX(__builtin_sub_overflow(x, 3, &difference));
    MIX(sum), MIX(product), MIX(difference);
    return hash;
}

typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(16)));

static Hash vectors(unsigned x) {
    Ints a = {(int)(x % 1000), 2, -3}, mask = a > 1;
    Floats f = __builtin_convertvector(a, Floats) * 0.5f + (Floats){1, 2, 3, 4};
    a[x % 4] += 7;
    a = (a & mask) - (~a >> 1);
    Bytes b = (Bytes)f + (Bytes)a;
    return mix(mix((Hash)a[x / 4 % 4], b[x % 16]), (Hash)__builtin_shufflevector(a, mask, 7, 0, 5, 2)[x % 4]);
}

static Hash sse(unsigned x) {
    float lanes[4];
    __m128 v = _mm_set_ps((float)(x % 100), -2, 9, 0.25f);
    v = _mm_max_ps(_mm_shuffle_ps(v, _mm_sqrt_ps(_mm_mul_ps(v, v)), _MM_SHUFFLE(3, 2, 0, 3)), _mm_set1_ps(1));
    _mm_storeu_ps(lanes, v);
    __m128i n = _mm_adds_epu8(_mm_cvttps_epi32(v), _mm_set1_epi32((int)x));
    return mix(mix((Hash)lanes[x % 4], (Hash)_mm_movemask_epi8(n)), (Hash)_mm_cvtsi128_si32(_mm_srli_si128(n, 3)));
}

#define CHECKS(X) X(wide_integers) X(checked_arithmetic) X(vectors) X(sse)
RUN_CHECKS(CHECKS)

KILN_COMPUTE static void transform(int n, mat4 camera, vec4 *points) {
    for (int i = 0; i < n; i++) {
        mat4 model = GLM_MAT4_IDENTITY_INIT, inverse;
        versor turn;
        glm_translate(model, (vec3){1, (float)i, 3});
        glm_quatv(turn, 0.1f * (float)i, (vec3){1, 2, 2});
        glm_quat_rotate(model, turn, model);
        glm_mat4_inv(model, inverse);
        glm_mat4_mul(camera, inverse, model);
        glm_mat4_mulv(model, points[i], points[i]);
        glm_vec4_normalize(points[i]);
    }
}

int main(void) {
    print_checks();
    mat4 camera;
    vec4 points[40];
    glm_lookat((vec3){1, 2, 3}, GLM_VEC3_ZERO, GLM_YUP, camera);
    for (int i = 0; i < 40; i++)
        glm_vec4_copy((vec4){(float)i, 1, -2, 1}, points[i]);
    transform(40, camera, points);
    for (int i = 0; i < 40; i += 7)
        printf("%f %f %f %f\n", points[i][0], points[i][1], points[i][2], points[i][3]);
}
