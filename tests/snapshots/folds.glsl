#version 450
// "total", from "folds.c" line 6
// kilnc marks every float operation NoContraction in the SPIR-V, as if all were `precise`.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool kiln_probe_loops = false;
layout(constant_id = 2) const bool kiln_wide = false;
layout(constant_id = 6) const int kiln_schedule = 0;
layout(constant_id = 3) const bool kiln_exact_driver = false;

layout(push_constant, std430) uniform kiln_Dispatch {
    uint64_t kiln_first, kiln_end, kiln_control;
    uint kiln_items, kiln_first_group;
    uint64_t x;
};
#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold

struct State {
    int sum;
};
layout(buffer_reference, std430, buffer_reference_align = 4) buffer int_ref { int value; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer uint64_t_ref { uint64_t value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer uint_ref { uint value; };

layout(constant_id = 7) const bool kiln_near = false;
shared int subgroup_sums[kiln_schedule == 0 ? 257 : 1];
layout(constant_id = 9) const bool kiln_second_exits = false;

uint64_t kiln_offset(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }
int load_int(uint64_t address) {
    int_ref memory = int_ref(address);
    return memory.value;
}

State iteration(State state, int64_t pass) {
    State next;
    int sum = state.sum;
    int i = 0;
    i = int(uint(i) + uint(pass));
    sum = sum + load_int(x + kiln_offset(4ul * uint64_t(i)));
    i = i + 1;
    next = state;
    next.sum = sum;
    return next;
}

State start() {
    return State(0);
}

bool is_elected() {
    return subgroupElect();
}

int subgroup_number() {
    return int(gl_SubgroupID);
}

bool is_first_thread() {
    return gl_LocalInvocationID.x == 0u;
}

int subgroup_count() {
    return int(gl_NumSubgroups);
}

State sum_over_group(State own) {
    State sums;
    int joint;
    sums = own;
    joint = subgroupAdd(sums.sum);
    if (is_elected()) {
        subgroup_sums[subgroup_number()] = joint;
    }
    barrier();
    if (is_first_thread()) {
        sums.sum = subgroup_sums[0];
        int next = 1;
        for (;;) {
            if (kiln_second_exits && kiln_items == 0x80000001u) break;
            if (!(next < subgroup_count()))
                break;
            sums.sum = sums.sum + subgroup_sums[next];
            next = next + 1;
        }
        subgroup_sums[256] = sums.sum;
    }
    barrier();
    sums.sum = subgroup_sums[256];
    return sums;
}
uint64_t load_uint64(uint64_t address) {
    uint64_t_ref memory = uint64_t_ref(address);
    return memory.value;
}
void store_int(uint64_t address, int value) {
    int_ref memory = int_ref(address);
    memory.value = value;
}
void store_State(uint64_t address, State value) {
    store_int(address, value.sum);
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
    State kiln_state = start();
    for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride) {
        uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;
        kiln_state = iteration(kiln_state, int64_t(kiln_index));
    }
    kiln_state = sum_over_group(kiln_state);
    if (kiln_lane == 0u) {
        store_State(load_uint64(kiln_control + 24ul) + 4ul * kiln_group, kiln_state);
    }
    if (kiln_probe_loops) {
        uint kiln_trace = 0u;
        for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)
            kiln_trace = 2u * kiln_trace + 1u;
        if (kiln_trace != 3u)
            store_uint(kiln_control + 0ul, 1u);
    }
}

#version 450
// The survey of "positives", from "folds.c" line 13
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
    uint64_t x;
    uint64_t out_1;
};
#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold

