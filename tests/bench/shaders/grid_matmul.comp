#version 450
// tiled_matmul of workloads/grid.c.
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { float b[]; };
layout(binding = 2) restrict writeonly buffer C { float c[]; };

shared float left[16][16], right[16][16];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    float sum = 0.0;
    for (uint start = 0; start < n; start += 16) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0;
        right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0;
        barrier();
        for (uint k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x];
        barrier();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
