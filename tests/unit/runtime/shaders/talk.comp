#version 450
#extension GL_GOOGLE_include_directive : require
#include "contract.glsl"

layout(constant_id = 16) const uint salt = 0;
layout(buffer_reference, buffer_reference_align = 8) buffer Record { uint64_t iteration, kind, value; };
layout(push_constant) uniform Pushed {
    DISPATCH;
    uint64_t words;
    uint count, threads, print_every, lines, fail_from, depth;
} args;

Control control = Control(args.control);
uint64_t iteration;

void log_record(uint kind, uint value) {
    uint place = atomicAdd(control.log_count, 1);
    if (place >= control.log_room)
        return;
    Record record = Record(control.log + 24ul * place);
    record.iteration = iteration;
    record.kind = kind;
    record.value = value;
}

void main() {
    iteration = (args.threads != 0 ? args.first * args.threads : args.first) + gl_GlobalInvocationID.x;
    if (args.threads == 0 && iteration >= args.end)
        return;
    uint i = uint(iteration), value = word_at(args.words, int(i)).value;
    for (uint line = 0; args.print_every != 0 && i % args.print_every == 0 && line < args.lines; line++) {
        log_record(0, i);
        log_record(0, value + line);
        log_record(2, 0);
    }
    if (i >= args.fail_from) {
        log_record(0, i);
        log_record(2, 1);
        return;
    }
    if (args.depth > control.stack_bytes) {
        log_record(2, 2);
        return;
    }
    if (args.depth != 0) {
        uint64_t deepest = control.stacks + gl_GlobalInvocationID.x * control.stack_bytes + args.depth - 4;
        Word(deepest).value = value;
        value = Word(deepest).value;
    }
    if (control.workspace != 0)
        value += atomicAdd(word_at(control.workspace, int(i)).value, 1);
    word_at(args.words, int(i)).value = value * 3 + salt + (args.threads != 0 ? gl_WorkGroupSize.x : 0);
}
