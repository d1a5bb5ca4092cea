#version 450
// Sums TERMS values of a built-in function for each element.
layout(local_size_x = 256) in;
layout(constant_id = 0) const uint FUNCTION = 0;
layout(constant_id = 1) const uint TERMS = 1;
layout(push_constant) uniform Arguments { uint n; };
layout(binding = 0) restrict readonly buffer X { float x[]; };
layout(binding = 1) restrict writeonly buffer Y { float y[]; };

float evaluate(float value) {
    return FUNCTION == 0 ? sin(value) : FUNCTION == 1 ? exp(value) : log(value);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    float value = x[i];
    precise float sum = evaluate(value);
    for (uint k = 1; k < TERMS; k++)
        sum += evaluate(value + 0.125 * float(k));
    y[i] = sum;
}
