#version 450
// shared_dot of workloads/grid.c.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer A { float a[]; };
layout(binding = 1) restrict readonly buffer B { float b[]; };
layout(binding = 2) restrict writeonly buffer Partial { float partial[]; };

shared float cache[256];

void main() {
    uint t = gl_LocalInvocationID.x;
    float sum = 0.0;
    for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_WorkGroupSize.x * gl_NumWorkGroups.x)
        sum += a[i] * b[i];
    cache[t] = sum;
    barrier();
    for (uint apart = gl_WorkGroupSize.x / 2; apart > 0; apart /= 2) {
        if (t < apart)
            cache[t] += cache[t + apart];
        barrier();
    }
    if (t == 0)
        partial[gl_WorkGroupID.x] = cache[0];
}
