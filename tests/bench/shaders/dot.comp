#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// The first pass of a dot product: each group sums a tile. sum.comp then sums the tiles.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { float b[]; };
layout(binding = 3) restrict writeonly buffer Tiles { float tiles[]; };
#include "group.glsl"

const uint TILE = 256 * 64;

void main() {
    uint begin = gl_WorkGroupID.x * TILE, end = min(begin + TILE, n);
    float sum = 0.0;
    for (uint i = begin + gl_LocalInvocationID.x; i < end; i += 256)
        sum += a[i] * b[i];
    sum = group_sum(sum);
    if (gl_LocalInvocationID.x == 0)
        tiles[gl_WorkGroupID.x] = sum;
}
