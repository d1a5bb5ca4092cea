/* Splits a nest among devices. A scan takes two passes: the first finds the state at which each hand starts. */
#include "nests/split/team.h"

#include "memory/residency.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 256 };

typedef struct {
    NestRun *run;
    Device *const *devices;
    int count;
    bool *cpu_took_over;
} Split;

/* So that a device that cannot run the nest at all is found before any other has begun. */
static kiln_status check_devices(Split split) {
    for (int i = 0; i < split.count; i++) {
        split.run->device = split.devices[i];
        TRY(kiln_check_reach(split.run, first_stage(split.run)));
        if (split.run->device && !split.run->why)
            TRY(kiln_check_support(split.run));
    }
    return KILN_OK;
}

/* A nest that is never split is never measured, so a GPU comes before the CPU, and that before a software driver. */
static int rank_of(const Device *device) { return device ? 2 * (int)device->kind : 2 * DEVICE_SOFTWARE - 1; }

static kiln_status run_unsplit(Split split) {
    Device *best = split.devices[0];
    for (int i = 1; i < split.count; i++)
        if (rank_of(split.devices[i]) < rank_of(best))
            best = split.devices[i];
    kiln_note_unsplit(split.run, "unsplit");
    return kiln_run_on(split.run, best);
}

/* The members see nothing but the host's memory. */
static kiln_status clear_devices(const Stage *stage) {
    TRY(kiln_end_residency());
    TRY(kiln_bring_to_host(&stage->footprint));
    return kiln_finish_queued();
}

static kiln_status find_cells(NestRun *run, Cells *cells) {
    TRY(kiln_find_cells(run, MOST_CELLS, cells));
    if (!kiln_can_stand_in(&run->main.footprint.pieces))
        cells->count = 1;
    return KILN_OK;
}

static kiln_status run_main_stage(Split split, Team *team) {
    NestRun *run = split.run;
    TRY(clear_devices(&run->main));
    for (int i = 0; i < split.count; i++)
        if (split.devices[i])
            TRY(kiln_make_stand_ins(&run->main.footprint.pieces, &team->stand_ins[i]));
    TRY(kiln_run_team(team, split.devices, split.cpu_took_over));
    for (int i = 0; i < split.count; i++)
        kiln_merge_stand_ins(&team->stand_ins[i]);
    for (size_t i = 0; i < team->hand_count; i++)
        kiln_fold_states(run, &run->main, team->hands[i].state, 1);
    run->done = run->end;
    return KILN_OK;
}

/* Makes the survey's hands ready to be played again, each from the state that those before it leave. */
static kiln_status conclude_survey(Team *team) {
    NestRun *run = team->run;
    const kiln_rt_kernel *survey = run->survey.kernel;
    char *total = memcpy(kiln_zeroed(1, survey->state_size), run->args + survey->state_offset, survey->state_size);
    for (Hand *hand = team->hands; hand < team->hands + team->hand_count; hand++) {
        memcpy(hand->scanned, total, survey->state_size);
        survey->combine(total, hand->state);
        hand->rest = hand->slice;
        hand->has_state = false;
    }
    team->only_surveys = false;
    team->replays = true;
    kiln_status status = kiln_end_survey(run, total);
    free(total);
    return status;
}

static kiln_status run_scan(Split split, Team *team) {
    NestRun *run = split.run;
    TRY(kiln_begin_survey(run));
    if (run->why)
        return KILN_OK;
    TRY(clear_devices(&run->survey));
    team->only_surveys = true;
    TRY(kiln_run_team(team, split.devices, NULL));
    TRY(conclude_survey(team));
    if (run->why)
        return KILN_OK;
    Cells cells;
    TRY(find_cells(run, &cells));
    if (cells.count == 1)
        return run_unsplit(split);
    TRY(run_main_stage(split, team));
    memcpy(run->args + run->survey.kernel->state_offset, team->hands[team->hand_count - 1].scanned,
           run->survey.kernel->state_size);
    return KILN_OK;
}

kiln_status kiln_run_split(NestRun *run, Device *const *devices, int count, bool *cpu_took_over) {
    Split split = {run, devices, count, cpu_took_over};
    TRY(check_devices(split));
    bool is_scan = run->nest->survey;
    if (!kiln_may_be_divided(run) || (is_scan && (run->share || run->scan)))
        return run_unsplit(split);
    Cells cells = kiln_even_cells(run, MOST_CELLS);
    if (!is_scan)
        TRY(find_cells(run, &cells));
    if (cells.count == 1)
        return run_unsplit(split);
    Team *team = kiln_form_team(run, cells, count);
    kiln_status status = is_scan ? run_scan(split, team) : run_main_stage(split, team);
    kiln_disband(team);
    return status;
}
