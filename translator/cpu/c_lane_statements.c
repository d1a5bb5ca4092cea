/* Statements, each once for every gang in flight. Code under a mask runs only if some lane is on, unless it is
 * harmless, so what is uniform in it can be done as C would do it. */
#include "cpu/c_lanes.h"
#include "lanes/candidate.h"

enum { FEW_NODES = 16, FEW_PASSES = 16, MOST_UNROLLED_NODES = 400 };

typedef struct {
    Mask on;
    Mask in_loop; /* the lanes that have not left the innermost loop */
} Masks;

static void write_block(LaneWriter *w, Block block, Masks masks);

static Text *out_of(const LaneWriter *w) { return w->scalar.syntax.out; }

static void declare_scalar(LaneWriter *w, const Expr *var) {
    const char *declaration = var ? w->scalar.syntax.declaration(&w->scalar.syntax, var->var) : NULL;
    if (declaration)
        text_line(out_of(w), "%s%s;", declaration, is_aggregate(var->type) ? "" : " = 0");
}

void declare_in_lanes(LaneWriter *w, const Var *var) {
    const Shapes *shapes = w->gangs->shapes;
    ShapeKind shape = shape_of(shapes, variable(var)).kind;
    if (shape != SHAPE_VARYING) {
        declare_scalar(w, shape == SHAPE_UNIFORM ? variable(var) : map_get(&shapes->firsts, var));
        declare_scalar(w, map_get(&shapes->strides, var));
        return;
    }
    bool is_array = is_aggregate(var->type);
    StringList copies = {0};
    for (int gang = 0; gang < w->gangs->count; gang++)
        PUSH(copies, format("%s%s", gang_copy(w, var, gang), is_array ? format("[%ld]", var->type->length) : " = {0}"));
    text_line(out_of(w), "%s %s;", lane_name(w, "%s", lane_kind(is_array ? var->type->element : var->type)),
              join(copies, ", "));
}

static Mask new_mask(LaneWriter *w, const char *name) {
    return format("kiln_%s_", name_for(&w->scalar.names, NEW(char, 0), name));
}

static const char *any_text(const LaneWriter *w, Mask mask) {
    StringList gangs = {0};
    for (int gang = 0; gang < w->gangs->count; gang++)
        PUSH(gangs, mask_text(w, mask, gang));
    return lane_name(w, "any(%s)", join(gangs, " | "));
}

static void write_line_assignment(LaneWriter *w, const Stmt *stmt) {
    const Shapes *shapes = w->gangs->shapes;
    const Expr *stride = map_get(&shapes->strides, stmt->target->var);
    const char *first = c_expr(&w->scalar, first_lane(shapes, stmt->target));
    text_line(out_of(w), "%s = %s;", first, c_expr(&w->scalar, first_lane(shapes, stmt->value)));
    if (stride) {
        const char *target = c_expr(&w->scalar, stride);
        text_line(out_of(w), "%s = %s;", target, c_expr(&w->scalar, lane_stride(shapes, stmt->value)));
    }
}

static void write_vector_assignment(LaneWriter *w, Block block, int position, Mask mask) {
    const Stmt *stmt = block.items[position];
    bool loads = is_load(stmt->value) && !is_uniform(w->gangs->shapes, stmt->value);
    StringList gangs = {0};
    for (int gang = 0; gang < w->gangs->count; gang++) {
        const char *target = gang_copy(w, stmt->target->var, gang);
        const char *value = loads ? load_text(w, block, position, mask, gang) : lanes_text(w, stmt->value, gang);
        if (mask && map_get(&w->gangs->shapes->blended, stmt))
            value = lane_name(w, "select_%s(%s, %s, %s)", lane_kind(stmt->target->type), mask_text(w, mask, gang),
                              value, target);
        PUSH(gangs, format("%s = %s;", target, value));
    }
    text_line(out_of(w), "%s", join(gangs, " "));
}

/* Returns how many statements it has written. */
static int write_assignment(LaneWriter *w, Block block, int position, Mask mask) {
    const Stmt *stmt = block.items[position];
    ShapeKind shape = shape_of(w->gangs->shapes, stmt->target).kind;
    if (shape == SHAPE_UNIFORM && is_uniform(w->gangs->shapes, stmt->value))
        print_statements(&w->scalar.syntax, block_of(stmt));
    else if (is_load(stmt->target))
        return write_stores(w, block, position, mask);
    else if (shape == SHAPE_VARYING)
        write_vector_assignment(w, block, position, mask);
    else
        write_line_assignment(w, stmt);
    return 1;
}

/* Lanes that are off would otherwise carry the value on from one gang to the next, which would have to wait for it. */
static void write_declaration(LaneWriter *w, const Stmt *stmt) {
    const Shapes *shapes = w->gangs->shapes;
    if (is_aggregate(stmt->target->type) || shape_of(shapes, stmt->target).kind != SHAPE_VARYING ||
        map_get(&shapes->blended, stmt))
        return;
    for (int gang = 0; gang < w->gangs->count; gang++)
        text_line(out_of(w), "%s = %s;", gang_copy(w, stmt->target->var, gang),
                  lanes_text(w, zero_of(stmt->target->type), gang));
}

