/* One gang's loads and stores. Only a gang whose lanes are all on reads the bytes between its elements, and none stores
 * to them. */
#include "cpu/c_lanes.h"
#include "lanes/places.h"

typedef struct {
    LaneWriter *w;
    const Expr *expr;
    Place place;
    Mask mask;
    int gang;
    int64_t size;
    int bits;
} GangAccess;

static GangAccess access_for(LaneWriter *w, const Expr *expr, Mask mask, int gang) {
    Place place = place_of(w->gangs->shapes, expr, number((int64_t)w->gangs->count * w->width));
    if (gang && place.kind < PLACE_INDEXED)
        place.first = offset(place.first, wrapping(OP_MULTIPLY, place.stride, number((int64_t)gang * w->width)), 1);
    /* SSE2 cannot shuffle narrow elements, and has too few wide ones in a register. */
    if (place.kind == PLACE_INTERLEAVED && w->width == 4 && expr->type->size != 4)
        place.kind = PLACE_STRIDED;
    return (GangAccess){w, expr, place, mask, gang, expr->type->size, 8 * (int)expr->type->size};
}

static const char *first_text(const GangAccess *a, int64_t elements) {
    return c_expr(&a->w->scalar, offset_bytes(a->place.first, elements * a->size));
}

static const char *addresses_text(const GangAccess *a) { return lanes_text(a->w, operand(a->expr, 0), a->gang); }

static const char *on_text(const GangAccess *a) { return mask_text(a->w, a->mask, a->gang); }

/* 64-bit lanes take two registers. */
static int per_register(const GangAccess *a) { return a->size == 8 ? a->w->width / 2 : a->w->width; }

/* Takes for each position the element that `from` gives: counted through all the registers. */
static const char *shuffled(StringList registers, const int *from, int count) {
    const char *text = registers.items[0]; // NOLINT(*NullDereference): there is at least one
    for (int next = 1; next < registers.count; next++) {
        StringList choices = {0};
        for (int i = 0; i < count; i++) {
            int source = from[i] / count;
            PUSH(choices, format("%d", source > next    ? -1
                                       : source == next ? count + from[i] % count
                                       : next == 1      ? from[i]
                                                        : i));
        }
        text = format("__builtin_shufflevector(%s, %s, %s)", text, registers.items[next], join(choices, ", "));
    }
    return text;
}

/* Unless the other members are known to be there, the last load is moved back to end at the last lane's element. */
static const char *register_load(const GangAccess *a, int half, int member) {
    int count = per_register(a), ways = a->place.ways, back = member < 0 ? ways - 1 : 0, from[16];
    member = member < 0 ? 0 : member;
    StringList registers = {0};
    for (int i = 0; i < ways; i++)
        PUSH(registers, lane_name(a->w, "load_%d(%s)", a->bits,
                                  first_text(a, (half * ways + i) * count - member - (i == ways - 1 ? back : 0))));
    if (ways == 2 && a->size == 4 && a->w->width == 8) /* gcc finds only a slower way */
        return lane_name(a->w, "every_other(%s, %d, %d)", join(registers, ", "), member, member + back);
    for (int i = 0; i < count; i++) {
        int position = i * ways + member;
        from[i] = position + (position >= (ways - 1) * count ? back : 0);
    }
    return shuffled(registers, from, count);
}

static const char *table_load(const GangAccess *a) {
    const Type *index = a->place.index->type;
    bool is_signed = index->is_signed || index->size < 4, can_gather = a->size == 4 && a->place.scale == 4 && is_signed;
    const char *table = first_text(a, 0), *indexes = lanes_text(a->w, a->place.index, a->gang);
    if (can_gather && (a->mask || a->w->width == 16))
        return lane_name(a->w, "look_up_32(%s, %s, %s)", table, indexes, on_text(a));
    if (a->mask)
        return NULL;
    return lane_name(a->w, "pick_%d(%s, %ld, %s, %d)", a->bits, table, a->place.scale, indexes, is_signed);
}

/* Null if it has to be gathered. */
static const char *placed_load(const GangAccess *a, Block block, int position) {
    LaneWriter *w = a->w;
    if (a->place.kind >= PLACE_INDEXED)
        return a->place.kind == PLACE_INDEXED ? table_load(a) : NULL;
    if (a->mask)
        return a->place.kind == PLACE_CONTIGUOUS
                   ? lane_name(w, "masked_load_%d(%s, %s)", a->bits, first_text(a, 0), on_text(a))
                   : NULL;
    if (a->place.kind == PLACE_STRIDED)
        return lane_name(w, "strided_load_%d(%s, %s)", a->bits, first_text(a, 0), c_expr(&w->scalar, a->place.stride));
    int member = member_position(block, position, a->place.ways);
    const char *low = register_load(a, 0, member);
    return a->size == 8 ? lane_name(w, "join(%s, %s)", low, register_load(a, 1, member)) : low;
}

static const char *element_load(LaneWriter *w, const Expr *element, Mask mask, int gang) {
    const char *array = gang_copy(w, operand(element, 0)->var, gang);
    if (is_uniform(w->gangs->shapes, operand(element, 1)))
        return format("%s[%s]", array, c_expr(&w->scalar, operand(element, 1)));
    const Type *held = element->type->size < 4 ? int32_type() : element->type;
    return from_bits_text(w, held,
                          lane_name(w, "own_load_%ld(%s, %s, %s)", 8 * held->size, array,
                                    lanes_text(w, operand(element, 1), gang), mask_text(w, mask, gang)));
}

