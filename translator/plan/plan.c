/* Walks each compute function: first to find its nests, then to see what the statements between them need. */
#include "passes/passes.h"
#include "plan/regions.h"
#include "plan/turn.h"

typedef LIST(Obstacle) ObstacleList;

void add_nests(const Step *step, NestList *nests) {
    if (step->nest)
        PUSH(*nests, step->nest);
    if (step->region)
        add_region_nests(step->region->pieces, nests);
    FOR_EACH (child, step->children)
        add_nests(child, nests);
}

static bool has_nests(const Step *step) {
    NestList nests = {0};
    add_nests(step, &nests);
    return nests.count > 0;
}

static bool calls_compute_function(Block code) {
    Block all = all_statements(code);
    FOR_EACH (stmt, all)
        if (stmt->callee && stmt->callee->is_compute)
            return true;
    ExprList expressions = all_expressions(code);
    FOR_EACH (expr, expressions)
        if (expr->callee && expr->callee->is_compute)
            return true;
    return false;
}

static Step *find_nests(Planner *p, const Outline *outline, ObstacleList *obstacles);

static void find_nests_in_children(Planner *p, Step *step, const Stmt *loop, ObstacleList *obstacles) {
    int outer = p->ordered.count;
    VarList changed = loop ? changed_variables(block_of(loop)) : (VarList){0};
    FOR_EACH (var, changed)
        if (mentions(loop->value, var))
            PUSH(p->ordered, var);
    p->host_loops += loop != NULL;
    FOR_EACH (child, step->outline->children)
        PUSH(step->children, find_nests(p, child, obstacles));
    p->host_loops -= loop != NULL;
    p->ordered.count = outer;
}

static bool can_splice_nests(const Step *step) {
    FOR_EACH (child, step->children)
        if (has_nests(child) && !can_splice_nests(child))
            return false;
    return step->outline->is_spliceable || !(step->nest || step->region);
}

static void find_region(Planner *p, Step *step, ObstacleList *obstacles) {
    Obstacle obstacle = {0};
    step->children.count = 0;
    step->region = plan_region(p, step->outline, &obstacle);
    if (obstacle.message)
        PUSH(*obstacles, obstacle);
}

static void find_nests_in_loop(Planner *p, Step *step, const Stmt *loop, ObstacleList *obstacles) {
    const Outline *outline = step->outline;
    Obstacle obstacle = {0};
    ObstacleList inner = {0};
    Block code = normalise(outline->ir->body);
    Surroundings around = surroundings_of(p, outline);
    Nest *nest = code.count && LAST(code)->kind == STMT_LOOP ? plan_nest(p, code, around, &obstacle) : NULL;
    if (!nest && obstacle.message && has_omp_atomic(outline->ir->body)) /* no idiom, so the atomics must be real ones */
        nest = plan_nest(p, normalise(make_atomic(outline->ir->body)), around, &obstacle);
    Obstacle remaining = {0};
    if (!nest && (obstacle.write || obstacle.carried))
        step->region = plan_peeling(p, code, around);
    if (!step->region && (nest || obstacle.write || obstacle.carried))
        step->region = plan_fission(p, code, around, nest, &remaining);
    if (step->region && remaining.message)
        PUSH(*obstacles, remaining);
    if (step->region)
        return;
    bool calls = calls_compute_function(outline->ir->body);
    if (!nest || is_narrow(nest))
        find_nests_in_children(p, step, loop, &inner);
    bool has_inner_work = has_nests(step) || (calls && (!nest || is_narrow(nest)));
    if (nest && !has_inner_work && !(is_narrow(nest) && p->host_loops && !LAST(nest->parallel)->children.count)) {
        step->nest = nest;
        step->children.count = 0;
        return;
    }
    /* A loop that cannot be counted is seldom the one that was meant to be parallel. */
    if (!nest && !has_inner_work && inner.count && obstacle.is_uncounted)
        obstacle = inner.items[0];
    if (!nest && obstacle.message && (!has_inner_work || obstacle.is_error || loop->is_asserted))
        PUSH(*obstacles, obstacle);
    FOR_EACH (each, inner)
        if (has_inner_work || each.is_error)
            PUSH(*obstacles, each);
}

