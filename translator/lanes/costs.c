/* Rough costs, to choose between lanes across one loop, along another, or none. */
#include "lanes/candidate.h"
#include "lanes/library.h"
#include "lanes/prepare.h"

enum { LEAST_CALL = 30, DIVISION = 5, TINY_PASS = 40, SMALL_PASS = 24, MIDDLING_PASS = 160 };
static const double scalar_integer = 0.5, divergence = 1.5, share_of_an_arm = 0.6;

typedef struct {
    const Vectoriser *v;
    const Shapes *shapes;
    int width;
} Costing;

static bool is_vector(const Costing *c, const Expr *expr) {
    return c->shapes && shape_of(c->shapes, expr).kind == SHAPE_VARYING;
}

static bool divides(const Expr *expr) {
    return expr->kind == EXPR_BINARY && (expr->op == OP_DIVIDE || expr->op == OP_REMAINDER);
}

static bool is_power_of_two(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && expr->integer > 0 && !(expr->integer & (expr->integer - 1));
}

/* The C library branches where devlib works out both ways, and has tables. */
static double call_cost(const Costing *c, const Expr *call, bool is_in_lanes) {
    if (is_rounded(call) || is_unwrapped(call))
        return 0;
    if (is_in_lanes ? lane_operation(call->callee, c->width) != NULL : is_brief_math(call->callee))
        return call->operands.count == 3 ? 1 : 2;
    const Gangs *body = library_in_lanes(c->v->planner, call->callee);
    if (body && is_in_lanes)
        return cost_of(c->v, body->body, body->shapes);
    return LEAST_CALL + (body && !find_stmt(body->body, STMT_LOOP) ? cost_of(c->v, body->body, NULL) / 2 : 0);
}

static double scalar_cost(const Costing *c, const Expr *expr) {
    if (expr->kind == EXPR_CALL)
        return call_cost(c, expr, false);
    if (divides(expr) && !is_power_of_two(operand(expr, 1)))
        return DIVISION;
    if (expr->kind == EXPR_OFFSET ||
        (expr->kind == EXPR_CONVERT && is_whole_number(operand(expr, 0)->type) && is_whole_number(expr->type)))
        return 0;
    return is_whole_number(expr->type) ? scalar_integer : 1;
}

/* Most processors have no vector instruction to divide integers, nor to multiply or convert those of 64 bits. */
static double vector_cost(const Costing *c, const Expr *expr) {
    const Type *from = operand(expr, 0)->type, *to = expr->type;
    double registers = from->size == 8 || to->size == 8 ? 2 : 1;
    if (expr->kind == EXPR_CALL)
        return call_cost(c, expr, true) * (lane_operation(expr->callee, c->width) ? registers : 1);
    bool is_long = (is_whole_number(from) && from->size == 8) || (is_whole_number(to) && to->size == 8);
    double cost = scalar_cost(c, expr);
    if (is_long && expr->kind != EXPR_BITCAST &&
        (from->kind == TYPE_FLOAT || (divides(expr) && !is_power_of_two(operand(expr, 1)))))
        return (cost + 2) * c->width;
    if (is_long && ((expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY) ||
                    (expr->kind == EXPR_CONVERT && to->kind == TYPE_FLOAT)))
        return 6 * registers;
    if (is_risky_division(expr))
        return (double)DIVISION * c->width;
    return (cost < 1 || (divides(expr) && is_power_of_two(operand(expr, 1))) ? 1 : cost) * registers;
}

static double expr_cost(const Costing *c, const Expr *expr);

static double access_cost(const Costing *c, const Expr *access, bool is_masked) {
    Place place = place_of(c->shapes, access, number(c->width));
    double registers = access->type->size == 8 ? 2 : 1, by_lane = c->width;
    switch (place.kind) {
    case PLACE_SAME: return 1;
    case PLACE_CONTIGUOUS:
        return !is_masked ? registers : c->width == 4 || access->type->size < 4 ? by_lane : 2 * registers;
    case PLACE_INTERLEAVED: return is_masked ? 3 * by_lane : registers * place.ways;
    case PLACE_STRIDED: return (is_masked ? 3 : 2.5) * by_lane;
    case PLACE_INDEXED: return (is_masked ? 3 : 2.5) * by_lane + expr_cost(c, place.index);
    case PLACE_ANYWHERE: break;
    }
    return 3.5 * by_lane + expr_cost(c, operand(access, 0));
}

