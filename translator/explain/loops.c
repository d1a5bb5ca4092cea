/* Gives each loop of a function its verdict. A loop that was split may have several. */
#include "explain/findings.h"
#include "ir/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const ComputeFunction *source;
    Table *refusals;
    Table in_kernels; /* by place */
    LoopFindingList found;
} Judge;

static void **place_slot(Table *table, Span span) {
    const Span *inner = span.in_macro ? span.in_macro : &(Span){0};
    return string_slot(table, format("%s:%d:%d:%d:%d", span.file ? span.file : "", span.line, span.column, inner->line,
                                     inner->column));
}

/* The first counts: later ones are about the loop rewritten or in parts. */
Table index_refusals(const Plan *plan) {
    Table refusals = {0};
    FOR_EACH_REVERSED (refusal, plan->refusals)
        if (refusal.message)
            *place_slot(&refusals, refusal.loop) = (void *)&plan->refusals.items[refusal_at];
    return refusals;
}

/* A message reads "what; how to fix it". */
static void add_refusal(LoopFinding *finding, const Refusal *refusal) {
    const char *fix = strstr(refusal->message, "; ");
    bool is_wanted = finding->verdict == VERDICT_SERIAL;
    PUSH(finding->remarks,
         (Remark){is_wanted ? "blocked" : "because",
                  fix ? format("%.*s", (int)(fix - refusal->message), refusal->message) : refusal->message,
                  refusal->span});
    if (fix && is_wanted)
        PUSH(finding->remarks, (Remark){.label = "fix", .text = fix + strlen("; ")});
}

static LoopFinding *add_finding(Judge *judge, Span span, Verdict verdict, const Nest *nest) {
    PUSH(judge->found, (LoopFinding){.span = span, .position = judge->found.count, .verdict = verdict, .nest = nest});
    const Refusal *refusal = verdict >= VERDICT_IN_THREAD ? *place_slot(judge->refusals, span) : NULL;
    if (refusal)
        add_refusal(&LAST(judge->found), refusal);
    return &LAST(judge->found);
}

static void add_parallel_loop(Judge *judge, const Nest *nest, const Loop *loop) {
    RemarkList grounds = {0};
    LoopFinding *finding = add_finding(judge, loop->stmt->span, find_grounds(nest, &grounds), nest);
    const char *count = formula_of(loop->count);
    if (loop != nest->parallel.items[0]) {
        PUSH(finding->remarks, (Remark){.label = "kernel",
                                        .text = format("%s, collapsed into the loop at line %d", nest->name,
                                                       nest->parallel.items[0]->stmt->span.line)});
        return;
    }
    PUSH(finding->remarks,
         (Remark){.label = "kernel",
                  .text = count && nest->parallel.count == 1 && loop->is_counted && !loop->stmt->other.count
                              ? format("%s, of %s iterations", nest->name, count)
                              : nest->name});
    FOR_EACH (ground, grounds)
        PUSH(finding->remarks, ground);
}

static void add_kernel_loops(Judge *judge, const Nest *nest, const Loop *parent) {
    FOR_EACH (loop, parent->children) {
        if (nest->grid && CONTAINS(nest->parallel, loop)) { /* it stands for an identifier */
            add_kernel_loops(judge, nest, loop);
            continue;
        }
        void **seen = place_slot(&judge->in_kernels, loop->stmt->span);
        if (CONTAINS(nest->parallel, loop))
            add_parallel_loop(judge, nest, loop);
        else if (is_users(loop->stmt->span) && *seen != nest)
            add_finding(judge, loop->stmt->span, VERDICT_IN_THREAD, nest);
        *seen = (void *)nest;
        add_kernel_loops(judge, nest, loop);
    }
}

static bool launches(Judge *judge, const Outline *outline) {
    Block all = all_statements(outline->ir->body);
    FOR_EACH (stmt, all)
        if ((stmt->kind == STMT_LOOP && *place_slot(&judge->in_kernels, stmt->span)) ||
            (stmt->callee && stmt->callee->is_compute))
            return true;
    return false;
}

static const char *reason_for_no_kernel(const Judge *judge) {
    if (judge->source->unspliceable)
        return judge->source->unspliceable;
    if (judge->source->function->asks_thread && judge->source->pragmas.count)
        return "the function asks for its thread's number, and is left to OpenMP";
    return "it has too few iterations to be worth a launch, or its macro cannot be taken apart";
}

static void add_host_loop(Judge *judge, const Outline *outline, Span span) {
    LoopFinding *finding = add_finding(judge, span, launches(judge, outline) ? VERDICT_LAUNCHES : VERDICT_SERIAL, NULL);
    if (!finding->remarks.count && finding->verdict == VERDICT_SERIAL)
        PUSH(finding->remarks, (Remark){.label = "because", .text = reason_for_no_kernel(judge)});
}

static void add_other_loops(Judge *judge, const Outline *outline, const Nest *around) {
    const Stmt *loop = own_loop(outline);
    const Nest *nest = loop ? *place_slot(&judge->in_kernels, loop->span) : NULL;
    if (loop && !nest && around)
        add_finding(judge, loop->span, VERDICT_IN_THREAD, around);
    else if (loop && !nest)
        add_host_loop(judge, outline, loop->span);
    FOR_EACH (child, outline->children)
        add_other_loops(judge, child, nest ? nest : around);
}

/* The nest is null after an error. */
static void add_grid_kernel(Judge *judge, const Nest *nest) {
    const Outline *body = judge->source->outline;
    Span span = judge->source->function->span;
    if (!nest)
        return;
    LoopFinding *finding = add_finding(judge, span, VERDICT_GRID, nest);
    find_grid_facts(nest, &finding->remarks);
    add_other_loops(judge, body, nest);
}

static int compare_findings(const void *left, const void *right) {
    const LoopFinding *a = left, *b = right;
    int order = strcmp(a->span.file, b->span.file);
    order = order                          ? order
            : a->span.line != b->span.line ? a->span.line - b->span.line
                                           : a->span.column - b->span.column;
    return order ? order : a->position - b->position;
}

LoopFindingList find_verdicts(const ComputeFunction *source, NestList nests, Table *refusals) {
    Judge judge = {.source = source, .refusals = refusals};
    FOR_EACH (nest, nests)
        add_kernel_loops(&judge, nest, nest->loops);
    if (source->function->is_kernel)
        add_grid_kernel(&judge, nests.count ? nests.items[0] : NULL);
    else
        add_other_loops(&judge, source->outline, NULL);
    LoopFindingList found = judge.found;
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, compare_findings);
    return found;
}