static Step *find_nests(Planner *p, const Outline *outline, ObstacleList *obstacles) {
    Step *step = NEW(Step, .outline = outline);
    const Stmt *loop = own_loop(outline);
    if (loop)
        find_nests_in_loop(p, step, loop, obstacles);
    else if (outline->children.count)
        find_nests_in_children(p, step, NULL, obstacles);
    else if (outline->is_spliceable && outline->kind <= OUTLINE_DECLARATION)
        step->region = plan_helper_loops(p, outline);
    if (outline->is_spliceable && !can_splice_nests(step) && outline != p->function->source->outline)
        find_region(p, step, obstacles);
    return step;
}

/* Nests whose text is shared with a neighbouring statement's, right in the function's body. */
static void drop_unspliceable_nests(Step *body, ObstacleList *obstacles) {
    FOR_EACH (child, body->children) {
        if (can_splice_nests(child))
            continue;
        const char *why = child->outline->text.file == body->outline->text.file
                              ? "its macro makes several statements; put them in braces"
                              : "it comes from an #include in the function's body; put braces around the #include";
        PUSH(*obstacles, (Obstacle){child->outline->span, why, .note = NULL});
        *child = (Step){.outline = child->outline};
    }
}

static const char *why_unspliceable(const ComputeFunction *source) {
    return format("%s; %s", source->unspliceable, source->remedy ? source->remedy : "write its definition out");
}

static void accept_nests(Planner *p) {
    NestList nests = {0};
    Table warned = {0};
    add_nests(p->function->body, &nests);
    FOR_EACH (nest, nests) {
        const char *name = p->function->source->function->name;
        nest->name = nests.count > 1 ? format("%s_%d", name, nest_at + 1) : name;
        PUSH(p->plan->nests, nest);
        FOR_EACH (box, nest->footprint.boxes) {
            const Var *base = box->access->base && !box->access->is_on_host ? box->access->base->var : NULL;
            const Var *object = base && base->is_sized_array ? base : base ? base->object : NULL;
            if (object && object->storage == STORAGE_LOCAL)
                ADD_ONCE(p->on_device, object);
            if (!box->access->is_on_host)
                warn_of_unbounded(p, nest, box, &warned);
        }
    }
}

static void plan_grid_kernel(Plan *plan, const ComputeFunction *source, Diagnostics *diagnostics) {
    Planner p = {plan, diagnostics, NEW(FunctionPlan, .source = source), .host_loops = 0};
    if (source->unspliceable) {
        report_in_kernel(&p, source->function->span, why_unspliceable(source));
        return;
    }
    find_extents(&p);
    p.function->body = NEW(Step, .outline = source->outline, .nest = plan_grid(&p));
    if (!p.function->body->nest)
        return;
    PUSH(plan->functions, p.function);
    accept_nests(&p);
    p.function->guarded = p.on_device;
    plan_turn(&p);
}

static void plan_function(Plan *plan, const ComputeFunction *source, Diagnostics *diagnostics) {
    const Function *function = source->function;
    if (source->unspliceable) {
        warn(diagnostics, WARNING_PLAIN_FUNCTION, function->span, "'%s' runs as plain C, since %s", function->name,
             why_unspliceable(source));
        return;
    }
    Planner p = {plan, diagnostics, NEW(FunctionPlan, .source = source), .escaping = escaping_variables(function)};
    PUSH(plan->functions, p.function);
    if (function->asks_thread && source->pragmas.count) {
        warn(diagnostics, WARNING_PLAIN_FUNCTION, function->span,
             "'%s' is left to OpenMP, since it asks for its thread's number; mark a function that has only the loop",
             function->name);
        *p.function =
            (FunctionPlan){source, NEW(Step, .outline = source->outline), .is_eager = true, .keeps_pragmas = true};
        return;
    }
    find_extents(&p);
    ObstacleList obstacles = {0};
    p.function->body = find_nests(&p, source->outline, &obstacles);
    drop_unspliceable_nests(p.function->body, &obstacles);
    FOR_EACH (obstacle, obstacles)
        report_obstacle(&p, obstacle);
    if (!obstacles.count && !has_nests(p.function->body) && !calls_compute_function(function->body))
        warn_of_no_loop(function, diagnostics);
    accept_nests(&p);
    fuse_neighbours(&p, p.function->body);
    plan_host_code(&p);
    plan_turn(&p);
}

Plan *make_plan(const Program *program, PlanOptions options, Diagnostics *diagnostics) {
    Plan *plan = NEW(Plan, .program = program, .options = options);
    FOR_EACH (source, program->functions)
        (source->function->is_kernel ? plan_grid_kernel : plan_function)(plan, source, diagnostics);
    return plan;
}
