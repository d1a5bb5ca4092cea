/* Loads and stores at the host's layout, as one small function for each type, alignment and space.
 *
 * No layout rule of GLSL's is C's, so aggregates move scalar by scalar. Each access goes through a named reference,
 * because only that gets an aliasing decoration. */
#include "glsl/module.h"
#include "kiln/abi.h"

#include <string.h>

static const char *transfer_function(Module *m, const Type *type, int align, Space space, bool is_store);

const char *load_function(Module *m, const Type *type, int align, Space space) {
    return transfer_function(m, type, align, space, false);
}

const char *store_function(Module *m, const Type *type, int align, Space space) {
    return transfer_function(m, type, align, space, true);
}

static int natural_alignment(const Type *type) {
    int align = is_aggregate(type) ? 1 : (int)type->size;
    for (int64_t i = 0; i < (type->kind == TYPE_ARRAY ? 1 : part_count(type)); i++)
        align = natural_alignment(part_of(type, i).type) > align ? natural_alignment(part_of(type, i).type) : align;
    return align;
}

static const char *qualified_reference(Module *m, const Type *type, const char *suffix, const char *qualifier) {
    const char *name = NULL, *value_type = glsl_type(m, type);
    if (claim_name(m, format("%s_%s", value_type, suffix), &name))
        text_line(&m->types, "layout(buffer_reference, std430, buffer_reference_align = %d) buffer %s { %s%s value; };",
                  natural_alignment(type), name, qualifier ? format("%s ", qualifier) : "", value_type);
    return name;
}

const char *reference_type(Module *m, const Type *type) { return qualified_reference(m, type, "ref", m->coherence); }

const char *sure_load_function(Module *m, const Type *type) {
    if (!m->may_skip_loads)
        return load_function(m, type, type->align, SPACE_DIRECT);
    const char *name = NULL, *value_type = glsl_type(m, type), *reference = reference_type(m, type);
    if (claim_name(m, format("load_sure_%s", value_type), &name))
        text_line(&m->functions, "%s %s(uint64_t address) {\n    %s memory = %s(address);\n    return memory.value;\n}",
                  value_type, name, reference, reference);
    return name;
}

typedef struct {
    Module *m;
    Text *out;
    const Type *type;
    int align;
    Space space;
    bool is_store;
} Transfer;

static const char *at_offset(int64_t bytes) { return bytes ? format("address + %ldul", bytes) : "address"; }

/* lavapipe 26 loads from an address that all threads share even in a branch that none takes, and once more after a
 * loop's last pass. So the address gets a zero that may differ by thread, for all that the driver knows. Only the lane
 * serves: in a group of one, it knows the thread's number. Every device has lanes. */
static const char *unless_idle(Module *m) {
    const char *name = NULL;
    if (!m->may_skip_loads)
        return "address";
    if (claim_name(m, "kiln_unless_idle", &name)) {
        text_line(&m->globals, "layout(constant_id = %d) const bool kiln_idle_loads = false;", KILN_RT_SPEC_IDLE_LOADS);
        text_open(&m->functions, "uint64_t %s(uint64_t address)", name);
        text_line(&m->functions,
                  "return kiln_idle_loads ? address + (gl_SubgroupInvocationID & kiln_items >> 31) : address;");
        text_close(&m->functions, "}");
    }
    return format("%s(address)", name);
}

static void by_reference(const Transfer *t) {
    const char *reference = t->space == SPACE_COHERENT ? qualified_reference(t->m, t->type, "coherent_ref", "coherent")
                                                       : reference_type(t->m, t->type);
    text_line(t->out, "%s memory = %s(%s);", reference, reference, t->is_store ? "address" : unless_idle(t->m));
    text_line(t->out, "%s", t->is_store ? "memory.value = value;" : "return memory.value;");
}

