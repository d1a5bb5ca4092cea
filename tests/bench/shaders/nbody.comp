#version 450
// The pull of all bodies on each, through tiles in shared memory. Their number is a multiple of 256.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) restrict writeonly buffer Accelerations { float accelerations[]; };

shared vec4 tile[256];

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec3 own = bodies[i].xyz, sum = vec3(0.0);
    for (uint start = 0; start < n; start += 256) {
        tile[gl_LocalInvocationID.x] = bodies[start + gl_LocalInvocationID.x];
        barrier();
        for (uint j = 0; j < 256; j++) {
            vec4 other = tile[j];
            vec3 d = other.xyz - own;
            float inverse = inversesqrt(dot(d, d) + 0.01);
            sum += d * (other.w * inverse * inverse * inverse);
        }
        barrier();
    }
    accelerations[3 * i] = sum.x;
    accelerations[3 * i + 1] = sum.y;
    accelerations[3 * i + 2] = sum.z;
}
