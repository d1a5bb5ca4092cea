#version 450
// One radix-2 stage in Stockham's form, one butterfly to a thread. The stride is a power of two.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint butterflies, stride; };
layout(binding = 0) restrict readonly buffer Twiddles { vec2 twiddles[]; };
layout(binding = 1) restrict readonly buffer From { vec2 from[]; };
layout(binding = 2) restrict writeonly buffer To { vec2 to[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= butterflies)
        return;
    vec2 a = from[i], b = from[i + butterflies], w = twiddles[i >> findLSB(stride)];
    precise vec2 sum = a + b, d = a - b;
    precise vec2 turned = vec2(d.x * w.x - d.y * w.y, d.x * w.y + d.y * w.x);
    uint at = 2 * i - (i & (stride - 1));
    to[at] = sum;
    to[at + stride] = turned;
}
