#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Sums floats in two passes: each group sums a tile with coalesced loads, then one group sums the tiles' totals.
layout(local_size_x = 256) in;
layout(constant_id = 0) const bool IS_LAST_PASS = false;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer X { float x[]; };
layout(binding = 1) restrict writeonly buffer Result { float result; };
layout(binding = 2) restrict buffer Tiles { float tiles[]; };

const uint TILE = 256 * 64;
shared float subgroup_sums[256];

void main() {
    uint begin = gl_WorkGroupID.x * TILE, end = IS_LAST_PASS ? n : min(begin + TILE, n);
    precise float sum = 0.0;
    for (uint i = begin + gl_LocalInvocationID.x; i < end; i += 256)
        sum += IS_LAST_PASS ? tiles[i] : x[i];

    sum = subgroupAdd(sum);
    if (subgroupElect())
        subgroup_sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_SubgroupID != 0)
        return;

    sum = 0.0;
    for (uint s = gl_SubgroupInvocationID; s < gl_NumSubgroups; s += gl_SubgroupSize)
        sum += subgroup_sums[s];
    sum = subgroupAdd(sum);
    if (!subgroupElect())
        return;
    if (IS_LAST_PASS)
        result = sum;
    else
        tiles[gl_WorkGroupID.x] = sum;
}
