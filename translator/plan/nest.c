/* Puts a nest together: what the host works out, hands over and takes back. */
#include "analysis/bounds.h"
#include "ir/device.h"
#include "ir/liveness.h"
#include "passes/passes.h"
#include "plan/assembly.h"

enum { FEW_ITERATIONS = 16 };
/* Beyond this, drivers spill a thread's arrays to memory anyway, and take long to compile them. */
enum { MOST_PRIVATE_BYTES = 4096 };

const Var *new_argument(Assembly *a, const char *name, const Type *type, int base, bool is_shift) {
    Var *var = NEW(Var, .name = name, .type = type, .storage = STORAGE_ARGUMENT);
    PUSH(a->nest->arguments, (Argument){.var = var, .base = base, .is_shift = is_shift});
    return var;
}

static int base_to_move_by(const Assembly *a, const Var *var) {
    if (!a->moves_pointers || var->type != pointer_type())
        return -1;
    return INDEX_OF(a->nest->footprint.bases, base_of(settled_value(a->c->run, var)));
}

const Expr *hand_over(Assembly *a, const Expr *value) {
    if (value->kind == EXPR_CONSTANT)
        return value;
    const Var *var = value->var;
    int64_t known = 0;
    if (var->type->kind == TYPE_INTEGER && is_number(map_get(&a->c->run->settled, var), &known))
        return integer_constant(var->type, known);
    if (!map_get(&a->arguments, var)) {
        /* Narrow push constants are a feature that devices may lack. */
        const Type *type = var->type->size >= 4 ? var->type : is_half(var->type) ? float_type(4) : int32_type();
        const Expr *argument = variable(new_argument(a, var->name, type, base_to_move_by(a, var), false));
        PUSH(a->nest->handover, assign(argument, convert(value, type)));
        map_set(&a->arguments, var, convert(argument, var->type));
    }
    return map_get(&a->arguments, var);
}

const Expr *hand_over_constant(Assembly *a, const Expr *value) {
    const Expr *argument = hand_over(a, value);
    int constants = 0;
    FOR_EACH (each, a->nest->arguments)
        constants += each.constant > 0;
    FOR_EACH (each, a->nest->arguments)
        if (each.var == argument->var && !each.constant)
            a->nest->arguments.items[each_at].constant = constants + 1;
    return argument;
}

const Stmt *advance(const Var *var, const Expr *passes, const Expr *step) {
    if (var->type == pointer_type() && step->kind == EXPR_CONSTANT)
        return assign(variable(var), offset(variable(var), passes, step->integer));
    if (var->type == pointer_type())
        return assign(variable(var), offset(variable(var), binary(OP_MULTIPLY, passes, step), 1));
    /* Unsigned, since the distance may not fit a signed type even though both ends do. */
    const Type *type = integer_type(var->type->size == 8 ? 8 : 4, false);
    const Expr *distance = binary(OP_MULTIPLY, convert(passes, type), convert(step, type));
    return assign(variable(var), convert(binary(OP_ADD, convert(variable(var), type), distance), var->type));
}

const Var *add_formula(Nest *nest, const char *name, const Poly *value) {
    PUSH(nest->formulas, (Formula){new_temporary(name, int64_type(), nest->span), value});
    return LAST(nest->formulas).var;
}

static void plan_dimensions(Assembly *a) {
    Nest *nest = a->nest;
    FOR_EACH (loop, a->c->parallel) {
        const Poly *count = shifted(greatest(loop->count, constant(0)), is_tail_tested(loop->stmt));
        PUSH(nest->counts, add_formula(nest, "count", count));
        if (loop_at > 0)
            PUSH(nest->inner_counts, hand_over(a, variable(LAST(nest->counts)))->var);
        PUSH(a->counters, new_temporary("pass", int64_type(), loop->stmt->span));
    }
    const Loop *outermost = a->c->run->root->children.items[0];
    for (const Loop *loop = LAST(a->c->parallel); loop->parent; loop = loop->parent)
        for (int i = 0; i < loop->inductions.count && (loop == outermost || CONTAINS(a->c->parallel, loop)); i++) {
            const Induction *induction = &loop->inductions.items[i];
            int64_t step = 0;
            if (is_number(induction->step, &step))
                map_set(&a->steps, induction, integer_constant(int64_type(), step));
            else if (!induction->step->loop)
                map_set(&a->steps, induction,
                        variable(add_formula(nest, format("%s_step", induction->var->name), induction->step)));
        }
}