static void by_parts(const Transfer *t) {
    StringList parts = {0};
    for (int64_t i = 0; i < part_count(t->type); i++) {
        Field field = part_of(t->type, i);
        const char *function =
            transfer_function(t->m, field.type, align_at(t->align, field.offset), t->space, t->is_store);
        if (t->is_store)
            text_line(t->out, "%s(%s, %s);", function, at_offset(field.offset), part_text(t->m, "value", t->type, i));
        else
            PUSH(parts, format("%s(%s)", function, at_offset(field.offset)));
    }
    if (!t->is_store)
        text_line(t->out, "return %s;", construct(t->m, t->type, parts));
}

const char *bits_text(const Type *type, const char *value) {
    if (type->kind == TYPE_FLOAT && type->size >= 4)
        return format(type->size == 4 ? "floatBitsToUint(%s)" : "doubleBitsToUint64(%s)", value);
    return format("%s(%s)", type->size == 8 ? "uint64_t" : "uint", value);
}

const char *value_of_bits(Module *m, const Type *type, const char *bits) {
    if (type->kind == TYPE_FLOAT && type->size >= 4)
        return format(type->size == 4 ? "uintBitsToFloat(%s)" : "uint64BitsToDouble(%s)", bits);
    return type->kind == TYPE_BOOL ? format("(%s) != 0u", bits) : format("%s(%s)", glsl_type(m, type), bits);
}

/* A scalar as unsigned pieces, which are as wide as its alignment and the space allow. */
static void by_pieces(const Transfer *t, int width) {
    const Type *piece = integer_type(width, false);
    const char *function = transfer_function(t->m, piece, width, t->space, t->is_store);
    const char *bits_type = t->type->size == 8 ? "uint64_t" : "uint";
    StringList pieces = {0};
    for (int64_t at_byte = 0; at_byte < t->type->size; at_byte += width) {
        if (t->is_store)
            text_line(t->out, "%s(%s, %s(%s >> %ld));", function, at_offset(at_byte), glsl_type(t->m, piece),
                      bits_text(t->type, "value"), 8 * at_byte);
        else
            PUSH(pieces, format("%s(%s(%s)) << %ld", bits_type, function, at_offset(at_byte), 8 * at_byte));
    }
    if (!t->is_store)
        text_line(t->out, "return %s;", value_of_bits(t->m, t->type, join(pieces, " | ")));
}

static void in_frame_word(const Transfer *t) {
    const char *word = "kiln_frame[uint(address) >> 2]",
               *bits = format("8 * (int(address) & 3), %ld", 8 * t->type->size);
    t->m->uses_frame = true;
    if (t->type->size == 4)
        text_line(t->out, t->is_store ? "%s = value;" : "return %s;", word);
    else if (t->is_store)
        text_line(t->out, "%s = bitfieldInsert(%s, uint(value), %s);", word, word, bits);
    else
        text_line(t->out, "return %s(bitfieldExtract(%s, %s));", glsl_type(t->m, t->type), word, bits);
}

const char *shared_word(const Module *m) {
    return m->nest->grid->word_bytes == 8 ? "kiln_shared[uint(address) >> 3]" : "kiln_shared[uint(address) >> 2]";
}

/* Another thread may be storing to the rest of the word. */
static void in_shared_word(const Transfer *t) {
    const Type *word_type = integer_type(t->m->nest->grid->word_bytes, false);
    const char *word = shared_word(t->m), *type = glsl_type(t->m, word_type);
    if (t->type == word_type) {
        text_line(t->out, t->is_store ? "%s = value;" : "return %s;", word);
        return;
    }
    text_line(t->out, "int bit = 8 * (int(address) & %ld);", word_type->size - 1);
    if (!t->is_store) {
        text_line(t->out, "return %s(atomicOr(%s, %s(0)) >> bit);", glsl_type(t->m, t->type), word, type);
        return;
    }
    text_line(t->out, "atomicAnd(%s, ~(%s(0x%lxu) << bit));", word, type, integer_max(t->type));
    text_line(t->out, "atomicOr(%s, %s(value) << bit);", word, type);
}

static void on_stack(const Transfer *t) {
    const char *function = transfer_function(t->m, t->type, t->align, SPACE_DIRECT, t->is_store);
    text_line(t->out, t->is_store ? "%s(kiln_stack + uint(address), value);" : "return %s(kiln_stack + uint(address));",
              function);
}

