/* Which loops the CPU fuses or runs in vector lanes, and why others get no lanes. It speaks for AVX2. */
#include "lanes/lanes.h"
#include "explain/findings.h"

enum { WIDTH = 8 };

static void add_remark(LoopFindingList loops, const Nest *nest, Span span, const char *label, const char *text) {
    for (LoopFinding *loop = loops.items; loop && loop < loops.items + loops.count; loop++) {
        if (loop->nest != nest || loop->span.line != span.line || loop->span.column != span.column)
            continue;
        FOR_EACH (remark, loop->remarks)
            if (equal(remark.text, text))
                return;
        PUSH(loop->remarks, (Remark){.label = label, .text = text});
        return;
    }
}

static const char *verdict_text(const Nest *nest, const LaneKernel *planned, LaneVerdict verdict) {
    if (verdict.refusal)
        return format("%s: %s", nest->grid && verdict.is_independent && planned->stretch ? "not everywhere" : "no",
                      verdict.refusal);
    const char *what = !verdict.is_independent ? "passes" : nest->grid ? "threads" : "iterations";
    if (verdict.is_independent && planned->tile)
        return format("yes, in tiles of %d rows that share their loads", TILE_ROWS);
    StringList ones = {0};
    FOR_EACH (var, verdict.ones)
        PUSH(ones, format("'%s'", var->name));
    return format("yes, %d %s at a time with AVX2%s", verdict.gangs * WIDTH, what,
                  ones.count ? format(", where %s %s 1", listed(ones), ones.count > 1 ? "are" : "is") : "");
}

void add_lane_remarks(const Plan *plan, const Function *function, const Nest *nest, LoopFindingList loops) {
    LaneKernel planned = plan_lanes(&(LanePlanner){.plan = plan}, nest, &nest->kernel, WIDTH);
    Span parallel = nest->grid ? function->span : LAST(nest->parallel)->stmt->span;
    FOR_EACH (verdict, planned.verdicts)
        add_remark(loops, nest, verdict.is_independent ? parallel : verdict.span, "lanes",
                   verdict_text(nest, &planned, verdict));
    if (planned.tile && !planned.least_row)
        add_remark(loops, nest, parallel, "lanes", "but where there are rows enough, in tiles that share their loads");
}

void add_fusion_remarks(const Step *step, LoopFindingList loops) {
    if (step->fused)
        add_remark(loops, step->nest, step->nest->parallel.items[0]->stmt->span, "fused",
                   format("on the CPU, this loop and the next %s one kernel",
                          step->fused->fused_loops == 2 ? "are" : format("%d are", step->fused->fused_loops - 1)));
    FOR_EACH (child, step->children)
        add_fusion_remarks(child, loops);
}
