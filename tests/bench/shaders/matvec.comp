#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// A square matrix times a vector, with a group to a row so that the loads coalesce.
layout(local_size_x = 64) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer X { float x[]; };
layout(binding = 2) restrict writeonly buffer Y { float y[]; };
#include "group.glsl"

void main() {
    uint row = gl_WorkGroupID.x;
    float sum = 0.0;
    for (uint j = gl_LocalInvocationID.x; j < n; j += gl_WorkGroupSize.x)
        sum += a[row * n + j] * x[j];
    sum = group_sum(sum);
    if (gl_LocalInvocationID.x == 0)
        y[row] = sum;
}
