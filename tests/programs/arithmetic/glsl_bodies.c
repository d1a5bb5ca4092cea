// Helpers whose GLSL bodies serve Vulkan, while their C bodies serve the CPU and the reference.
// parallel: shade 500
// glsl: smoothstep\(low, high, x\)
// glsl: bitfieldReverse\(bits\)
// glsl: v\.zxy
#include <kiln.h>
#include <stdio.h>

enum { N = 500 };

KILN_GLSL("return smoothstep(low, high, x);")
static float ease(float low, float high, float x) {
    float t = x < low ? 0 : x > high ? 1 : (x - low) / (high - low);
    return t * t * (3 - 2 * t);
}

KILN_GLSL("return bitfieldReverse(bits);")
static unsigned reversed(unsigned bits) {
    unsigned result = 0;
    for (int i = 0; i < 32; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

KILN_GLSL("vec3 turned = v.zxy;\n"
          "return turned * scale;")
static kiln_float3 cycled(kiln_float3 v, float scale) {
    return kiln_make_float3(v.z * scale, v.x * scale, v.y * scale);
}

KILN_COMPUTE static void shade(int n, kiln_float3 *colours, unsigned *codes) {
    for (int i = 0; i < n; i++) {
        colours[i] = cycled(colours[i], ease(100, 400, (float)i));
        codes[i] = reversed((unsigned)i * 40503U);
    }
}

int main(void) {
    static kiln_float3 colours[N];
    static unsigned codes[N];
    for (int i = 0; i < N; i++)
        colours[i] = kiln_make_float3((float)(i % 3), (float)(i % 5), (float)(i % 7));
    shade(N, colours, codes);
    for (int i = 0; i < N; i++)
        printf("%.6f %.6f %.6f %u\n", colours[i].x, colours[i].y, colours[i].z, codes[i]);
}
