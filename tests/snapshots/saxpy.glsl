#version 450
// "saxpy", from "saxpy.c" line 5
// kilnc marks every float operation NoContraction in the SPIR-V, as if all were `precise`.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool kiln_probe_loops = false;
layout(constant_id = 2) const bool kiln_wide = false;
layout(constant_id = 3) const bool kiln_exact_driver = false;

layout(push_constant, std430) uniform kiln_Dispatch {
    uint64_t kiln_first, kiln_end, kiln_control;
    uint kiln_items, kiln_first_group;
    uint64_t y;
    uint64_t x;
    float a;
};
#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold

layout(buffer_reference, std430, buffer_reference_align = 4) buffer float_ref { float value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer uint_ref { uint value; };

layout(constant_id = 7) const bool kiln_near = false;

uint64_t kiln_offset(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }
float load_float(uint64_t address) {
    float_ref memory = float_ref(address);
    return memory.value;
}
void store_float(uint64_t address, float value) {
    float_ref memory = float_ref(address);
    memory.value = value;
}

void iteration(int64_t pass) {
    int i = 0;
    i = int(uint(i) + uint(pass));
    store_float(y + kiln_offset(4ul * uint64_t(i)), a * load_float(x + kiln_offset(4ul * uint64_t(i))) + load_float(y + kiln_offset(4ul * uint64_t(i))));
    i = i + 1;
}
void store_uint(uint64_t address, uint value) {
    uint_ref memory = uint_ref(address);
    memory.value = value;
}

void main() {
    uint kiln_lane = gl_LocalInvocationID.x, kiln_lanes = gl_WorkGroupSize.x;
    uint kiln_group = kiln_first_group + gl_WorkGroupID.x;
    uint64_t kiln_start = kiln_first + uint64_t(gl_WorkGroupID.x) * kiln_lanes * kiln_items + kiln_lane;
    uint kiln_stride = kiln_lanes;
    uint kiln_span = uint(min(max(kiln_end, kiln_start) - kiln_start, uint64_t(kiln_items * kiln_stride)));
    for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride) {
        uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;
        iteration(int64_t(kiln_index));
    }
    if (kiln_probe_loops) {
        uint kiln_trace = 0u;
        for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)
            kiln_trace = 2u * kiln_trace + 1u;
        if (kiln_trace != 3u)
            store_uint(kiln_control + 0ul, 1u);
    }
}
