#version 450
// The naive product of square matrices, one element to a thread.
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { float b[]; };
layout(binding = 2) restrict writeonly buffer C { float c[]; };

void main() {
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    if (row >= n || column >= n)
        return;
    precise float sum = 0.0;
    for (uint k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
