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
    vec3 p = load_vec3(points + 12ul * uint64_t(r * columns + c));
    if (!(by == 0.0)) {
        p.z = p.z + by;
    }
    store_float(out_1 + 4ul * uint64_t(r * columns + c), squared(p));
    c = c + 1;
    r = r + 1;
}

void main() {
    uint64_t kiln_index = kiln_first + gl_GlobalInvocationID.x;
    if (kiln_index < kiln_end) {
        uint64_t kiln_outer = kiln_index;
        uint64_t kiln_inner_1 = kiln_outer;
        kiln_outer = kiln_wide ? kiln_outer / uint64_t(count_1) : uint64_t(uint(kiln_outer) / uint(count_1));
        kiln_inner_1 -= kiln_outer * uint64_t(count_1);
        iteration(int64_t(kiln_outer), int64_t(kiln_inner_1));
    }
}
