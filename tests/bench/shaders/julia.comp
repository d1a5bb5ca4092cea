#version 450
// Escape times of a Julia set, in square groups so that a subgroup's pixels lie close together.
layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Arguments { uint n, limit; };
layout(binding = 0) restrict writeonly buffer Counts { uint counts[]; };

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= n || pixel.y >= n)
        return;
    vec2 z = vec2(3.0, 2.0) * vec2(pixel) / float(n) - vec2(1.5, 1.0);
    uint count = 0;
    for (; count < limit && dot(z, z) <= 4.0; count++)
        z = vec2(z.x * z.x - z.y * z.y - 0.8, 2.0 * z.x * z.y + 0.156);
    counts[pixel.y * n + pixel.x] = count;
}
