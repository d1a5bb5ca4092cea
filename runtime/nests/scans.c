/* A scan runs its survey and then its main kernel, slice by slice, and the survey's state carries from one to the next.
 *
 * The main kernel's boxes may depend on that state: a filter's output is as long as the count so far. */
#include "nests/stages.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    enum {
        STEADY, /* the box does not depend on the survey */
        FILLS,  /* each slice takes up its last axis where the one before left off */
        GROWS   /* in any other way */
    } kind;
    kiln_i64 next; /* the first element that earlier slices have not filled */
} Output;

struct ScanPlan {
    char *total; /* the survey's state, in the same block */
    bool is_swapped;
    Output outputs[]; /* one for each access of the main kernel */
};

static char *survey_state(const NestRun *run) {
    return run->share ? run->share->scanned : run->args + run->nest->survey->state_offset;
}

static bool has_axes(const kiln_rt_box *box) {
    return (box->reach == KILN_RT_EXACTLY || box->reach == KILN_RT_WITHIN) && box->axis_count > 1;
}

static char *copy_of_state(const NestRun *run) {
    size_t size = run->nest->survey->state_size;
    return memcpy(kiln_zeroed(1, size), survey_state(run), size);
}

static bool reads_conditionally(const Stage *stage) {
    for (int i = 0; stage->is_known && i < stage->footprint.access_count; i++)
        if (stage->footprint.boxes[i].reach > KILN_RT_EXACTLY)
            return true;
    return false;
}

/* A survey sees memory as it was before the loop. If the loop overwrites a guard, the survey would read what C does
 * not, so the tests are first made on as much as is known without it. */
static kiln_status examine_before_survey(NestRun *run) {
    if (run->why || !reads_conditionally(&run->survey))
        return KILN_OK;
    TRY(kiln_examine(run, &run->main));
    if (run->why && strcmp(run->why, "overlap") != 0)
        run->why = NULL;
    run->main.is_known = false;
    return KILN_OK;
}

/* ---- One slice ---- */

/* The boxes are for the state just before `reached`. They tell only whole passes of the outermost loop apart. */
static void note_filled(const NestRun *run, uint64_t reached) {
    if (!run->scan || reached % inner_iterations(run) != 0)
        return;
    const Footprint *footprint = &run->main.footprint;
    for (int i = 0; i < footprint->access_count; i++) {
        const kiln_rt_box *box = &footprint->boxes[i];
        if (run->scan->outputs[i].kind == FILLS && has_axes(box))
            run->scan->outputs[i].next = box->axes[box->axis_count - 1].high + 1;
    }
}

static kiln_status run_both_stages(NestRun *run) {
    if (!run->scan && !run->only_surveys)
        TRY(examine_before_survey(run));
    TRY(kiln_run_stage(run, &run->survey));
    if (run->why || run->only_surveys)
        return KILN_OK;
    TRY(run->scan ? kiln_derive_stage(run, &run->main, run->slice) : kiln_examine(run, &run->main));
    TRY(kiln_run_stage(run, &run->main));
    note_filled(run, run->slice.end);
    return KILN_OK;
}

kiln_status kiln_run_scan_slice(NestRun *run) {
    const char *why = run->why;
    char *start = copy_of_state(run);
    kiln_status status = run_both_stages(run);
    if (status != KILN_OK || run->why)
        memcpy(survey_state(run), start, run->nest->survey->state_size);
    if (status != KILN_OK)
        run->why = why;
    if (run->device)
        run->device->ops->release(run->device, &run->thread_prefixes);
    free(run->prefixes);
    run->prefixes = NULL;
    free(start);
    return status;
}

/* ---- Several slices ---- */

static bool are_alike(const kiln_rt_box *a, const kiln_rt_box *b) {
    return a->reach == b->reach && a->axis_count == b->axis_count && a->begin == b->begin && a->end == b->end &&
           memcmp(a->axes, b->axes, (size_t)a->axis_count * sizeof *a->axes) == 0;
}

static Output compare(const kiln_rt_box *at_start, const kiln_rt_box *at_end, bool advances) {
    if (at_start && are_alike(at_start, at_end))
        return (Output){STEADY, 0};
    /* Version 1 has no flag, and no exact box that grows in any other way. */
    advances |=
        at_start && at_start->reach == KILN_RT_NOWHERE && at_end->reach == KILN_RT_EXACTLY && at_end->axis_count == 2;
    return advances && has_axes(at_end) ? (Output){FILLS, at_end->axes[at_end->axis_count - 1].low}
                                        : (Output){GROWS, 0};
}

