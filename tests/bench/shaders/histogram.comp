#version 450
// Each group counts a tile into shared memory, then adds its bins to the result. A first pass clears the result.
layout(local_size_x = 256) in;
layout(constant_id = 0) const bool IS_CLEARING = false;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer X { uint x[]; };
layout(binding = 1) restrict buffer Bins { uint bins[]; };

const uint TILE = 256 * 128;
shared uint own_bins[256];

void main() {
    uint thread = gl_LocalInvocationID.x;
    if (IS_CLEARING) {
        bins[thread] = 0;
        return;
    }
    own_bins[thread] = 0;
    barrier();
    uint begin = gl_WorkGroupID.x * TILE, end = min(begin + TILE, n);
    for (uint i = begin + thread; i < end; i += 256)
        atomicAdd(own_bins[x[i] % 256], 1);
    barrier();
    atomicAdd(bins[thread], own_bins[thread]);
}
