// Names that are free in C but taken in GLSL, used for types, members, functions, parameters and locals.
// parallel: filter 3001
#include <kiln.h>
#include <stdio.h>

enum { N = 3001 };
typedef struct {
    int in, out, inout;
} vec3;
typedef struct {
    vec3 uniform;
    int layout;
} buffer;

/* None of these means what GLSL's function of the same name does. */
static int mix(int flat, int smooth, int patch) { return flat * 3 - smooth + patch * 7; }
static int dot(vec3 this, vec3 class) { return this.in * class.out - this.inout; }
static int min(int highp, int lowp) { return highp - 2 * lowp; }
static int barrier(int discard) { return discard + 5; }

KILN_COMPUTE void filter(int length, const buffer *input, int *output, int sample, int shared) {
    for (int active = 0; active < length; active++) {
        vec3 texture = input[active].uniform;
        vec3 mat4 = {sample, shared, active};
        int uint = dot(texture, mat4), half = input[active].layout;
        int gl_GlobalInvocationID = active * 2, two__bars = texture.out;
        int common = mix(uint, half, gl_GlobalInvocationID), precise = min(two__bars, sample);
        /* Names that a careless renaming of sample would run into. */
        int sample_ = sample + 1, _sample = sample + 2, sample_1 = sample + 3;
        output[active] = barrier(common) + 11 * precise + sample * sample_ - _sample * sample_1;
    }
}

int main(void) {
    static buffer input[N];
    static int output[N];
    for (int i = 0; i < N; i++)
        input[i] = (buffer){{i % 17, i % 29 - 9, i % 5}, 100 - i};
    filter(N, input, output, 6, -4);
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + (unsigned)output[i];
    printf("%u %d %d\n", hash, output[0], output[N - 1]);
}