const char *load_text(LaneWriter *w, Block block, int position, Mask mask, int gang) {
    const Expr *load = block.items[position]->value;
    if (load->kind == EXPR_ELEMENT)
        return element_load(w, load, mask, gang);
    GangAccess a = access_for(w, load, mask, gang);
    const char *bits = placed_load(&a, block, position);
    if (bits && a.place.holds) {
        const char *holds = c_expr(&w->scalar, a.place.holds);
        bits = format("(__builtin_expect(%s, 1) ? %s : %s)", holds, bits,
                      lane_name(w, "rare_gather_%d(%s, %s)", a.bits, addresses_text(&a), on_text(&a)));
    }
    return from_bits_text(w, load->type,
                          bits ? bits : lane_name(w, "gather_%d(%s, %s)", a.bits, addresses_text(&a), on_text(&a)));
}

static const char *stored_bits(LaneWriter *w, const Stmt *store, int gang) {
    return to_bits_text(w, store->value->type, lanes_text(w, store->value, gang));
}

static void write_register(const GangAccess *a, int64_t element, const char *bits) {
    const char *at = first_text(a, element);
    text_line(a->w->scalar.syntax.out, "%s;",
              a->w->may_bypass_cache && a->size >= 4
                  ? lane_name(a->w, "bypass_%d(%s, %s, kiln_unfit)", a->bits, at, bits)
                  : lane_name(a->w, "store_%d(%s, %s)", a->bits, at, bits));
}

static void write_registers(const GangAccess *a, Block stores) {
    int count = per_register(a), ways = stores.count, from[16];
    for (int half = 0; half < a->w->width / count; half++) {
        StringList members = {0};
        FOR_EACH (store, stores) {
            const char *bits = stored_bits(a->w, store, a->gang);
            PUSH(members, a->size == 8 ? lane_name(a->w, "%s(%s)", half ? "high" : "low", bits) : bits);
        }
        for (int part = 0; part < ways; part++) {
            for (int i = 0; i < count; i++)
                from[i] = (part * count + i) % ways * count + (part * count + i) / ways;
            write_register(a, (int64_t)(half * ways + part) * count, shuffled(members, from, count));
        }
    }
}

static void write_scatter(LaneWriter *w, const Stmt *store, Mask mask, int gang, const char *prefix) {
    const char *addresses = lanes_text(w, operand(store->target, 0), gang);
    text_line(w->scalar.syntax.out, "%s;",
              lane_name(w, "%sscatter_%ld(%s, %s, %s)", prefix, 8 * store->target->type->size, addresses,
                        stored_bits(w, store, gang), mask_text(w, mask, gang)));
}

static void write_line_store(const GangAccess *a, Block stores) {
    LaneWriter *w = a->w;
    if (!a->mask && stores.count == a->place.ways) {
        write_registers(a, stores);
        return;
    }
    const char *first = first_text(a, 0), *bits = stored_bits(w, stores.items[0], a->gang);
    text_line(w->scalar.syntax.out, "%s;",
              a->mask ? lane_name(w, "masked_store_%d(%s, %s, %s)", a->bits, first, bits, on_text(a))
                      : lane_name(w, "strided_store_%d(%s, %s, %s)", a->bits, first,
                                  c_expr(&w->scalar, a->place.stride), bits));
}

static void write_gang_stores(LaneWriter *w, Block stores, Mask mask, int gang) {
    Text *out = w->scalar.syntax.out;
    GangAccess a = access_for(w, stores.items[0]->target, mask, gang);
    if (a.place.kind >= PLACE_INDEXED || (mask && a.place.kind != PLACE_CONTIGUOUS)) {
        write_scatter(w, stores.items[0], mask, gang, "");
        return;
    }
    if (a.place.holds)
        text_open(out, "if (__builtin_expect(%s, 1))", c_expr(&w->scalar, a.place.holds));
    write_line_store(&a, stores);
    if (!a.place.holds)
        return;
    text_else(out);
    FOR_EACH (store, stores)
        write_scatter(w, store, mask, gang, "rare_");
    text_close(out, "}");
}

static void write_element_store(LaneWriter *w, const Stmt *store, Mask mask, int gang) {
    const Expr *index = operand(store->target, 1);
    const Type *held = store->value->type->size < 4 ? int32_type() : store->value->type;
    const char *value = lanes_text(w, store->value, gang), *array = gang_copy(w, root_variable(store->target), gang);
    if (!is_uniform(w->gangs->shapes, index)) {
        text_line(w->scalar.syntax.out, "%s;",
                  lane_name(w, "own_store_%ld(%s, %s, %s, %s)", 8 * held->size, array, lanes_text(w, index, gang),
                            to_bits_text(w, held, value), mask_text(w, mask, gang)));
        return;
    }
    const char *element = element_load(w, store->target, mask, gang);
    if (mask)
        value = lane_name(w, "select_%s(%s, %s, %s)", lane_kind(held), mask_text(w, mask, gang), value, element);
    text_line(w->scalar.syntax.out, "%s = %s;", element, value);
}

int write_stores(LaneWriter *w, Block block, int position, Mask mask) {
    const Stmt *store = block.items[position];
    Place place = is_store(store) ? access_for(w, store->target, mask, 0).place : (Place){0};
    Block stores =
        !mask && place.kind == PLACE_INTERLEAVED ? interleaved_stores(block, position, place.ways) : (Block){0};
    stores = stores.count ? stores : block_of(store);
    for (int gang = 0; gang < w->gangs->count; gang++)
        if (is_store(store))
            write_gang_stores(w, stores, mask, gang);
        else
            write_element_store(w, store, mask, gang);
    return stores.count;
}
