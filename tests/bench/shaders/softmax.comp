#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// The softmax of each row of a square, with a group to a row. It evaluates exp twice rather than store twice.
layout(local_size_x = 64) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer X { float x[]; };
layout(binding = 1) restrict writeonly buffer Y { float y[]; };
#include "group.glsl"

void main() {
    uint begin = gl_WorkGroupID.x * n, end = begin + n, first = begin + gl_LocalInvocationID.x;
    float largest = x[begin];
    for (uint i = first; i < end; i += gl_WorkGroupSize.x)
        largest = max(largest, x[i]);
    largest = group_max(largest);
    float sum = 0.0;
    for (uint i = first; i < end; i += gl_WorkGroupSize.x)
        sum += exp(x[i] - largest);
    float scale = 1.0 / group_sum(sum);
    for (uint i = first; i < end; i += gl_WorkGroupSize.x)
        y[i] = exp(x[i] - largest) * scale;
}
