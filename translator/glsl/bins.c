/* STMT_UPDATE: histograms and scatters. A group gathers the updates to an array's first bins in shared memory, so
 * that a busy bin costs one atomic for each group and not one for each element. */
#include "glsl/module.h"
#include "kiln/abi.h"

static const char *native_atomic(const Bins *bins) {
    if (bins->type->kind == TYPE_FLOAT || bins->type->size < 4 || bins->op == OP_MULTIPLY)
        return NULL;
    return bins->op == OP_ADD       ? "atomicAdd"
           : bins->op == OP_BIT_AND ? "atomicAnd"
           : bins->op == OP_BIT_OR  ? "atomicOr"
                                    : "atomicXor";
}

static const char *updated_bits(const Bins *bins) {
    const Type *type = bins->type;
    const char *op = op_spelling(bins->op);
    if (type->kind == TYPE_FLOAT)
        return bits_text(type,
                         format("%s(old) %s value", type->size == 4 ? "uintBitsToFloat" : "uint64BitsToDouble", op));
    if (type->size >= 4)
        return format("old %s %s", op, bits_text(type, "value"));
    return format("bitfieldInsert(old, (old >> bit) %s uint(value), bit, %ld)", op, 8 * type->size);
}

static void write_atomic(Module *m, Text *out, const Bins *bins, const char *word) {
    if (native_atomic(bins))
        text_line(out, "%s(%s, %s);", native_atomic(bins), word, bits_text(bins->type, "value"));
    else
        write_swap_loop(m, out, word, word_holding(bins->type), updated_bits(bins));
}

bool may_retry_updates(const Nest *nest) {
    FOR_EACH (bins, nest->bins)
        if (!native_atomic(&bins))
            return true;
    return false;
}

static const char *memory_update(Module *m, const Bins *bins) {
    const char *name = NULL, *type = glsl_type(m, bins->type);
    const char *memory = word_declaration(m, bins->type, word_holding(bins->type));
    const char *verb = bins->op == OP_ADD        ? "add"
                       : bins->op == OP_MULTIPLY ? "multiply"
                       : bins->op == OP_BIT_AND  ? "and"
                       : bins->op == OP_BIT_OR   ? "or"
                                                 : "xor";
    if (!claim_name(m, format("atomic_%s_%s", verb, type), &name))
        return name;
    text_open(&m->functions, "void %s(uint64_t address, %s value)", name, type);
    if (bins->type->size < 4)
        text_line(&m->functions, "int bit = 8 * (int(address) & 3);");
    text_line(&m->functions, "%s", memory);
    write_atomic(m, &m->functions, bins, "memory.value");
    text_close(&m->functions, "}");
    return name;
}

static const char *shared_array(Module *m, const Bins *bins) {
    const char *name = NULL;
    if (claim_name(m, format("%s_shared", argument_name(m, bins->begin)), &name))
        text_line(&m->globals, "shared %s %s[%ld];", glsl_type(m, word_holding(bins->type)), name,
                  shared_bytes_for_bins(m->nest) / bins->type->size);
    return name;
}

static const char *gathered_bytes(Module *m, const Bins *bins) {
    return format("min(%s, %ldu)", argument_name(m, bins->bytes), shared_bytes_for_bins(m->nest));
}

static const char *shift_text(Module *m, const Var *shift) {
    return shift ? format(" + %s", argument_name(m, shift)) : "";
}

static void write_lookup_update(Module *m, Text *out, const Bins *bins, const char *in_memory) {
    require_lookup(m);
    if (m->frame_bytes || m->nest->has_stack) {
        const char *load = load_function(m, bins->type, 8, SPACE_FRAME),
                   *store = store_function(m, bins->type, 8, SPACE_FRAME);
        text_open(out, "if ((address & 0x%lxul) != 0ul)", FRAME_TAG);
        text_line(out, "%s(address, %s(address) %s value);", store, load, op_spelling(bins->op));
        text_line(out, "return;");
        text_close(out, "}");
    }
    text_line(out, "address = kiln_locate(address, %ldul, line, range);", bins->type->size);
    text_line(out, "if (address != 0ul)");
    text_line(out, "    %s(address, value);", in_memory);
}

const char *update_function(Module *m, const Stmt *update) {
    const Bins *bins = &m->nest->bins.items[update->bins - 1];
    const char *in_memory = memory_update(m, bins), *name = NULL;
    bool looks_up = update->target->space == SPACE_ANY;
    if (!claim_name(m, format("update_%s_%d%s", bins->boxes.items[0]->name, update->bins, looks_up ? "_any" : ""),
                    &name))
        return name;
    Text text = {0};
    text_open(&text, "void %s(uint64_t address, %s value%s)", name, glsl_type(m, bins->type),
              looks_up ? ", uint line, inout u64vec3 range" : "");
    if (looks_up) {
        write_lookup_update(m, &text, bins, in_memory);
    } else if (bins->begin) {
        text_line(&text, "uint64_t kiln_place = address - %s;", argument_name(m, bins->begin));
        text_open(&text, "if (kiln_few_bins || kiln_place < %s)", gathered_bytes(m, bins));
        write_atomic(m, &text, bins, format("%s[uint(kiln_place) / %ldu]", shared_array(m, bins), bins->type->size));
        text_else(&text);
        text_line(&text, "%s(address%s, value);", in_memory, shift_text(m, bins->shift));
        text_close(&text, "}");
    } else {
        text_line(&text, "%s(address%s, value);", in_memory, shift_text(m, update->target->var));
    }
    text_close(&text, "}");
    text_add(&m->functions, text_string(&text));
    return name;
}

static const char *identity_bits(Module *m, const Bins *bins) {
    if (bins->type->kind == TYPE_FLOAT && bins->op == OP_ADD) /* a driver may drop the sign of a literal -0 */
        return bins->type->size == 4 ? "0x80000000u" : "0x8000000000000000ul";
    return bits_text(bins->type, constant_text(m, bins->identity));
}

void write_bins(Module *m, Text *out, bool is_start) {
    if (!is_start)
        text_line(out, "%s;", barrier_text(m, BARRIER_OF_SHARED));
    FOR_EACH (bins, m->nest->bins) {
        if (!bins.begin)
            continue;
        const char *bin = format("%s[kiln_bin]", shared_array(m, &bins)), *identity = identity_bits(m, &bins);
        text_open(out, "for (uint kiln_bin = kiln_lane; kiln_bin < %s / %ldu; kiln_bin += kiln_lanes)",
                  gathered_bytes(m, &bins), bins.type->size);
        if (is_start) {
            text_line(out, "%s = %s;", bin, identity);
        } else {
            text_line(out, "if (%s != %s)", bin, identity);
            text_line(out, "    %s(%s%s + %ldul * kiln_bin, %s);", memory_update(m, &bins),
                      argument_name(m, bins.begin), shift_text(m, bins.shift), bins.type->size,
                      value_of_bits(m, bins.type, bin));
        }
        text_close(out, "}");
    }
    if (is_start)
        text_line(out, "%s;", barrier_text(m, BARRIER_OF_SHARED));
}