static void plan_epilogue(Assembly *a) {
    const Candidate *c = a->c;
    Nest *nest = a->nest;
    const Loop *loop = c->run->root->children.items[0];
    const Poly *passes = shifted(greatest(loop->count, constant(0)), is_tail_tested(c->loop));
    const Var *count = loop == c->parallel.items[0] ? nest->counts.items[0] : add_formula(nest, "count", passes);
    Block finals = {0};
    FOR_EACH (induction, loop->inductions) {
        const Expr *step = map_get(&a->steps, &loop->inductions.items[induction_at]);
        if (step && !fold_of(c, induction.var))
            PUSH(finals, advance(induction.var, variable(count), step));
    }
    if (!is_tail_tested(c->loop))
        append_block(&finals, c->loop->other);
    nest->epilogue = remove_dead_code(finals, c->live, true);
    add_state_results(a);
    append_block(&nest->epilogue, c->subject.epilogue);
}

static bool is_output(const Nest *nest, const Var *var) {
    FOR_EACH (output, nest->outputs)
        if (output.var == var)
            return true;
    return false;
}

static void plan_inputs_and_outputs(const Candidate *c, Nest *nest) {
    Block all = {0};
    append_block(&all, c->subject.prologue);
    append_block(&all, c->subject.code);
    VarList declared = declared_variables(all), mentioned = mentioned_variables(all);
    Block host = {0};
    append_block(&host, c->subject.prologue);
    append_block(&host, nest->handover);
    append_block(&host, nest->epilogue);
    VarList ids = id_variables(c->ids);
    for (int d = 0; d < 3 && nest->grid; d++) {
        ADD_ONCE(nest->footprint.inputs, nest->grid->groups[d]);
        ADD_ONCE(nest->footprint.inputs, nest->grid->threads[d]);
    }
    FOR_EACH (var, mentioned) {
        if (CONTAINS(declared, var) || var->storage != STORAGE_LOCAL || CONTAINS(ids, var))
            continue;
        bool is_returned = CONTAINS(c->live, var) && !is_output(nest, var);
        if (is_returned)
            PUSH(nest->outputs, (Output){var, NULL});
        if (is_live_before(all, var, false) || is_live_before(host, var, is_returned))
            ADD_ONCE(nest->footprint.inputs, var);
    }
}

/* The footprint speaks of the values that variables had before the prologue. */
static void plan_prologue(const Candidate *c, Nest *nest) {
    VarList changed = changed_variables(c->subject.prologue);
    FOR_EACH (var, nest->footprint.inputs) {
        if (!CONTAINS(changed, var) || var->type->kind == TYPE_FLOAT)
            continue;
        const Expr *saved = variable(new_temporary(format("%s_before", var->name), var->type, var->span));
        PUSH(nest->prologue, assign(saved, variable(var)));
        map_set(&nest->footprint.atom_values, intern_atom((Atom){.kind = ATOM_INPUT, .var = var, .type = var->type}),
                saved);
    }
    append_block(&nest->prologue, c->subject.prologue);
}

static void lay_out_arguments(Nest *nest) {
    __typeof__(nest->arguments) ordered = {0};
    for (int size = 8; size >= 4; size -= 4)
        FOR_EACH (argument, nest->arguments) {
            if (argument.var->type->size != size)
                continue;
            argument.offset = nest->arguments_size;
            nest->arguments_size += size;
            PUSH(ordered, argument);
        }
    nest->arguments = ordered;
    nest->arguments_size = (int)round_up(nest->arguments_size, 8);
}

static void estimate_passes(Nest *nest, const Loop *loop) {
    FOR_EACH (child, loop->children) {
        map_set(&nest->most_passes, child, upper_bound(&(Bounder){0}, child->outside, child->count));
        estimate_passes(nest, child);
    }
}

