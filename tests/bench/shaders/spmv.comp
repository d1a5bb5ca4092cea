#version 450
// A sparse matrix in compressed rows times a vector. The rows are short, so each gets one thread.
layout(local_size_x = 256) in;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer Starts { uint starts[]; };
layout(binding = 1) restrict readonly buffer Columns { uint columns[]; };
layout(binding = 2) restrict readonly buffer Values { float values[]; };
layout(binding = 3) restrict readonly buffer X { float x[]; };
layout(binding = 4) restrict writeonly buffer Y { float y[]; };

void main() {
    uint row = gl_GlobalInvocationID.x;
    if (row >= n)
        return;
    float sum = 0.0;
    for (uint k = starts[row], end = starts[row + 1]; k < end; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
