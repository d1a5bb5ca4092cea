#version 450
// One Jacobi sweep over a square whose side is a multiple of 16. The border is carried over.
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer Grid { float grid[]; };
layout(binding = 1) restrict writeonly buffer Next { float next[]; };

void main() {
    uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y, at = y * n + x;
    if (x - 1 < n - 2 && y - 1 < n - 2)
        next[at] = 0.25 * (grid[at - n] + grid[at + n] + grid[at - 1] + grid[at + 1]);
    else
        next[at] = grid[at];
}
