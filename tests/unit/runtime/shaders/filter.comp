// With SURVEY, counts and sums the values above a limit. Without, copies them in order.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "contract.glsl"

layout(push_constant) uniform Pushed { DISPATCH; uint64_t from, to; uint limit; } pushed;
layout(buffer_reference, buffer_reference_align = 4) buffer State { uint count; float sum; };

shared uint counts[gl_WorkGroupSize.x];
shared float sums[gl_WorkGroupSize.x];

void main() {
    Control control = Control(pushed.control);
    uint group = pushed.first_group + gl_WorkGroupID.x, thread = gl_LocalInvocationID.x;
    uint begin = uint(pushed.first) + gl_GlobalInvocationID.x * pushed.items;
    uint end = min(begin + pushed.items, uint(pushed.end));
    uint64_t before = control.thread_prefixes + 8 * (group * gl_WorkGroupSize.x + thread);
#ifdef SURVEY
    uint count = 0;
    float sum = 0;
    for (uint i = begin; i < end; i++) {
        uint value = word_at(pushed.from, int(i)).value;
        count += value > pushed.limit ? 1 : 0;
        sum += value > pushed.limit ? float(value) : 0;
    }
    counts[thread] = count;
    sums[thread] = sum;
    barrier();
    if (thread != 0)
        return;
    count = 0;
    sum = 0;
    for (uint t = 0; t < gl_WorkGroupSize.x; t++) {
        if (control.thread_prefixes != 0)
            State(before + 8 * t).count = count;
        count += counts[t];
        sum += sums[t];
    }
    State state = State(control.states + 8 * group);
    state.count = count;
    state.sum = sum;
#else
    uint count = State(control.group_prefixes + 8 * group).count + State(before).count;
    for (uint i = begin; i < end; i++) {
        uint value = word_at(pushed.from, int(i)).value;
        if (value > pushed.limit)
            word_at(pushed.to, int(count++)).value = value;
    }
#endif
}
