/* Walks a module's instructions. Float controls are added here and not by the translator, because asking for one that
 * the device lacks is an error. */
#include "devices/vulkan/spirv.h"

enum { MAGIC = 0x07230203, HEADER_WORDS = 5 };
enum { OP_ENTRY_POINT = 15, OP_EXECUTION_MODE = 16, OP_CAPABILITY = 17 };
enum { OP_TYPE_INT = 21, OP_TYPE_FLOAT = 22, OP_TYPE_POINTER = 32 };
enum { INT64_ATOMICS = 12, WORKGROUP_STORAGE = 4 };

typedef struct {
    uint32_t capability, mode;
    unsigned widths;
} Control;

static uint32_t opcode_of(const uint32_t *instruction) { return *instruction & 0xffff; }
static uint32_t length_of(const uint32_t *instruction) { return *instruction >> 16; }

/* The next instruction with this opcode after `previous`, or the first if that is null. */
static const uint32_t *find(Module module, uint32_t opcode, const uint32_t *previous) {
    const uint32_t *at = previous ? previous + length_of(previous) : module.words + HEADER_WORDS;
    for (; at < module.words + module.count; at += length_of(at))
        if (opcode_of(at) == opcode)
            return at;
    return NULL;
}

static uint32_t least_length(uint32_t opcode) {
    if (opcode == OP_TYPE_INT || opcode == OP_TYPE_POINTER)
        return 4;
    if (opcode == OP_ENTRY_POINT || opcode == OP_EXECUTION_MODE || opcode == OP_TYPE_FLOAT)
        return 3;
    return opcode == OP_CAPABILITY ? 2 : 1;
}

bool kiln_spirv_is_sound(Module module) {
    if (module.count < HEADER_WORDS || module.words[0] != MAGIC)
        return false;
    for (size_t at = HEADER_WORDS; at < module.count; at += length_of(module.words + at)) {
        uint32_t length = length_of(module.words + at);
        if (length < least_length(opcode_of(module.words + at)) || length > module.count - at)
            return false;
    }
    return find(module, OP_ENTRY_POINT, NULL) != NULL;
}

Words kiln_spirv_capabilities(Module module) {
    Words capabilities = {0};
    for (const uint32_t *at = NULL; (at = find(module, OP_CAPABILITY, at));)
        PUSH(capabilities, at[1]);
    return capabilities;
}

static bool has_shared_type(Module module, uint32_t type) {
    for (const uint32_t *at = NULL; (at = find(module, OP_TYPE_POINTER, at));)
        if (at[2] == WORKGROUP_STORAGE && at[3] == type)
            return true;
    return false;
}

bool kiln_spirv_may_share_wide_atomics(Module module) {
    bool has_atomics = false;
    for (const uint32_t *at = NULL; (at = find(module, OP_CAPABILITY, at));)
        has_atomics |= at[1] == INT64_ATOMICS;
    for (const uint32_t *at = NULL; has_atomics && (at = find(module, OP_TYPE_INT, at));)
        if (at[2] == 64 && has_shared_type(module, at[1]))
            return true;
    return false;
}

static unsigned float_widths(Module module) {
    unsigned widths = 0;
    for (const uint32_t *at = NULL; (at = find(module, OP_TYPE_FLOAT, at));)
        widths |= at[2];
    return widths;
}

static unsigned widths_with_mode(Module module, uint32_t mode) {
    unsigned widths = 0;
    for (const uint32_t *at = NULL; (at = find(module, OP_EXECUTION_MODE, at));)
        if (at[2] == mode && length_of(at) > 3)
            widths |= at[3];
    return widths;
}

static void append(Words *out, const uint32_t *begin, const uint32_t *end) {
    for (; begin < end; begin++)
        PUSH(*out, *begin);
}

Words kiln_spirv_with_float_controls(Module module, FloatControls offered) {
    Control controls[] = {{4466, 4461, offered.special_values}, /* SignedZeroInfNanPreserve */
                          {4467, 4462, offered.nearest_even},   /* RoundingModeRTE */
                          {4464, 4459, offered.subnormals}};    /* DenormPreserve */
    const uint32_t *entry = find(module, OP_ENTRY_POINT, NULL), *modes = entry + length_of(entry);
    Words out = {0};
    append(&out, module.words, module.words + HEADER_WORDS);
    for (Control *control = controls; control < controls + COUNT_OF(controls); control++) {
        control->widths &= float_widths(module) & ~widths_with_mode(module, control->mode);
        uint32_t instruction[] = {2 << 16 | OP_CAPABILITY, control->capability};
        if (control->widths)
            append(&out, instruction, instruction + COUNT_OF(instruction));
    }
    append(&out, module.words + HEADER_WORDS, modes);
    for (const Control *control = controls; control < controls + COUNT_OF(controls); control++)
        for (uint32_t width = 16; width <= 64; width *= 2) {
            uint32_t instruction[] = {4 << 16 | OP_EXECUTION_MODE, entry[2], control->mode, width};
            if (control->widths & width)
                append(&out, instruction, instruction + COUNT_OF(instruction));
        }
    append(&out, modes, module.words + module.count);
    return out;
}
