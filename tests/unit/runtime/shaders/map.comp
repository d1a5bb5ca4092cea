#version 450
#extension GL_GOOGLE_include_directive : require
#include "contract.glsl"

#define ARGS uint64_t from, to; int from_row, from_column, to_row, to_column, rows, columns; uint salt, skip, steps

#ifdef ARGS_BY_ADDRESS
layout(buffer_reference, buffer_reference_align = 8) buffer Args { ARGS; };
layout(push_constant) uniform Pushed { DISPATCH; Args args; } pushed;
#define args pushed.args
#else
layout(push_constant) uniform Pushed { DISPATCH; ARGS; } pushed;
#define args pushed
#endif

void main() {
    uint64_t iteration = pushed.first + gl_GlobalInvocationID.x;
    if (iteration >= pushed.end)
        return;
    int row = int(iteration) / args.columns, column = int(iteration) - row * args.columns;
    uint value = word_at(args.from, row * args.from_row + column * args.from_column).value;
    for (uint step = 0; step < args.steps; step++)
        value = value * 1664525u + (value >> 7) + args.salt;
    if ((value & args.skip) == 0)
        word_at(args.to, row * args.to_row + column * args.to_column).value = value;
    if (probe_loops) {
        uint marks = 1;
        for (uint pass = 0; pass < pushed.items + 2; pass++)
            marks = marks * 3 + (marks >> 1);
        if (marks != 35)
            Control(pushed.control).fault = 1;
    }
}
