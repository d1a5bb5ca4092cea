#include "plan/regions.h"
#include "ir/liveness.h"
#include "passes/passes.h"

static bool sets_variable_of(const Stmt *stmt, const Stmt *loop) {
    const Var *var = stmt->kind == STMT_ASSIGN ? root_variable(stmt->target) : NULL;
    VarList changed = changed_variables(block_of(loop));
    return var && !is_aggregate(var->type) && CONTAINS(changed, var);
}

static bool has_nest(PieceList pieces) {
    FOR_EACH (piece, pieces)
        if (piece->nest || has_nest(piece->body) || has_nest(piece->other))
            return true;
    return false;
}

static PieceList plan_pieces(Planner *p, Block block, Surroundings around, Obstacle *obstacle);

static Piece *plan_piece(Planner *p, Block code, Surroundings around, Obstacle *obstacle) {
    Piece *piece = NEW(Piece, .code = code);
    const Stmt *stmt = around.stmt = LAST(code);
    Obstacle found = {0};
    if (stmt->kind == STMT_LOOP)
        piece->nest = plan_nest(p, code, around, &found);
    Obstacle inner = {0};
    if (!piece->nest && (stmt->kind == STMT_LOOP || stmt->kind == STMT_IF)) {
        piece->body = plan_pieces(p, stmt->body, around, &inner);
        piece->other = plan_pieces(p, stmt->other, around, &inner);
        piece->has_parts = has_nest(piece->body) || has_nest(piece->other);
    }
    if (!piece->nest && !obstacle->message)
        *obstacle = piece->has_parts || !found.message ? inner : found;
    return piece;
}

static PieceList plan_pieces(Planner *p, Block block, Surroundings around, Obstacle *obstacle) {
    PieceList pieces = {0};
    FOR_EACH (stmt, block) {
        /* The assignments right before a loop are its initialiser, which the proofs need. */
        int first = stmt_at;
        while (stmt->kind == STMT_LOOP && first > 0 && sets_variable_of(block.items[first - 1], stmt))
            first--;
        Piece *piece = plan_piece(p, (Block){block.items + first, stmt_at + 1 - first, 0}, around, obstacle);
        if (piece->nest)
            pieces.count -= stmt_at - first;
        else
            piece->code = block_of(stmt);
        piece->lifted = lift_variables(p, piece->code);
        PUSH(pieces, piece);
    }
    return pieces;
}

static void loosen_break(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    PUSH(*out,
         stmt->kind == STMT_BREAK && CONTAINS(*(Block *)context, original) ? labelled_block(NULL, (Block){0}) : stmt);
}

void plan_region_syncs(Planner *p, PieceList pieces) {
    FOR_EACH (piece, pieces) {
        const Stmt *stmt = LAST(piece->code);
        Block breaks = own_breaks(piece->code);
        if (piece->has_parts) {
            piece->sync = plan_sync(
                p, block_of(assign(variable(new_temporary("value", bool_type(), stmt->span)), stmt->value)), false);
            plan_region_syncs(p, piece->body);
            plan_region_syncs(p, piece->other);
        } else if (!piece->nest) { /* what would follow a break is taken to be touched, but not for sure */
            piece->sync = plan_sync(p, rewrite_block(&(Rewriter){&breaks, NULL, loosen_break}, piece->code), false);
            FOR_EACH (box, piece->sync.footprint.boxes)
                box->is_exact &= !breaks.count;
        }
    }
}

void add_region_nests(PieceList pieces, NestList *nests) {
    FOR_EACH (piece, pieces) {
        if (piece->nest)
            PUSH(*nests, piece->nest);
        if (piece->has_parts) {
            add_region_nests(piece->body, nests);
            add_region_nests(piece->other, nests);
        }
    }
}

/* A variable that the region declares for several pieces must be a plain number or pointer. */
static bool shares_only_scalars(PieceList pieces, VarList addressed) {
    FOR_EACH (piece, pieces) {
        const Var *var = LAST(piece->code)->kind == STMT_DECLARE ? LAST(piece->code)->target->var : NULL;
        if (var && (is_aggregate(var->type) || CONTAINS(addressed, var)))
            return false;
        if (piece->has_parts &&
            (!shares_only_scalars(piece->body, addressed) || !shares_only_scalars(piece->other, addressed)))
            return false;
    }
    return true;
}

