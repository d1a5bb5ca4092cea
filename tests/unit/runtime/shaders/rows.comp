// table[row][column] += row + column, through the range table.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "contract.glsl"

layout(push_constant) uniform Pushed { DISPATCH; uint64_t table; int rows, columns; } pushed;

uint64_t look_up(uint64_t address) {
    Control control = Control(pushed.control);
    for (uint i = 0; i < uint(control.range_count); i++) {
        Range range = Range(control.ranges + 24 * i);
        if (range.begin <= address && address < range.end)
            return address + range.shift;
    }
    control.fault = 2;
    control.fault_line = 77;
    return pushed.control + 48;
}

void main() {
    uint iteration = uint(pushed.first) + gl_GlobalInvocationID.x;
    if (iteration >= pushed.end)
        return;
    uint row = iteration / pushed.columns, column = iteration % pushed.columns;
    uint64_t cells = Pointer(pushed.table + 8 * row).value;
    if (cells != 0)
        Word(look_up(cells + 4 * column)).value += row + column;
}
