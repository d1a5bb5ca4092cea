// What kiln/abi.h promises a shader.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool probe_loops = false;

layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 8) buffer Pointer { uint64_t value; };
layout(buffer_reference, buffer_reference_align = 8) buffer Range { uint64_t begin, end, shift; };
layout(buffer_reference, buffer_reference_align = 8) buffer Control {
    uint fault, fault_line;
    uint64_t range_count, ranges, states, group_prefixes, thread_prefixes, spare_0, spare_1;
    uint log_count, log_room;
    uint64_t log, stacks, stack_bytes, workspace;
};

#define DISPATCH uint64_t first, end, control; uint items, first_group

Word word_at(uint64_t pointer, int index) { return Word(pointer + uint64_t(4 * int64_t(index))); }
