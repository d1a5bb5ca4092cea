#version 450
// A convolution of a square image whose side is a multiple of 16, through a tile with its halo in shared memory.
layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const int RADIUS = 1;
layout(push_constant) uniform Arguments { int n; };
layout(binding = 0) restrict readonly buffer Weights { float weights[]; };
layout(binding = 1) restrict readonly buffer Image { float image[]; };
layout(binding = 2) restrict writeonly buffer Result { float result[]; };

const int SIDE = 2 * RADIUS + 1, SPAN = 16 + 2 * RADIUS;
shared float tile[SPAN * SPAN];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 16 - RADIUS, own = ivec2(gl_LocalInvocationID.xy);
    for (int i = int(gl_LocalInvocationIndex); i < SPAN * SPAN; i += 256) {
        ivec2 at = corner + ivec2(i % SPAN, i / SPAN);
        tile[i] = uint(at.x) < uint(n) && uint(at.y) < uint(n) ? image[at.y * n + at.x] : 0.0;
    }
    barrier();
    float sum = 0.0;
    for (int dy = 0; dy < SIDE; dy++)
        for (int dx = 0; dx < SIDE; dx++)
            sum += weights[dy * SIDE + dx] * tile[(own.y + dy) * SPAN + own.x + dx];
    result[gl_GlobalInvocationID.y * n + gl_GlobalInvocationID.x] = sum;
}