static bool is_quicker_than_a_branch(Block block) {
    FOR_EACH (stmt, block)
        if (stmt->kind != STMT_BREAK && stmt->kind != STMT_DECLARE &&
            !(sets_variable(stmt) && is_harmless(stmt->value)))
            return false;
    return count_nodes(block) <= FEW_NODES;
}

static void write_if_any(LaneWriter *w, Block block, Masks masks) {
    if (is_quicker_than_a_branch(block)) {
        write_block(w, block, masks);
        return;
    }
    text_open(out_of(w), "if (%s)", any_text(w, masks.on));
    write_block(w, block, masks);
    text_close(out_of(w), "}");
}

static void write_if(LaneWriter *w, const Stmt *stmt, Masks masks) {
    if (is_uniform(w->gangs->shapes, stmt->value)) {
        text_open(out_of(w), "if (%s)", c_expr(&w->scalar, stmt->value));
        write_block(w, stmt->body, masks);
        if (stmt->other.count)
            text_else(out_of(w));
        write_block(w, stmt->other, masks);
        text_close(out_of(w), "}");
        return;
    }
    Mask then = new_mask(w, "then"), otherwise = stmt->other.count ? new_mask(w, "otherwise") : NULL;
    StringList masks_of_arms = {0};
    for (int gang = 0; gang < w->gangs->count; gang++) {
        const char *among = masks.on ? format("%s & ", mask_text(w, masks.on, gang)) : "";
        PUSH(masks_of_arms, format("%s = %s%s", mask_text(w, then, gang), among, lanes_text(w, stmt->value, gang)));
        if (otherwise)
            PUSH(masks_of_arms, format("%s = %s~%s", mask_text(w, otherwise, gang), among, mask_text(w, then, gang)));
    }
    text_line(out_of(w), "%s %s;", lane_name(w, "mask"), join(masks_of_arms, ", "));
    write_if_any(w, stmt->body, (Masks){then, masks.in_loop});
    write_if_any(w, stmt->other, (Masks){otherwise, masks.in_loop});
}

static void narrow_mask(LaneWriter *w, Mask mask, const char *how, Mask by) {
    for (int gang = 0; gang < w->gangs->count; gang++)
        text_line(out_of(w), "%s &= %s%s;", mask_text(w, mask, gang), how, mask_text(w, by, gang));
}

static void leave_if_none(LaneWriter *w, Mask mask) { text_line(out_of(w), "if (!%s) break;", any_text(w, mask)); }

/* At -O2, gcc would not write these out, and so not fold what depends on the counter. */
static bool is_worth_unrolling(const LaneWriter *w, Block block, int position) {
    const Stmt *loop = block.items[position];
    int64_t passes = w->gangs->body.count && !find_stmt(loop->body, STMT_LOOP) ? constant_passes(block, position) : -1;
    return passes > 0 && passes <= FEW_PASSES &&
           passes * w->gangs->count * count_nodes(loop->body) <= MOST_UNROLLED_NODES;
}

static void write_loop(LaneWriter *w, Block block, int position, Mask around) {
    const Stmt *loop = block.items[position];
    bool diverges = map_get(&w->gangs->shapes->divergent, loop), is_same = is_uniform(w->gangs->shapes, loop->value);
    Mask on = diverges ? new_mask(w, "looping") : around;
    for (int gang = 0; diverges && gang < w->gangs->count; gang++)
        text_line(out_of(w), "%s %s = %s;", lane_name(w, "mask"), mask_text(w, on, gang), mask_text(w, around, gang));
    bool is_plain = is_same && !loop->other.count;
    if (!on && is_worth_unrolling(w, block, position))
        text_line(out_of(w), "#pragma GCC unroll %d", FEW_PASSES);
    text_open(out_of(w), "while (%s)", is_plain ? c_expr(&w->scalar, loop->value) : "1");
    write_block(w, loop->other, (Masks){on, on});
    if (is_same && !is_plain)
        text_line(out_of(w), "if (%s) break;", c_expr(&w->scalar, unary(OP_NOT, loop->value)));
    for (int gang = 0; !is_same && gang < w->gangs->count; gang++)
        text_line(out_of(w), "%s &= %s;", mask_text(w, on, gang), lanes_text(w, loop->value, gang));
    if (!is_same)
        leave_if_none(w, on);
    write_block(w, loop->body, (Masks){on, on});
    text_close(out_of(w), "}");
}

static void write_break(LaneWriter *w, Masks masks) {
    if (masks.on == masks.in_loop)
        text_line(out_of(w), "break;");
    else
        narrow_mask(w, masks.in_loop, "~", masks.on);
}

