/* The steps of one nest under a collective launch. One whose results cannot be sent runs whole on every rank. */
#include "mpi/division.h"

#include <stdlib.h>
#include <string.h>

static kiln_status vote(const Division *division, Step step, kiln_status status, uint64_t proposal, bool *is_carried) {
    const NestRun *run = division->run;
    return kiln_vote(division->ranks, (Ballot){step, run->nest->line, run->shape.iterations, status, proposal},
                     is_carried);
}

/* An address means nothing on another rank, and version 1 does not say where it stores any. */
static bool may_be_sent(const NestRun *run) {
    unsigned flags = run->main.kernel->flags | (run->survey.kernel ? run->survey.kernel->flags : 0);
    return run->nest->version >= 2 && !(flags & KILN_RT_STORES_POINTERS) && !run->why && !run->doubt;
}

static uint64_t most_cells(const Division *division) {
    return kiln_may_be_divided(division->run) ? (uint64_t)division->ranks->count : 1;
}

static kiln_status run_own_cell(Division *division, const Setting *setting) {
    NestRun *run = division->run;
    if (!has_cell(division))
        return KILN_OK;
    kiln_status status = kiln_enter_cell(division, division->ranks->rank);
    run->progress.first = run->done;
    run->progress.latest.total = (long long)(run->end - run->done);
    if (status == KILN_OK)
        status = kiln_try_setting(run, setting);
    kiln_leave_cell(division);
    return status;
}

static void gather_prefixes(Division *division) {
    const NestRun *run = division->run;
    const kiln_rt_kernel *survey = run->survey.kernel;
    size_t size = survey->state_size;
    char *states = kiln_zeroed((size_t)division->ranks->count, size);
    MPI_Allgather(division->share.state, (int)size, MPI_BYTE, states, (int)size, MPI_BYTE,
                  division->ranks->communicator);
    division->prefixes = memcpy(kiln_zeroed(division->cells.count + 1, size), run->args + survey->state_offset, size);
    for (size_t cell = 0; cell < division->cells.count; cell++) {
        char *next = memcpy(division->prefixes + (cell + 1) * size, division->prefixes + cell * size, size);
        survey->combine(next, states + cell * size);
    }
    free(states);
}

/* `own` is this rank's status since the last ballot. */
static kiln_status survey(Division *division, const Setting *setting, kiln_status *own, bool *is_carried) {
    NestRun *run = division->run;
    if (*own == KILN_OK)
        *own = kiln_begin_survey(run);
    division->cells = kiln_even_cells(run, most_cells(division));
    TRY(vote(division, STEP_SURVEY, *own, may_be_sent(run), is_carried));
    if (!*is_carried)
        return KILN_OK;
    run->only_surveys = true;
    *own = run_own_cell(division, setting);
    run->only_surveys = false;
    TRY(vote(division, STEP_SURVEYED, *own, 0, NULL));
    gather_prefixes(division);
    *own = kiln_end_survey(run, division->prefixes + division->cells.count * run->survey.kernel->state_size);
    division->scan = run->scan;
    return KILN_OK;
}

static kiln_status propose(Division *division) {
    NestRun *run = division->run;
    if (!may_be_sent(run))
        return KILN_OK;
    uint64_t surveyed = division->cells.count;
    TRY(kiln_find_cells(run, most_cells(division), &division->cells));
    if (division->scan && division->cells.count < surveyed) { /* the single cell ends where the last one did */
        size_t size = run->survey.kernel->state_size;
        memcpy(division->prefixes + size, division->prefixes + surveyed * size, size);
    }
    return kiln_list_regions(division);
}

static kiln_status run_and_pack(Division *division, const Setting *setting) {
    TRY(kiln_start_pooling(division));
    TRY(kiln_start_parcel(division));
    TRY(run_own_cell(division, setting));
    TRY(kiln_finish_pooling(division));
    return kiln_finish_parcel(division);
}

static kiln_status run_divided(Division *division, const Setting *setting) {
    if (division->cells.count == 1)
        kiln_note_unsplit(division->run, "unsplit");
    TRY(vote(division, STEP_EXCHANGE, run_and_pack(division, setting), 0, NULL));
    kiln_pool_merges(division);
    kiln_exchange_parcels(division);
    return KILN_OK;
}

/* Each rank would get results of its own, each valid, and the next nest would mix them. */
static kiln_status check_order_is_free(const Division *division) {
    const NestRun *run = division->run;
    const kiln_rt_footprint *footprint = &run->main.kernel->footprint;
    for (int i = 0; i < footprint->access_count && !run->why; i++) {
        const kiln_rt_access *access = &footprint->accesses[i];
        if ((access->flags & (KILN_RT_WRITE | KILN_RT_ATOMIC | KILN_RT_MERGES)) == (KILN_RT_WRITE | KILN_RT_ATOMIC))
            return FAIL(KILN_ERROR_USAGE,
                        "the results of the %s at %s:%d hang on the order of its atomics on '%s', so one rank must run "
                        "it and send them, but %s",
                        nest_noun(run->nest), run->nest->file, run->nest->line, access->name,
                        division->hash ? "the arrays that it writes differ among the ranks; clear them first"
                                       : "it stores pointers, or writes where no bounds are known; store indexes, and "
                                         "give each array's size with KILN_EXTENT");
    }
    return KILN_OK;
}

static kiln_status run_whole(const Division *division, const Setting *setting) {
    NestRun *run = division->run;
    TRY(check_order_is_free(division));
    kiln_note_unsplit(run, division->hash ? "unequal" : "unsplit");
    run->is_silent = division->ranks->rank > 0 && kiln_prints(run->nest);
    run->progress.first = 0;
    run->progress.latest.total = run->shape.iterations;
    if (!is_whole(run, first_stage(run)->slice))
        TRY(kiln_derive_stage(run, first_stage(run), whole_nest(run)));
    return kiln_try_setting(run, setting);
}

static kiln_status take_steps(Division *division, const Setting *setting, kiln_status own) {
    bool is_carried = true;
    if (division->run->survey.kernel)
        TRY(survey(division, setting, &own, &is_carried));
    if (!is_carried)
        return run_whole(division, setting);
    if (own == KILN_OK)
        own = propose(division);
    TRY(vote(division, STEP_RUN, own, division->hash, &is_carried));
    return is_carried ? run_divided(division, setting) : run_whole(division, setting);
}

kiln_status kiln_share_nest(Ranks *ranks, NestRun *run, const Setting *setting, kiln_status examined) {
    size_t size = largest_state(run->nest);
    Division division = {.ranks = ranks,
                         .run = run,
                         .share = {.args = kiln_new_share_args(run->nest),
                                   .state = kiln_zeroed(1, size),
                                   .scanned = kiln_zeroed(1, size)}};
    kiln_status status = take_steps(&division, setting, examined);
    free(division.merges.at);
    free(division.unmerged);
    free(division.inbox);
    free(division.regions.at);
    free(division.parcel);
    free(division.prefixes);
    free(division.share.args);
    free(division.share.state);
    free(division.share.scanned);
    return status;
}