static double expr_cost(const Costing *c, const Expr *expr) {
    double cost = !expr->operands.count ? 0 : is_vector(c, expr) ? vector_cost(c, expr) : scalar_cost(c, expr);
    FOR_EACH (each, expr->operands)
        cost += expr_cost(c, each);
    return cost;
}

/* The compiler folds a scalar address into the instruction, or steps it along. */
static double operand_cost(const Costing *c, const Stmt *stmt, const Expr *expr) {
    if (!is_load(expr))
        return expr_cost(c, expr);
    if (!c->shapes || (expr->kind == EXPR_ELEMENT && is_uniform(c->shapes, operand(expr, 1))))
        return 1;
    return expr->kind == EXPR_ELEMENT ? 3 * c->width : access_cost(c, expr, map_get(&c->shapes->masked, stmt));
}

double passes_of(Block block, int position) {
    int64_t passes = constant_passes(block, position);
    return passes < 0 ? USUAL_PASSES : (double)passes;
}

double cost_of(const Vectoriser *v, Block block, const Shapes *shapes) {
    Costing c = {v, shapes, v->width};
    double total = 0;
    FOR_EACH (stmt, block) {
        double cost = cost_of(v, stmt->body, shapes) + cost_of(v, stmt->other, shapes);
        if (stmt->kind == STMT_IF)
            cost = shapes && !is_uniform(shapes, stmt->value) ? cost + 2 : cost * share_of_an_arm + 1;
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own)
            cost += operand_cost(&c, stmt, expr);
        if (stmt->kind == STMT_LOOP)
            cost *= passes_of(block, stmt_at) * (shapes && map_get(&shapes->divergent, stmt) ? divergence : 1);
        total += cost + (shapes && map_get(&shapes->blended, stmt));
    }
    return total;
}

/* The registers for what the pass's own loops hand from one of their passes to the next. */
static int carried_registers(const Shapes *shapes, Block pass, bool *diverges) {
    Table definitions = count_definitions(pass, (VarList){0});
    VarList carried = {0};
    Block all = all_statements(pass);
    FOR_EACH (stmt, all) {
        VarList changed = stmt->kind == STMT_LOOP ? changed_variables(block_of(stmt)) : (VarList){0};
        *diverges |= map_get(&shapes->divergent, stmt) != NULL;
        FOR_EACH (var, changed)
            if (definitions_of(&definitions, var) > 1 && shape_of(shapes, variable(var)).kind == SHAPE_VARYING)
                ADD_ONCE(carried, var);
    }
    int registers = 0;
    FOR_EACH (var, carried)
        registers += is_aggregate(var->type) ? MIDDLING_PASS : var->type->size == 8 ? 2 : 1;
    return registers;
}

static bool has_costly_access(const Shapes *shapes, Block pass) {
    ExprList accesses = accesses_in(pass, false);
    FOR_EACH (access, accesses)
        if (place_of(shapes, access, number(1)).kind > PLACE_CONTIGUOUS)
            return true;
    return false;
}

/* More gangs hide the time that each operation waits for the one before, as far as the registers go. Where nothing
 * waits, they only share the cost of the loop. */
static int wanted_gangs(const LaneLoop *l, Block pass) {
    const Shapes *shapes = shapes_of_pass(l, pass, l->done, false);
    bool diverges = false;
    int carried = carried_registers(shapes, pass, &diverges), nodes = count_nodes(pass);
    int registers = carried + l->folding.registers;
    if (nodes > MIDDLING_PASS || registers > (diverges ? 6 : 4) || (!carried && has_costly_access(shapes, pass)))
        return 1;
    if (!registers)
        return cost_of(l->v, pass, shapes) > TINY_PASS || find_stmt(pass, STMT_IF) ? 1 : 2;
    return registers == 1 && !diverges && (carried || nodes <= SMALL_PASS) ? 4 : 2;
}

/* A group's rows are seldom longer than 16 threads, and four lanes are only a fallback. */
int choose_gangs(const LaneLoop *l, Block pass) {
    int most = l->v->nest->grid && l->loop->is_independent ? 16 / l->v->width : 4;
    if (is_narrow_pass(l, pass))
        return most;
    int wanted = wanted_gangs(l, unshared(pass));
    most = l->v->width == 4 ? 2 : most;
    return wanted < most ? wanted : most;
}
