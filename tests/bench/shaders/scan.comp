#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_control_flow_attributes : require
// An inclusive scan, or a filter that keeps order, as reduce-then-scan: the total of each tile, a scan of those totals
// by one group, then each tile again from its offset. A single pass would need groups to wait for each other, which
// Vulkan does not promise to allow. n is a multiple of the tile, and there are at most a tile's worth of tiles.
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint PASS = 0;
layout(constant_id = 1) const bool IS_FILTER = false;
layout(push_constant) uniform Arguments { uint n, limit; };
layout(binding = 0) restrict readonly buffer X { uvec4 x[]; };
layout(binding = 1) writeonly buffer Kept { uint kept[]; };
layout(binding = 1) writeonly buffer Sums { uvec4 sums[]; };
layout(binding = 2) restrict buffer Tiles { uint tiles[]; };

const uint TILE_TOTALS = 0, OFFSETS = 1, WRITE = 2;
const uint VECTORS = 4, ITEMS = 4 * VECTORS;
shared uint subgroup_offsets[256];

// The sum of `value` over the group's earlier threads.
uint exclusive_sum(uint value) {
    uint inclusive = subgroupInclusiveAdd(value);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1)
        subgroup_offsets[gl_SubgroupID] = inclusive;
    barrier();
    if (gl_SubgroupID == 0) {
        uint carry = 0;
        for (uint first = 0; first < gl_NumSubgroups; first += gl_SubgroupSize) {
            uint s = first + gl_SubgroupInvocationID;
            uint total = s < gl_NumSubgroups ? subgroup_offsets[s] : 0;
            subgroup_offsets[s] = carry + subgroupExclusiveAdd(total);
            carry += subgroupAdd(total);
        }
    }
    barrier();
    return subgroup_offsets[gl_SubgroupID] + inclusive - value;
}

void scan_tile_totals() {
    uint begin = gl_LocalInvocationID.x * ITEMS, end = min(begin + ITEMS, n), total = 0;
    for (uint i = begin; i < end; i++)
        total += tiles[i];
    uint offset = exclusive_sum(total);
    for (uint i = begin; i < end; i++) {
        uint own = tiles[i];
        tiles[i] = offset;
        offset += own;
    }
}

void main() {
    if (PASS == OFFSETS) {
        scan_tile_totals();
        return;
    }
    uint first = gl_GlobalInvocationID.x * VECTORS, total = 0;
    uvec4 items[VECTORS];
    [[unroll]] for (uint v = 0; v < VECTORS; v++) {
        items[v] = x[first + v];
        uvec4 weights = IS_FILTER ? uvec4(lessThan(items[v], uvec4(limit))) : items[v];
        total += weights.x + weights.y + weights.z + weights.w;
    }
    uint offset = exclusive_sum(total);
    if (PASS == TILE_TOTALS) {
        if (gl_LocalInvocationID.x == 255)
            tiles[gl_WorkGroupID.x] = offset + total;
        return;
    }

    offset += tiles[gl_WorkGroupID.x];
    [[unroll]] for (uint v = 0; v < VECTORS; v++) {
        [[unroll]] for (uint c = 0; c < 4; c++) {
            if (!IS_FILTER)
                items[v][c] = offset += items[v][c];
            else if (items[v][c] < limit)
                kept[offset++] = items[v][c];
        }
        if (!IS_FILTER)
            sums[first + v] = items[v];
    }
}
