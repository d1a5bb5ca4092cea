#version 450
// The transcendental map, with the built-in functions.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer X { float x[]; };
layout(binding = 1) restrict writeonly buffer Y { float y[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    float value = x[i];
    y[i] = sin(value) * exp(-value) + log(value);
}