static void mark_speculation(const Candidate *c, const Footprint *footprint) {
    FOR_EACH (fold, c->folds)
        FOR_EACH (access, c->run->accesses) {
            Box *box = CONTAINS(fold.speculated, access->expr) ? map_get(&footprint->box_of, access) : NULL;
            if (box)
                box->must_be_readable = true;
        }
}

bool is_narrow(const Nest *nest) {
    const Poly *iterations = constant(1);
    FOR_EACH (loop, nest->parallel)
        iterations = times(iterations, loop->count);
    return is_number(iterations, NULL) && constant_term(iterations) < FEW_ITERATIONS;
}

static bool is_straight(const Nest *nest, const Loop *loop) {
    FOR_EACH (child, loop->children)
        if (!CONTAINS(nest->parallel, child) || !is_straight(nest, child))
            return false;
    return !loop->has_hidden_loops;
}

bool has_lookups(const Nest *nest) {
    FOR_EACH (box, nest->footprint.boxes)
        if (box->is_looked_up)
            return true;
    return false;
}

static int64_t private_bytes(const Function *function) {
    VarList declared = declared_variables(function->body);
    int64_t bytes = 0;
    FOR_EACH (var, declared)
        bytes += is_aggregate(var->type) && var->type->size >= LARGE_VARIABLE ? var->type->size : 0;
    return bytes;
}

static bool has_long_moves(const Function *function) {
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_ASSIGN && leaf_count(stmt->target->type) > LONG_MOVE)
            return true;
    return false;
}

static void plan_room(Nest *nest) {
    FunctionList functions = {0};
    add_called_functions(&functions, nest->kernel.iteration->body);
    PUSH(functions, nest->kernel.iteration);
    int64_t bytes = 0;
    FOR_EACH (function, functions) {
        bytes += private_bytes(function);
        nest->has_long_moves |= has_long_moves(function);
    }
    nest->has_stack = find_device(nest->kernel.iteration->body, DEVICE_STACK);
    nest->is_roomy = nest->has_stack || bytes > MOST_PRIVATE_BYTES;
}

/* A failed assert may stand before a read that would fault. */
static void doubt_reads(const Candidate *c, const Footprint *footprint) {
    if (find_failure(c->subject.code) || c->planner->plan->options.check)
        FOR_EACH (box, footprint->boxes)
            box->is_exact &= box->access->is_write && !c->planner->plan->options.check;
}

static void plan_loop_kernels(Assembly *a) {
    plan_bins(a);
    plan_dimensions(a);
    plan_state(a);
    build_kernels(a);
    plan_epilogue(a);
}

Nest *build_nest(Candidate *c) {
    Nest *nest = NEW(Nest, .span = c->loop->span, .footprint = c->footprint, .loops = c->run->root,
                     .parallel = c->parallel, .grid = c->grid);
    Assembly a = {.c = c,
                  .nest = nest,
                  .iteration = variable(new_temporary("iteration", int64_type(), (Span){0})),
                  .failed = NEW(Label, .reason = "it fails")};
    FOR_EACH (fold, c->folds)
        PUSH(nest->folds, fold);
    choose_extents(c->planner, &nest->footprint);
    mark_speculation(c, &nest->footprint);
    place_accesses(&a);
    doubt_reads(c, &nest->footprint);
    (nest->grid ? build_grid_kernels : plan_loop_kernels)(&a);
    nest->stores_pointers = stores_addresses(&a);
    plan_room(nest);
    plan_reachable(&a);
    plan_inputs_and_outputs(c, nest);
    plan_prologue(c, nest);
    lay_out_arguments(nest);
    estimate_passes(nest, nest->loops);
    nest->is_straight = !nest->grid && is_straight(nest, nest->loops) && !has_lookups(nest) && !nest->is_roomy &&
                        !nest->has_long_moves && !nest->watched_slots;
    c->planner->function->declares_extents |= nest->checked_extents.count > 0;
    return nest;
}