static ScanPlan *new_plan(const NestRun *run, const char *total) {
    size_t count = (size_t)run->main.kernel->footprint.access_count, state_size = run->nest->survey->state_size;
    ScanPlan *plan = kiln_zeroed(1, sizeof *plan + count * sizeof(Output) + state_size);
    plan->total = memcpy(plan->outputs + count, total, state_size);
    return plan;
}

/* The arguments hold the starting state, and the main stage the boxes for `total`. */
static ScanPlan *make_plan(NestRun *run, const char *total) {
    const Footprint *at_end = &run->main.footprint;
    ScanPlan *plan = new_plan(run, total);
    Footprint at_start;
    bool is_known = kiln_derive(&at_start, &run->main.kernel->footprint, run->args, run->shape.outer_iterations);
    for (int i = 0; i < at_end->access_count; i++)
        plan->outputs[i] = compare(is_known ? &at_start.boxes[i] : NULL, &at_end->boxes[i],
                                   at_end->accesses[i].flags & KILN_RT_ADVANCES);
    kiln_free_footprint(&at_start);
    return plan;
}

kiln_status kiln_begin_survey(NestRun *run) {
    TRY(kiln_derive_stage(run, &run->survey, whole_nest(run)));
    return examine_before_survey(run);
}

kiln_status kiln_end_survey(NestRun *run, const char *total) {
    size_t size = run->nest->survey->state_size;
    char *start = copy_of_state(run);
    memcpy(survey_state(run), total, size);
    kiln_status status = kiln_examine(run, &run->main);
    memcpy(survey_state(run), start, size);
    free(start);
    if (status == KILN_OK)
        status = kiln_check_reach(run, &run->main);
    if (status != KILN_OK)
        run->why = NULL;
    else if (!run->why)
        run->scan = make_plan(run, total);
    return status;
}

kiln_status kiln_plan_scan(NestRun *run) {
    TRY(kiln_begin_survey(run));
    char *start = copy_of_state(run);
    run->only_surveys = true;
    kiln_status status = kiln_run_range(run, whole_nest(run));
    run->only_surveys = false;
    run->done = 0;
    char *total = copy_of_state(run);
    memcpy(survey_state(run), start, run->nest->survey->state_size);
    if (status == KILN_OK && !run->why)
        status = kiln_end_survey(run, total);
    free(total);
    free(start);
    return status;
}

kiln_status kiln_seek_scan(NestRun *run, const ScanPlan *plan, Slice range) {
    int count = run->main.kernel->footprint.access_count;
    free(run->scan);
    run->scan = new_plan(run, plan->total);
    memcpy(run->scan->outputs, plan->outputs, (size_t)count * sizeof *plan->outputs);
    TRY(kiln_derive_stage(run, &run->main, range));
    for (int i = 0; i < count && !run->main.is_known; i++)
        if (run->scan->outputs[i].kind == FILLS)
            run->scan->outputs[i].kind = GROWS;
    note_filled(run, range.first);
    return KILN_OK;
}

void kiln_swap_scan_total(NestRun *run) {
    char *state = copy_of_state(run);
    memcpy(survey_state(run), run->scan->total, run->nest->survey->state_size);
    memcpy(run->scan->total, state, run->nest->survey->state_size);
    run->scan->is_swapped = !run->scan->is_swapped;
    free(state);
}

static void trim(kiln_rt_box *box, Output output, bool is_swapped) {
    if (output.kind == GROWS || !has_axes(box)) {
        box->reach = box->reach == KILN_RT_EXACTLY ? KILN_RT_WITHIN : box->reach;
        return;
    }
    kiln_rt_axis *last = &box->axes[box->axis_count - 1];
    if (is_swapped || output.next > last->high)
        box->reach = KILN_RT_NOWHERE;
    else if (output.next > last->low)
        last->low = output.next;
}

void kiln_trim_scan_boxes(const NestRun *run, kiln_rt_box *boxes) {
    for (int i = 0; i < run->main.footprint.access_count; i++)
        if (run->scan->outputs[i].kind != STEADY)
            trim(&boxes[i], run->scan->outputs[i], run->scan->is_swapped);
}