Region *region_of(Planner *p, Block code, Surroundings outside, Obstacle *obstacle) {
    if (find_stmt(code, STMT_DEVICE))
        return NULL;
    Region *region = NEW(Region, 0);
    VarList mentioned = mentioned_variables(code), declared = declared_variables(code),
            changed = changed_variables(code);
    Table renamed = {0};
    FOR_EACH (var, declared) { /* in printed code, every variable has a name */
        Var *copy = duplicate(var, sizeof *var);
        copy->is_temporary = false;
        copy->spelling = NULL;
        if (var->storage == STORAGE_LOCAL)
            map_set(&renamed, var, variable(copy));
    }
    code = substitute(&renamed, code);
    Block whole = {0};
    append_block(&whole, code);
    FOR_EACH (var, mentioned) {
        if (CONTAINS(declared, var) || var->storage != STORAGE_LOCAL)
            continue;
        bool is_live = CONTAINS(changed, var) && (var == outside.result || outlives(p, outside, var));
        if (is_live)
            PUSH(whole, assign(variable(new_temporary("value", var->type, var->span)), variable(var)));
        if (is_live && !is_in_memory(p, var))
            PUSH(region->outputs, var);
        if (!is_in_memory(p, var) && is_live_before(code, var, is_live))
            PUSH(region->inputs, var);
    }
    region->pieces = plan_pieces(p, code, (Surroundings){.body = whole}, obstacle);
    if (!has_nest(region->pieces))
        return NULL;
    if (shares_only_scalars(region->pieces, addressed_variables(code)))
        return region;
    obstruct(obstacle, LAST(code)->span,
             "the macro that makes it also declares an array or a struct; write the loop out");
    return NULL;
}

static bool is_printable(Block code) {
    return code.count && !find_stmt(code, STMT_OPAQUE) && !find_stmt(code, STMT_DEVICE) &&
           !find_stmt(code, STMT_EXIT) && !find_unnameable(code);
}

Region *plan_region(Planner *p, const Outline *outline, Obstacle *obstacle) {
    Block code = normalise(outline->ir->body);
    if (outline->kind != OUTLINE_DECLARATION && is_printable(code))
        return region_of(p, code, surroundings_of(p, outline), obstacle);
    obstruct(obstacle, outline->span,
             "the macro that makes it also makes statements that only the host can run; "
             "give the loop a macro of its own, or write it out");
    return NULL;
}

/* The user did not ask for these loops by name, so they must not cost a refusal or a pointless launch. */
static bool are_all_welcome(PieceList pieces) {
    NestList nests = {0};
    add_region_nests(pieces, &nests);
    FOR_EACH (nest, nests) {
        if (is_narrow(nest))
            return false;
        FOR_EACH (box, nest->footprint.boxes)
            if (!has_bounds(box))
                return false;
    }
    return true;
}

Region *plan_helper_loops(Planner *p, const Outline *outline) {
    const Outline *value = outline->value && outline->value->is_spliceable ? outline->value : NULL;
    Block code = (value ? value : outline)->ir->body, all = all_statements(code);
    VarList declared = declared_variables(outline->ir->body);
    FOR_EACH (stmt, all)
        if (stmt->callee && stmt->callee->is_compute)
            return NULL;
    FOR_EACH (var, declared)
        if (!var->is_temporary && (!value || is_in_memory(p, var)))
            return NULL;
    const Stmt *call_stmt = find_stmt(code, STMT_CALL);
    bool is_bulk_move = call_stmt && starts_with(call_stmt->callee->name, "kiln_lib_mem");
    if (!call_stmt || (call_stmt->callee->is_library && !is_bulk_move) || !is_printable(code = normalise(code)) ||
        !find_stmt(code, STMT_LOOP))
        return NULL;
    Surroundings around = surroundings_of(p, outline);
    around.result = value ? value->result : NULL;
    VarList changed = changed_variables(code), inside = declared_variables(code);
    FOR_EACH (var, changed)
        if (value && var != value->result && !CONTAINS(inside, var)) /* the rest of the statement might read it */
            return NULL;
    Region *region = region_of(p, code, around, &(Obstacle){0});
    if (!region || !are_all_welcome(region->pieces))
        return NULL;
    region->value = value;
    region->needs_residents = is_bulk_move;
    return region;
}
