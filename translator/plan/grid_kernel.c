/* Makes a grid kernel's two functions: one thread's for GLSL, and for the CPU, one that runs whole groups. */
#include "ir/device.h"
#include "ir/verify.h"
#include "passes/passes.h"
#include "plan/grid.h"

/* How a group's number is taken apart. Division is slow, and most of all in 64 bits. */
enum { ONE_ROW, NARROW, WIDE };

const Expr *group_size(Assembly *a, int dimension) { return hand_over(a, variable(a->nest->grid->threads[dimension])); }

const Expr *group_threads(Assembly *a) {
    return binary(OP_MULTIPLY, binary(OP_MULTIPLY, group_size(a, 0), group_size(a, 1)), group_size(a, 2));
}

const Expr *thread_number(Assembly *a) {
    const Expr *number = variable(a->c->ids->local[2]);
    for (int d = 1; d >= 0; d--)
        number = binary(OP_ADD, binary(OP_MULTIPLY, number, group_size(a, d)), variable(a->c->ids->local[d]));
    return number;
}

VarList local_ids(const Assembly *a) {
    VarList ids = {0};
    for (int d = 0; d < 3; d++)
        PUSH(ids, a->c->ids->local[d]);
    return ids;
}

static void define(const Var *var, const Expr *value, Block *out) {
    PUSH(*out, declare(var));
    PUSH(*out, assign(variable(var), convert(value, var->type)));
}

/* Digit `d` of a number whose digits have these bases. */
static const Expr *digit(const Expr *number, const Expr *const bases[3], int d, const Type *type) {
    number = convert(number, type);
    for (int lower = 0; lower < d; lower++)
        number = binary(OP_DIVIDE, number, convert(bases[lower], type));
    return convert(d < 2 ? binary(OP_REMAINDER, number, convert(bases[d], type)) : number, int32_type());
}

static void define_group_ids(Assembly *a, const Expr *division, Block *out) {
    const Expr *number = variable(a->counters.items[0]), *counts[3];
    for (int d = 0; d < 3; d++)
        counts[d] = hand_over(a, variable(a->nest->grid->groups[d]));
    for (int d = 0; d < 3; d++)
        define(a->c->ids->group[d],
               select_between(binary(OP_EQUAL, division, integer_constant(int32_type(), ONE_ROW)),
                              d == 0 ? convert(number, int32_type()) : zero_of(int32_type()),
                              select_between(binary(OP_EQUAL, division, integer_constant(int32_type(), NARROW)),
                                             digit(number, counts, d, integer_type(4, false)),
                                             digit(number, counts, d, integer_type(8, false)))),
               out);
}

static const Expr *plan_division(Assembly *a) {
    const Expr *groups = variable(a->nest->counts.items[0]);
    const Expr *division = variable(new_temporary("division", int32_type(), a->nest->span));
    const Expr *by_size = select_between(binary(OP_GREATER, groups, integer_constant(int64_type(), UINT32_MAX)),
                                         integer_constant(int32_type(), WIDE), integer_constant(int32_type(), NARROW));
    const Expr *is_row = binary(OP_EQUAL, groups, convert(variable(a->nest->grid->groups[0]), int64_type()));
    PUSH(a->nest->handover, assign(division, select_between(is_row, integer_constant(int32_type(), ONE_ROW), by_size)));
    return hand_over_constant(a, division);
}

static void drop_promises(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    if (stmt->kind == STMT_EXTENT)
        keep_promise(context, stmt, original, out);
    else if (!is_device(stmt, DEVICE_SHARE) && !add_contested_store(context, stmt, original, out))
        PUSH(*out, stmt);
}

/* What one thread does, given its local and group ids. It fails by an exit. */
static Block thread_code(Assembly *a) {
    const GridIds *ids = a->c->ids;
    Block code = {0};
    for (int d = 0; d < 3; d++)
        define(ids->global[d],
               binary(OP_ADD, binary(OP_MULTIPLY, variable(ids->group[d]), group_size(a, d)), variable(ids->local[d])),
               &code);
    define(a->iteration->var,
           binary(OP_ADD, binary(OP_MULTIPLY, variable(a->counters.items[0]), convert(group_threads(a), int64_type())),
                  convert(thread_number(a), int64_type())),
           &code);
    append_block(&code, rewrite_block(&(Rewriter){a, placed, drop_promises}, a->c->subject.code));
    code = with_race_checks(a, in_shared_memory(a, with_checks(a, code), false));
    return bind_variables(a, with_logs(a, use_stack(code)));
}