/* The first gang takes in the others, and then each lane the one half a gang away, a quarter, and so on. */
static void write_merge(LaneWriter *w, const Gangs *merge) {
    Gangs first = *merge;
    first.count = 1;
    w->gangs = &first;
    FOR_EACH (each, merge->accumulators)
        declare_in_lanes(w, each.other);
    VarList changed = changed_variables(merge->body), own = accumulated_variables(merge);
    FOR_EACH (var, changed)
        if (!CONTAINS(own, var))
            declare_in_lanes(w, var);
    for (int gang = 1, distance = w->width / 2; distance; distance /= gang++ < merge->count ? 1 : 2) {
        FOR_EACH (each, merge->accumulators)
            text_line(out_of(w), "%s = %s;", gang_copy(w, each.other, 0),
                      gang < merge->count ? gang_copy(w, each.own, gang)
                                          : lane_name(w, "swap_%s(%s, %d)", lane_kind(each.own->type),
                                                      gang_copy(w, each.own, 0), distance));
        write_block(w, merge->body, (Masks){0});
    }
    FOR_EACH (each, merge->accumulators)
        text_line(out_of(w), "%s = (%s)%s;", c_expr(&w->scalar, variable(each.merged)),
                  c_type(w->scalar.file, each.own->type),
                  lane_name(w, "lane_%s(%s, 0)", lane_kind(each.own->type), gang_copy(w, each.own, 0)));
    w->gangs = merge;
}

void write_gangs_body(LaneWriter *w, VarList declared) {
    VarList changed = changed_variables(w->gangs->body);
    FOR_EACH (var, changed)
        if (!CONTAINS(declared, var))
            declare_in_lanes(w, var);
    Mask on = w->gangs->active ? new_mask(w, "on") : NULL;
    if (on)
        text_line(out_of(w), "%s %s = %s;", lane_name(w, "mask"), mask_text(w, on, 0),
                  lane_name(w, "first(%s)", c_expr(&w->scalar, w->gangs->active)));
    write_block(w, w->gangs->body, (Masks){on, NULL});
}

/* Each branch of an #if has to name its file anew. */
static void write_directive(LaneWriter *w, const char *directive) {
    text_line(out_of(w), "#%s", directive);
    w->scalar.marked_file = "";
}

static void write_plain_loop(LaneWriter *w, const Stmt *loop) {
    write_directive(w, "ifndef __clang__");
    VarList changed = changed_variables(loop->body);
    FOR_EACH (var, changed)
        declare_scalar(w, variable(var));
    text_line(out_of(w), "#pragma GCC ivdep");
    text_open(out_of(w), "while (%s)", c_expr(&w->scalar, loop->value));
    FOR_EACH (stmt, loop->body) {
        mark_line(&w->scalar, stmt->span);
        print_statements(&w->scalar.syntax, block_of(stmt));
    }
    text_close(out_of(w), "}");
    write_directive(w, "else");
}

static void write_gangs(LaneWriter *w, const Stmt *stmt) {
    const Gangs *outer = w->gangs;
    w->gangs = gangs_of(&w->scalar.file->lanes, stmt);
    text_line(out_of(w), "{");
    out_of(w)->indent++;
    if (w->gangs->plain)
        write_plain_loop(w, w->gangs->plain);
    if (w->gangs->is_merge)
        write_merge(w, w->gangs);
    else
        write_gangs_body(w, accumulated_variables(w->gangs));
    if (w->gangs->plain)
        write_directive(w, "endif");
    text_close(out_of(w), "}");
    w->gangs = outer;
}

static int write_statement(LaneWriter *w, Block block, int position, Masks masks) {
    const Stmt *stmt = block.items[position];
    switch (stmt->kind) {
    case STMT_ASSIGN: return write_assignment(w, block, position, masks.on);
    case STMT_DECLARE: write_declaration(w, stmt); break;
    case STMT_IF: write_if(w, stmt, masks); break;
    case STMT_LOOP: write_loop(w, block, position, masks.on); break;
    case STMT_BREAK: write_break(w, masks); break;
    case STMT_BLOCK: write_gangs(w, stmt); break;
    case STMT_UPDATE:
    case STMT_DEVICE:
    case STMT_EXTENT:
    case STMT_CALL:
    case STMT_EXIT:
    case STMT_OPAQUE: print_statements(&w->scalar.syntax, block_of(stmt)); break;
    }
    return 1;
}

static void write_block(LaneWriter *w, Block block, Masks masks) {
    for (int at = 0; at < block.count;) {
        const Stmt *stmt = block.items[at];
        if (w->marks_lines && stmt->kind != STMT_DECLARE)
            mark_line(&w->scalar, stmt->span);
        at += write_statement(w, block, at, masks);
        if (!masks.in_loop || stmt->kind != STMT_IF || !has_own_break(block_of(stmt)))
            continue;
        if (masks.on == masks.in_loop) {
            leave_if_none(w, masks.on);
        } else if (at < block.count) {
            narrow_mask(w, masks.on, "", masks.in_loop);
            write_if_any(w, slice_of(block, at, block.count), masks);
            return;
        }
    }
}

void write_lane_statements(LaneWriter *w, Block block) { write_block(w, block, (Masks){0}); }
