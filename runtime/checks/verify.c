/* The steps before and after a nest's plain loop. One thread verifies at a time. */
#include "checks/verify.h"

#include "base/cancelling.h"
#include "checks/compare.h"
#include "checks/scalars.h"
#include "memory/residency.h"
#include "nests/stages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool is_set;
    char bytes[sizeof(uint64_t)];
} Expected;

static _Thread_local struct {
    NestRun probe; /* has the footprint, and a copy of the arguments; its nest is null between verifications */
    Snapshots snapshots;
    Expected *expected;
    size_t depth;
} pending;

/* Threads may share what they write, by atomics or by conditions, and none must take back another's writes. */
static struct {
    pthread_mutex_t lock;
    VECTOR(const kiln_rt_nest *) warned;
    atomic_ullong agreed, differed, skipped;
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void start_afresh_in_child(void) {
    if (!pending.probe.nest)
        pthread_mutex_init(&all.lock, NULL);
    all.agreed = all.differed = all.skipped = 0;
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, start_afresh_in_child); }

__attribute__((destructor)) static void print_tally(void) {
    if (all.agreed || all.differed || all.skipped)
        fprintf(stderr, "kiln: verify: agreed=%llu differed=%llu skipped=%llu\n", all.agreed, all.differed,
                all.skipped);
}

static bool is_first_warning(const kiln_rt_nest *nest) {
    for (size_t i = 0; i < all.warned.count; i++)
        if (all.warned.at[i] == nest)
            return false;
    PUSH(all.warned, nest);
    return true;
}

static void clear_up(void) {
    kiln_free_footprint(&pending.probe.survey.footprint);
    kiln_free_footprint(&pending.probe.main.footprint);
    free(pending.probe.scan);
    free(pending.probe.reachable.at);
    free(pending.probe.args);
    free(pending.expected);
    kiln_free_snapshots(&pending.snapshots);
    memset(&pending, 0, sizeof pending);
    pthread_mutex_unlock(&all.lock);
}

bool kiln_is_within_plain_loop(size_t depth) {
    if (pending.probe.nest && depth <= pending.depth)
        clear_up();
    return pending.probe.nest != NULL;
}

/* ---- Before the loop ---- */

/* What a scan writes is known only after a survey, which changes nothing. */
static kiln_status find_footprint(NestRun *probe) {
    probe->survey.kernel = probe->nest->survey;
    probe->main.kernel = &probe->nest->kernel;
    probe->end = whole_nest(probe).end;
    probe->is_serial = true;
    TRY(kiln_examine(probe, first_stage(probe)));
    return probe->nest->survey && !probe->why ? kiln_plan_scan(probe) : KILN_OK;
}

static void skip(const char *reason, const char *name) {
    const kiln_rt_nest *nest = pending.probe.nest;
    char why[256];
    all.skipped++;
    snprintf(why, sizeof why, "%s%.100s%s", reason, name ? name : "", name ? "' is unknown; give it an extent" : "");
    if (is_first_warning(nest))
        fprintf(stderr, "kiln: warning: %s:%d: KILN_VERIFY passes over this loop: %s\n", nest->file, nest->line, why);
}

static bool can_take_back(const Footprint *footprint) {
    for (int i = 0; i < footprint->access_count; i++)
        if ((footprint->accesses[i].flags & KILN_RT_WRITE) && footprint->resolved[i].bounds != BOUNDED) {
            skip("the range that it writes through '", footprint->accesses[i].name);
            return false;
        }
    if (kiln_plan_snapshots(&pending.snapshots, &footprint->pieces))
        return true;
    skip("the host has no memory for three copies of what it writes", NULL);
    return false;
}

