/* What the planner tells the user. */
#include "front/call_chain.h"
#include "plan/planner.h"

#include <string.h>

void report_obstacle(const Planner *p, Obstacle obstacle) {
    const char *name = p->function->source->function->name;
    if (obstacle.is_error)
        report(p->diagnostics, SEVERITY_ERROR, obstacle.span, "a loop of '%s' is asserted parallel, but %s", name,
               obstacle.message);
    else
        warn(p->diagnostics, WARNING_SERIAL_LOOP, obstacle.span, "a loop of '%s' runs in order on the host: %s", name,
             obstacle.message);
    Span loop = {0};
    FOR_EACH_REVERSED (refusal, p->plan->refusals)
        if (refusal.message == obstacle.message) {
            loop = refusal.loop;
            break;
        }
    note_call_chain(p->plan->program, p->function->source->function, loop, obstacle.span);
    if (obstacle.note)
        report(p->diagnostics, SEVERITY_NOTE, obstacle.note_span, "%s", obstacle.note);
}

void report_in_kernel(const Planner *p, Span span, const char *reason) {
    const Function *kernel = p->function->source->function;
    report(p->diagnostics, SEVERITY_ERROR, span, "the grid kernel '%s' cannot run: %s", kernel->name, reason);
    note_call_chain(p->plan->program, kernel, (Span){0}, span);
}

void warn_of_emulation(const Planner *p, Block kernel_body) {
    const Function *kernel = p->function->source->function;
    Block all = all_statements(kernel_body);
    FOR_EACH (stmt, all)
        if (stmt->is_emulated) {
            warn(p->diagnostics, WARNING_LONG_DOUBLE, stmt->span,
                 "the grid kernel '%s' uses 'long double', which is emulated and slow; use 'double' if that will do",
                 kernel->name);
            note_call_chain(p->plan->program, kernel, (Span){0}, stmt->span);
            return;
        }
}

void warn_of_unbounded(const Planner *p, const Nest *nest, const Box *box, Table *warned) {
    const char *name = box->access->base ? box->name : format("%.*s", (int)strcspn(box->name, "-"), box->name);
    bool is_chased = !box->access->base || box->access->table;
    if (has_bounds(box) || *string_slot(warned, name) || (is_chased && (p->extents.count || nest->knows_targets)))
        return;
    *string_slot(warned, name) = warned;
    warn(p->diagnostics, WARNING_UNKNOWN_EXTENT, box->access->expr->span,
         "%s cannot be worked out, so a GPU needs that memory in a kept range; or %s",
         format(is_chased ? "where '%s' leads" : "how far '%s' reaches", name),
         is_chased ? "name it with 'KILN_EXTENT(pointer, count);'"
         : strpbrk(name, ".->[")
             ? format("give it a size, with 'KILN_EXTENT(%s, count);'", name)
             : format("give it a size, as in '%s[count]' or 'KILN_EXTENT(%s, count);'", name, name));
}

void warn_of_no_loop(const Function *function, Diagnostics *diagnostics) {
    warn(diagnostics, WARNING_PLAIN_FUNCTION, function->span,
         "'%s' has no loop of its own and runs as plain C; put KILN_COMPUTE on the function that has the loop",
         function->name);
    FunctionList helpers = {0};
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_CALL && !stmt->callee->is_library && find_stmt(stmt->callee->body, STMT_LOOP))
            ADD_ONCE(helpers, stmt->callee);
    FOR_EACH (helper, helpers)
        report(diagnostics, SEVERITY_NOTE, helper->span, "it calls '%s', which has a loop", helper->name);
}
