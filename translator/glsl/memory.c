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

const char *reference_type(Module *m, const Type *type) {
    const char *name = NULL, *value_type = glsl_type(m, type);
    if (claim_name(m, format("%s_ref", value_type), &name))
        text_line(&m->types, "layout(buffer_reference, std430, buffer_reference_align = %d) buffer %s { %s value; };",
                  natural_alignment(type), name, value_type);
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

static void by_reference(const Transfer *t) {
    const char *reference = reference_type(t->m, t->type);
    text_line(t->out, "%s memory = %s(address);", reference, reference);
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

static const char *to_bits(const Transfer *t, const char *bits_type) {
    if (t->type->kind == TYPE_FLOAT && t->type->size >= 4)
        return t->type->size == 4 ? "floatBitsToUint(value)" : "doubleBitsToUint64(value)";
    return format("%s(value)", bits_type);
}

static const char *from_bits(const Transfer *t, const char *bits) {
    if (t->type->kind == TYPE_FLOAT && t->type->size >= 4)
        return format(t->type->size == 4 ? "uintBitsToFloat(%s)" : "uint64BitsToDouble(%s)", bits);
    return t->type->kind == TYPE_BOOL ? format("(%s) != 0u", bits) : format("%s(%s)", glsl_type(t->m, t->type), bits);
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
                      to_bits(t, bits_type), 8 * at_byte);
        else
            PUSH(pieces, format("%s(%s(%s)) << %ld", bits_type, function, at_offset(at_byte), 8 * at_byte));
    }
    if (!t->is_store)
        text_line(t->out, "return %s;", from_bits(t, join(pieces, " | ")));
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

void require_lookup(Module *m) {
    const char *name = NULL;
    if (!claim_name(m, "kiln_locate", &name))
        return;
    const char *load = load_function(m, integer_type(8, false), 8, SPACE_DIRECT),
               *store = store_function(m, integer_type(4, false), 4, SPACE_DIRECT);
    Text *out = &m->functions;
    m->loops = true;
    text_line(
        out,
        "// Gives the device's address of a host address, or 0. `range` is the last one found: begin, end and shift.");
    text_open(out, "uint64_t kiln_locate(uint64_t address, uint64_t size, uint line, inout u64vec3 range)");
    text_open(out, "if (address < range.x || address + size > range.y)");
    text_line(out, "uint64_t table = %s(kiln_control + %zuul);", load, offsetof(kiln_rt_control, ranges));
    text_line(out, "uint count = uint(%s(kiln_control + %zuul));", load, offsetof(kiln_rt_control, range_count));
    text_open(out, "for (; count > 1u; count -= count / 2u)");
    text_line(out, "uint64_t middle = table + %zuul * (count / 2u);", sizeof(kiln_rt_range));
    text_line(out, "table = %s(middle) <= address ? middle : table;", load);
    text_close(out, "}");
    text_line(out, "if (count > 0u)");
    text_line(out, "    range = u64vec3(%s(table), %s(table + 8ul), %s(table + 16ul));", load, load, load);
    text_open(out, "if (address < range.x || address + size > range.y)");
    text_line(out, "%s(kiln_control + %zuul, line);", store, offsetof(kiln_rt_control, fault_line));
    text_line(out, "%s(kiln_control + %zuul, %du);", store, offsetof(kiln_rt_control, fault),
              KILN_RT_FAULT_STRAY_POINTER);
    text_line(out, "return 0ul;");
    text_close(out, "}");
    text_close(out, "}");
    text_line(out, "return address + range.z;");
    text_close(out, "}");
}

const char *lookup_arguments(Module *m, const Expr *place) {
    const char *range = NULL;
    if (claim_name(m,
                   format("%s_range_%d_%d", place->name ? place->name : "last", place->span.line, place->span.column),
                   &range))
        text_line(&m->globals, "u64vec3 %s = u64vec3(0ul);", range);
    return format(", %du, %s", place->span.line, range);
}

static void in_any_space(const Transfer *t) {
    const char *arguments = t->is_store ? "(address, value)" : "(address)", *keyword = t->is_store ? "" : "return ";
    require_lookup(t->m);
    if (t->m->frame_bytes) {
        text_open(t->out, "if ((address & 0x%lxul) != 0ul)", FRAME_TAG);
        text_line(t->out, "%s%s%s;", keyword, transfer_function(t->m, t->type, t->align, SPACE_FRAME, t->is_store),
                  arguments);
        text_line(t->out, "%s", t->is_store ? "return;" : "");
        text_close(t->out, "}");
    }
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
    else if (t->space == SPACE_DIRECT && is_aligned && t->type->kind != TYPE_BOOL &&
             (!is_aggregate(t->type) || is_vector(t->type)))
        by_reference(t);
    else if (is_aggregate(t->type))
        by_parts(t);
    else if (t->space == SPACE_FRAME && is_aligned && t->type->size <= 4 &&
             t->type == integer_type(t->type->size, false))
        in_frame_word(t);
    else
        by_pieces(t, t->align < 4 ? t->align : 4);
}

static const char *transfer_function(Module *m, const Type *type, int align, Space space, bool is_store) {
    static const char *const spaces[] = {"", "frame_", "any_"};
    align = align < natural_alignment(type) ? align : natural_alignment(type);
    const char *value_type = glsl_type(m, type), *name = NULL;
    const char *packing = align < natural_alignment(type) ? format("_packed%d", align) : "";
    /* Types that look alike in GLSL may differ in the host's layout. */
    int stem = (int)strlen(value_type) - (ends_with(value_type, "_t") ? 2 : 0);
    const char *key = format("%s_%s%.*s%s", is_store ? "store" : "load", spaces[space], stem, value_type, packing);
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
