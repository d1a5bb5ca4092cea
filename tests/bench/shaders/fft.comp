#version 450
// A stage of the whole FFT. Unlike fft_stage.comp, it takes its factors from one table for all stages.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint butterflies, stride; };
layout(binding = 0) restrict readonly buffer Twiddles { vec2 twiddles[]; };
layout(binding = 1) restrict readonly buffer From { vec2 from[]; };
layout(binding = 2) restrict writeonly buffer To { vec2 to[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= butterflies)
        return;
    vec2 a = from[i], b = from[i + butterflies], w = twiddles[i & ~(stride - 1)];
    vec2 sum = a + b, d = a - b;
    vec2 turned = vec2(d.x * w.x - d.y * w.y, d.x * w.y + d.y * w.x);
    uint at = 2 * i - (i & (stride - 1));
    to[at] = sum;
    to[at + stride] = turned;
}