static Function *new_function(const Assembly *a, const char *name, const Var *second_parameter, Block body) {
    Function *function = NEW(Function, .name = name, .span = a->nest->span, .is_normal = true,
                             .body = remove_dead_code(body, (VarList){0}, true));
    PUSH(function->parameters, a->counters.items[0]);
    PUSH(function->parameters, second_parameter);
    verify(function->body, "building a grid kernel");
    return function;
}

static Function *thread_function(Assembly *a, Block group_ids, Block code) {
    const Var *thread = new_temporary("thread", int32_type(), a->nest->span);
    const Expr *const sizes[] = {group_size(a, 0), group_size(a, 1), group_size(a, 2)};
    Block body = {0};
    append_block(&body, group_ids);
    for (int d = 0; d < 3; d++)
        define(a->c->ids->local[d], digit(variable(thread), sizes, d, integer_type(4, false)), &body);
    Table memory = {0};
    map_set(&memory, a->shared_memory->var, integer_constant(pointer_type(), SHARED_TAG));
    append_block(&body, substitute(&memory, converge(a, code, false)));
    return new_function(a, "thread", thread, body);
}

/* The CPU's subgroups have one thread. */
static void on_its_own(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (is_device(stmt, DEVICE_SUBGROUP)) {
        bool is_constant_one = stmt->variant == SUBGROUP_SIZE;
        bool ignores_value = stmt->variant <= SUBGROUP_LANE || stmt->variant == SUBGROUP_EXCLUSIVE_SCAN;
        stmt = assign(stmt->target, convert(ignores_value ? integer_constant(int32_type(), is_constant_one)
                                                          : stmt->arguments.items[0],
                                            stmt->target->type));
    }
    PUSH(*out, stmt);
}

static Function *groups_function(Assembly *a, Block group_ids, Block code) {
    const Var *length = new_temporary("length", int64_type(), a->nest->span);
    const Expr *group = variable(a->counters.items[0]);
    Block body = {0}, pass = {0};
    code = rewrite_block(&(Rewriter){NULL, NULL, on_its_own}, in_shared_memory(a, code, true));
    append_block(&pass, group_ids);
    append_block(&pass, as_thread_loops(a, converge(a, code, true), &body));
    PUSH(pass, assign(group, binary(OP_ADD, group, integer_constant(int64_type(), 1))));
    const Expr *end = define_temporary(&body, "end", binary(OP_ADD, group, variable(length)));
    PUSH(body, loop_while(binary(OP_LESS, group, end), pass));
    return new_function(a, "groups", length, body);
}

static void warn_of_divergence(Assembly *a) {
    VarList ids = local_ids(a);
    for (int d = 0; d < 3; d++)
        PUSH(ids, a->c->ids->global[d]);
    Block code = a->c->subject.code;
    if (!find_stmt(code, STMT_BLOCK) && !find_stmt(code, STMT_EXIT))
        code = rename_webs(code, ids); /* after `sum = sum_over_group(sum)`, all threads agree on `sum` */
    Uniformity uniformity = find_uniformity(code, ids, false);
    const Stmt *barrier = find_divergent_barrier(&uniformity, code);
    if (barrier)
        warn(a->c->planner->diagnostics, WARNING_DIVERGENT_BARRIER, barrier->span,
             "only some threads of a group may reach this barrier, since the way to it depends on the thread; move it "
             "out of the branch or loop, and let no thread return before it");
}

void build_grid_kernels(Assembly *a) {
    Nest *nest = a->nest;
    const Poly *groups = constant(1);
    for (int d = 0; d < 3; d++) {
        groups = times(groups, settled_value(a->c->run, nest->grid->groups[d]));
        hand_over_constant(a, variable(nest->grid->threads[d]));
    }
    PUSH(nest->counts, add_formula(nest, "groups", groups));
    PUSH(a->counters, new_temporary("group", int64_type(), nest->span));
    warn_of_divergence(a);
    plan_shared(a);
    Block group_ids = {0}, code = thread_code(a);
    define_group_ids(a, plan_division(a), &group_ids);
    nest->kernel.iteration = thread_function(a, group_ids, code);
    nest->kernel.stretch = groups_function(a, group_ids, code);
}