kiln_status kiln_begin_verifying(const NestRun *run, size_t depth, bool *has_begun) {
    NO_CANCELLING;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&all.lock);
    const kiln_rt_types *types = run->nest->types;
    NestRun *probe = &pending.probe;
    *probe = (NestRun){run->nest, memcpy(kiln_zeroed(1, types->args_size), run->args, types->args_size),
                       .shape = run->shape};
    pending.depth = depth;
    pending.expected = kiln_zeroed((size_t)types->result_count, sizeof *pending.expected);
    kiln_status status = find_footprint(probe);
    *has_begun = status == KILN_OK && !probe->why && can_take_back(&probe->main.footprint);
    if (*has_begun)
        status = first_failure(kiln_bring_to_host(&probe->main.footprint), kiln_finish_queued());
    *has_begun &= status == KILN_OK;
    if (*has_begun)
        kiln_take_snapshot(&pending.snapshots, AT_START);
    else
        clear_up();
    return status;
}

/* ---- After it ---- */

void kiln_rt_expect(int result, const void *value) {
    if (!pending.probe.nest)
        return;
    Expected *expected = &pending.expected[result];
    expected->is_set = true;
    memcpy(expected->bytes, value, kiln_layout_size(pending.probe.nest->types->results[result].layout));
}

static void store_all(Moment from, Moment to) {
    const Pieces *pieces = &pending.probe.main.footprint.pieces;
    for (size_t i = 0; i < pieces->count; i++)
        if (piece_is_written(&pieces->at[i]))
            kiln_store_snapshot(&pending.snapshots, &pieces->at[i],
                                kiln_compared_span(&pending.snapshots, &pieces->at[i]), from, to);
}

static kiln_status run_kernels(const Setting *setting, bool *has_run) {
    const NestRun *probe = &pending.probe;
    NestRun run = {probe->nest, probe->args, .shape = probe->shape, .is_silent = true};
    kiln_status status = kiln_run_nest(&run, setting);
    *has_run = !run.why;
    return status;
}

static kiln_status run_again(const Setting *setting, bool *has_run) {
    const NestRun *probe = &pending.probe;
    TRY(run_kernels(setting, has_run));
    if (!*has_run) /* `auto` would have run the loop as written */
        TRY(run_kernels(&(Setting){1, {{.kind = TARGET_CPU}}}, has_run));
    if (*has_run && probe->nest->types->finish)
        probe->nest->types->finish(probe->args);
    TRY(kiln_bring_to_host(&probe->main.footprint));
    return kiln_finish_queued();
}

static kiln_status judge(double tolerance) {
    const kiln_rt_nest *nest = pending.probe.nest;
    Comparison comparison = {&pending.probe, &pending.snapshots, .tolerance = tolerance};
    kiln_compare_memory(&comparison);
    for (int i = 0; i < nest->types->result_count; i++)
        if (pending.expected[i].is_set)
            kiln_compare_result(&comparison, &nest->types->results[i], pending.expected[i].bytes);
    atomic_fetch_add(comparison.verdict == AGREES ? &all.agreed : &all.differed, 1);
    if (comparison.verdict == MAY_DIFFER && is_first_warning(nest))
        fprintf(stderr, "kiln: warning: %s:%d: KILN_VERIFY: %s; %s\n", nest->file, comparison.line, comparison.text,
                comparison.advice);
    if (comparison.verdict != MUST_NOT_DIFFER)
        return KILN_OK;
    kiln_describe_failure("KILN_VERIFY: %s; %s", comparison.text, comparison.advice);
    kiln_failure()->file = nest->file;
    kiln_failure()->line = comparison.line;
    return KILN_ERROR_KERNEL;
}

kiln_status kiln_end_verifying(const Setting *setting, double tolerance) {
    NO_CANCELLING;
    if (!pending.probe.nest)
        return KILN_OK;
    kiln_take_snapshot(&pending.snapshots, AFTER_PLAIN_C);
    store_all(AFTER_PLAIN_C, AT_START);
    bool has_run = false;
    kiln_status status = run_again(setting, &has_run);
    if (status == KILN_OK) {
        kiln_take_snapshot(&pending.snapshots, AFTER_KERNEL);
        store_all(AFTER_KERNEL, AFTER_PLAIN_C);
        status = has_run ? judge(tolerance) : KILN_OK;
    }
    clear_up();
    return status;
}