struct State {
    int count;
};
layout(buffer_reference, std430, buffer_reference_align = 4) buffer int_ref { int value; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer uint64_t_ref { uint64_t value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer uint_ref { uint value; };

layout(constant_id = 7) const bool kiln_near = false;
shared State kiln_states[gl_WorkGroupSize.x];

uint64_t kiln_offset(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }
int load_int(uint64_t address) {
    int_ref memory = int_ref(address);
    return memory.value;
}

State iteration(State state, int64_t pass) {
    State next;
    int count = state.count;
    int i = 0;
    i = int(uint(i) + uint(pass));
    if (load_int(x + kiln_offset(4ul * uint64_t(i))) > 0) {
        count = count + 1;
    }
    i = i + 1;
    next = state;
    next.count = count;
    return next;
}

State start() {
    return State(0);
}

State combine_scans(State earlier, State later) {
    State next;
    next = earlier;
    next.count = int(uint(earlier.count) + uint(later.count));
    return next;
}
uint64_t load_uint64(uint64_t address) {
    uint64_t_ref memory = uint64_t_ref(address);
    return memory.value;
}
void store_int(uint64_t address, int value) {
    int_ref memory = int_ref(address);
    memory.value = value;
}
void store_State(uint64_t address, State value) {
    store_int(address, value.count);
}
void store_uint(uint64_t address, uint value) {
    uint_ref memory = uint_ref(address);
    memory.value = value;
}

void main() {
    uint kiln_lane = gl_LocalInvocationID.x, kiln_lanes = gl_WorkGroupSize.x;
    uint kiln_group = kiln_first_group + gl_WorkGroupID.x;
    uint64_t kiln_start = kiln_first + uint64_t(gl_WorkGroupID.x) * kiln_lanes * kiln_items + uint64_t(kiln_lane) * kiln_items;
    uint kiln_stride = 1u;
    uint kiln_span = uint(min(max(kiln_end, kiln_start) - kiln_start, uint64_t(kiln_items * kiln_stride)));
    State kiln_state = start();
    for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride) {
        uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;
        kiln_state = iteration(kiln_state, int64_t(kiln_index));
    }
    kiln_states[kiln_lane] = kiln_state;
    barrier();
    for (uint kiln_step = 1u; kiln_step < kiln_lanes; kiln_step *= 2u) {
        if (kiln_lane >= kiln_step)
            kiln_state = combine_scans(kiln_states[kiln_lane - kiln_step], kiln_state);
        barrier();
        kiln_states[kiln_lane] = kiln_state;
        barrier();
    }
    store_State(load_uint64(kiln_control + 40ul) + 4ul * (uint64_t(kiln_group) * kiln_lanes + kiln_lane), kiln_lane > 0u ? kiln_states[kiln_lane - 1u] : start());
    if (kiln_lane == kiln_lanes - 1u) {
        store_State(load_uint64(kiln_control + 24ul) + 4ul * kiln_group, kiln_state);
    }
    if (kiln_probe_loops) {
        uint kiln_trace = 0u;
        for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)
            kiln_trace = 2u * kiln_trace + 1u;
        if (kiln_trace != 3u)
            store_uint(kiln_control + 0ul, 1u);
    }
}

#version 450
// "positives", from "folds.c" line 13
// kilnc marks every float operation NoContraction in the SPIR-V, as if all were `precise`.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_atomic_int64 : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool kiln_probe_loops = false;
layout(constant_id = 2) const bool kiln_wide = false;
layout(constant_id = 3) const bool kiln_exact_driver = false;

layout(push_constant, std430) uniform kiln_Dispatch {
    uint64_t kiln_first, kiln_end, kiln_control;
    uint kiln_items, kiln_first_group;
    uint64_t x;
    uint64_t out_1;
};
#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold

