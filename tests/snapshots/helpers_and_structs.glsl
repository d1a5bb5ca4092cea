#version 450
// "depths", from "helpers_and_structs.c" line 17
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
    int64_t count_1;
    uint64_t points;
    uint64_t out_1;
    int columns;
    float by;
};
#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold

layout(buffer_reference, std430, buffer_reference_align = 4) buffer vec3_ref { vec3 value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer float_ref { float value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer uint_ref { uint value; };

layout(constant_id = 7) const bool kiln_near = false;

uint64_t kiln_offset(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }
vec3 load_vec3(uint64_t address) {
    vec3_ref memory = vec3_ref(address);
    return memory.value;
}

float squared(vec3 p) {
    return p.x * p.x + p.y * p.y + p.z * p.z;
}
void store_float(uint64_t address, float value) {
    float_ref memory = float_ref(address);
    memory.value = value;
}

void iteration(int64_t pass, int64_t pass_1) {
    int r = 0;
    r = int(uint(r) + uint(pass));
    int c = 0;
    c = int(uint(c) + uint(pass_1));
    vec3 p = load_vec3(points + kiln_offset(12ul * uint64_t(r * columns + c)));
    if (!(by == 0.0)) {
        p.z = p.z + by;
    }
    store_float(out_1 + kiln_offset(4ul * uint64_t(r * columns + c)), squared(p));
    c = c + 1;
    r = r + 1;
}
uint kiln_divide(uint value, uint count, uint kiln_inverse) {
    uint kiln_guess, kiln_fraction;
    umulExtended(value, kiln_inverse, kiln_guess, kiln_fraction); // at most 1 too small
    return kiln_guess + uint(value - kiln_guess * count >= count);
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
    uint kiln_inverse_1 = 0xffffffffu / max(uint(count_1), 1u);
    for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride) {
        uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;
        uint64_t kiln_outer = kiln_index;
        uint64_t kiln_inner_1;
        if (kiln_wide) {
            kiln_inner_1 = kiln_outer % uint64_t(count_1);
            kiln_outer /= uint64_t(count_1);
        } else {
            uint kiln_quotient = kiln_divide(uint(kiln_outer), uint(count_1), kiln_inverse_1);
            kiln_inner_1 = uint(kiln_outer) - kiln_quotient * uint(count_1);
            kiln_outer = kiln_quotient;
        }
        iteration(int64_t(kiln_outer), int64_t(kiln_inner_1));
    }
    if (kiln_probe_loops) {
        uint kiln_trace = 0u;
        for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)
            kiln_trace = 2u * kiln_trace + 1u;
        if (kiln_trace != 3u)
            store_uint(kiln_control + 0ul, 1u);
    }
}
