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
    store_float(y + 4ul * uint64_t(i), a * load_float(x + 4ul * uint64_t(i)) + load_float(y + 4ul * uint64_t(i)));
    i = i + 1;
}

void main() {
    uint64_t kiln_index = kiln_first + gl_GlobalInvocationID.x;
    if (kiln_index < kiln_end) {
        iteration(int64_t(kiln_index));
    }
}