struct State {
    int count;
};
layout(buffer_reference, std430, buffer_reference_align = 4) buffer int_ref { int value; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer uint64_t_ref { uint64_t value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer uint_ref { uint value; };

layout(constant_id = 7) const bool kiln_near = false;
layout(constant_id = 5) const bool kiln_idle_loads = false;

uint64_t kiln_offset(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }
uint64_t kiln_unless_idle(uint64_t address) {
    return kiln_idle_loads ? address + (gl_SubgroupInvocationID & kiln_items >> 31) : address;
}
int load_int(uint64_t address) {
    int_ref memory = int_ref(kiln_unless_idle(address));
    return memory.value;
}
void store_int(uint64_t address, int value) {
    int_ref memory = int_ref(address);
    memory.value = value;
}

State iteration(State state, int64_t pass) {
    State next;
    int count = state.count;
    int i = 0;
    i = int(uint(i) + uint(pass));
    if (load_int(x + kiln_offset(4ul * uint64_t(i))) > 0) {
        int old = count;
        count = count + 1;
        store_int(out_1 + kiln_offset(4ul * uint64_t(old)), load_int(x + kiln_offset(4ul * uint64_t(i))));
    }
    i = i + 1;
    next = state;
    next.count = count;
    return next;
}
uint64_t load_uint64(uint64_t address) {
    uint64_t_ref memory = uint64_t_ref(kiln_unless_idle(address));
    return memory.value;
}
State load_State(uint64_t address) {
    return State(load_int(address));
}

State combine_scans(State earlier, State later) {
    State next;
    next = earlier;
    next.count = int(uint(earlier.count) + uint(later.count));
    return next;
}

State start(State prefix) {
    return State(prefix.count);
}
void store_uint(uint64_t address, uint value) {
    uint_ref memory = uint_ref(address);
    memory.value = value;
}

void main() {
    uint kiln_lane = gl_LocalInvocationID.x, kiln_lanes = gl_WorkGroupSize.x;
    uint kiln_group = kiln_first_group + gl_WorkGroupID.x;
    uint64_t kiln_start = kiln_first + uint64_t(gl_WorkGroupID.x) * kiln_lanes * kiln_items + uint64_t(kiln_lane) * kiln_items;
    uint kiln_stride = 1u;
    uint kiln_span = uint(min(max(kiln_end, kiln_start) - kiln_start, uint64_t(kiln_items * kiln_stride)));
    State kiln_state = start(combine_scans(load_State(load_uint64(kiln_control + 32ul) + 4ul * kiln_group), load_State(load_uint64(kiln_control + 40ul) + 4ul * (uint64_t(kiln_group) * kiln_lanes + kiln_lane))));
    for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride) {
        uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;
        kiln_state = iteration(kiln_state, int64_t(kiln_index));
    }
    if (kiln_probe_loops) {
        uint kiln_trace = 0u;
        for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)
            kiln_trace = 2u * kiln_trace + 1u;
        if (kiln_trace != 3u)
            store_uint(kiln_control + 0ul, 1u);
    }
}

#version 450
// "tally", from "folds.c" line 20
// kilnc marks every float operation NoContraction in the SPIR-V, as if all were `precise`.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool kiln_probe_loops = false;
layout(constant_id = 2) const bool kiln_wide = false;
layout(constant_id = 4) const bool kiln_few_bins = false;
layout(constant_id = 3) const bool kiln_exact_driver = false;

layout(push_constant, std430) uniform kiln_Dispatch {
    uint64_t kiln_first, kiln_end, kiln_control;
    uint kiln_items, kiln_first_group;
    uint64_t bins_bins;
    uint64_t bins;
    uint64_t bytes;
    uint bins_bin_bytes;
};
#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold

layout(buffer_reference, std430, buffer_reference_align = 1) buffer uint8_t_ref { uint8_t value; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer uint_ref { uint value; };

layout(constant_id = 7) const bool kiln_near = false;
shared uint bins_bins_shared[2048];

uint64_t kiln_offset(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }
uint8_t load_uint8(uint64_t address) {
    uint8_t_ref memory = uint8_t_ref(address);
    return memory.value;
}
void atomic_add_uint(uint64_t address, uint value) {
    uint_ref memory = uint_ref(address);
    atomicAdd(memory.value, uint(value));
}
void update_bins_1(uint64_t address, uint value) {
    uint64_t kiln_place = address - bins_bins;
    if (kiln_few_bins || kiln_place < min(bins_bin_bytes, 8192u)) {
        atomicAdd(bins_bins_shared[uint(kiln_place) / 4u], uint(value));
    } else {
        atomic_add_uint(address, value);
    }
}

void iteration(int64_t pass) {
    int i = 0;
    i = int(uint(i) + uint(pass));
    update_bins_1(bins + 4ul * uint64_t(int(load_uint8(bytes + kiln_offset(uint64_t(i))))), 1u);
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
    for (uint kiln_bin = kiln_lane; kiln_bin < min(bins_bin_bytes, 8192u) / 4u; kiln_bin += kiln_lanes) {
        bins_bins_shared[kiln_bin] = uint(0u);
    }
    barrier();
    for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride) {
        uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;
        iteration(int64_t(kiln_index));
    }
    barrier();
    for (uint kiln_bin = kiln_lane; kiln_bin < min(bins_bin_bytes, 8192u) / 4u; kiln_bin += kiln_lanes) {
        if (bins_bins_shared[kiln_bin] != uint(0u))
            atomic_add_uint(bins_bins + 4ul * kiln_bin, uint(bins_bins_shared[kiln_bin]));
    }
    if (kiln_probe_loops) {
        uint kiln_trace = 0u;
        for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)
            kiln_trace = 2u * kiln_trace + 1u;
        if (kiln_trace != 3u)
            store_uint(kiln_control + 0ul, 1u);
    }
}