TaggedSpaces tagged_spaces(const Module *m) {
    TaggedSpaces spaces = {0};
    if (m->frame_bytes || m->nest->has_stack)
        PUSH(spaces, (TaggedSpace){SPACE_FRAME, FRAME_TAG});
    if (m->nest->grid && m->nest->grid->words)
        PUSH(spaces, (TaggedSpace){SPACE_SHARED, SHARED_TAG});
    return spaces;
}

const char *space_prefix(Space space) {
    static const char *const prefixes[] = {[SPACE_DIRECT] = "",
                                           [SPACE_COHERENT] = "coherent_",
                                           [SPACE_FRAME] = "frame_",
                                           [SPACE_ANY] = "any_",
                                           [SPACE_SHARED] = "shared_"};
    return prefixes[space];
}

static void in_any_space(const Transfer *t) {
    const char *arguments = t->is_store ? "(address, value)" : "(address)", *keyword = t->is_store ? "" : "return ";
    TaggedSpaces spaces = tagged_spaces(t->m);
    FOR_EACH (tagged, spaces) {
        text_open(t->out, "if ((address & 0x%lxul) != 0ul)", tagged.tag);
        text_line(t->out, "%s%s%s;", keyword, transfer_function(t->m, t->type, t->align, tagged.space, t->is_store),
                  arguments);
        text_line(t->out, "%s", t->is_store ? "return;" : "");
        text_close(t->out, "}");
    }
    require_lookup(t->m);
    text_line(t->out, "address = kiln_locate(address, %ldul, line, range);", t->type->size);
    text_line(t->out, "if (address != 0ul)");
    text_line(t->out, "    %s%s%s;", keyword, transfer_function(t->m, t->type, t->align, SPACE_DIRECT, t->is_store),
              arguments);
    if (!t->is_store)
        text_line(t->out, "return %s;", constant_text(t->m, zero_of(t->type)));
}

static void write_transfer(const Transfer *t) {
    bool is_aligned = t->align == natural_alignment(t->type);
    if (t->space == SPACE_ANY)
        in_any_space(t);
    else if (t->space == SPACE_FRAME && t->m->nest->is_roomy)
        on_stack(t);
    else if (is_in_buffers(t->space) && is_aligned && t->type->kind != TYPE_BOOL &&
             (!is_aggregate(t->type) || is_vector(t->type)))
        by_reference(t);
    else if (is_aggregate(t->type))
        by_parts(t);
    else if (!is_in_buffers(t->space) && is_aligned && t->type->size <= 4 &&
             t->type == integer_type(t->type->size, false))
        (t->space == SPACE_FRAME ? in_frame_word : in_shared_word)(t);
    else
        by_pieces(t, t->align < 4 ? t->align : 4);
}

static const char *transfer_function(Module *m, const Type *type, int align, Space space, bool is_store) {
    align = align < natural_alignment(type) ? align : natural_alignment(type);
    const char *value_type = glsl_type(m, type), *name = NULL;
    const char *packing = align < natural_alignment(type) ? format("_packed%d", align) : "";
    /* Types that look alike in GLSL may differ in the host's layout. */
    int stem = (int)strlen(value_type) - (ends_with(value_type, "_t") ? 2 : 0);
    const char *key =
        format("%s_%s%.*s%s", is_store ? "store" : "load", space_prefix(space), stem, value_type, packing);
    void **known =
        string_slot(&m->made, format("%s %p", key, is_aggregate(type) && !is_vector(type) ? (const void *)type : NULL));
    if (*known)
        return *known;
    *known = (void *)(name = name_for(&m->names, (const void *)known, key));
    Text text = {0};
    text_open(&text, "%s %s(uint64_t address%s%s)", is_store ? "void" : value_type, name,
              is_store ? format(", %s value", value_type) : "",
              space == SPACE_ANY ? ", uint line, inout u64vec3 range" : "");
    write_transfer(&(Transfer){m, &text, type, align, space, is_store});
    text_close(&text, "}");
    text_add(&m->functions, text_string(&text));
    return name;
}
