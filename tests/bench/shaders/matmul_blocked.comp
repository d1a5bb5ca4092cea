#version 450
#extension GL_EXT_control_flow_attributes : require
// The product of square matrices whose side is a multiple of 64. A group makes 64 by 64 results from tiles in shared
// memory, and each thread keeps 4 by 4 of them in registers.
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { vec4 b[]; };
layout(binding = 2) restrict writeonly buffer C { vec4 c[]; };

shared vec4 left[16][16], right[16][16];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint row = 4 * gl_GlobalInvocationID.y, column = gl_GlobalInvocationID.x, quads = n / 4;
    mat4 sums = mat4(0.0);
    for (uint start = 0; start < n; start += 16) {
        uint at = row * n + start + x;
        left[y][x] = vec4(a[at], a[at + n], a[at + 2 * n], a[at + 3 * n]);
        right[y][x] = b[(start + y) * quads + column];
        barrier();
        [[unroll]] for (uint k = 0; k < 16; k++)
            sums += outerProduct(right[k][x], left[y][k]);
        barrier();
    }
    [[unroll]] for (uint r = 0; r < 4; r++)
        c[(row + r) * quads + column] = sums[r];
}
