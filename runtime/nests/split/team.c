/* Starts a team's threads, waits for them, and brings their figures and failures together. */
#include "nests/split/team.h"

#include "base/threads.h"
#include "footprint/extents.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Team *kiln_form_team(NestRun *run, Cells cells, int members) {
    size_t size = largest_state(run->nest);
    Team *team = kiln_zeroed(1, sizeof *team);
    team->run = run;
    team->caller = gettid();
    team->cells = cells;
    pthread_mutex_init(&team->args_lock, NULL);
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->changed, NULL);
    team->dealer = (Dealer){
        .count = cells.count, .members = members, .most_seconds = run->progress.handler ? SECONDS_A_ROUND : 1e9};
    team->hands = kiln_zeroed(cells.count, sizeof *team->hands);
    char *states = kiln_zeroed(2 * cells.count, size);
    for (size_t i = 0; i < cells.count; i++)
        team->hands[i] = (Hand){.state = states + i * size, .scanned = states + (cells.count + i) * size};
    kiln_push_extents(&team->extents);
    return team;
}

void kiln_disband(Team *team) {
    pthread_mutex_destroy(&team->args_lock);
    pthread_mutex_destroy(&team->lock);
    pthread_cond_destroy(&team->changed);
    kiln_spans_free(&team->extents);
    for (int i = 0; i < team->dealer.members; i++)
        kiln_free_stand_ins(&team->stand_ins[i]);
    free(team->hands[0].state);
    free(team->hands);
    free(team);
}

static void start_threads(Team *team) {
    pthread_mutex_lock(&team->lock);
    for (int i = 0; i < team->dealer.members; i++)
        kiln_take_hand(&team->members[i], true);
    for (Member *member = team->members; member < team->members + team->dealer.members; member++) {
        if (!member->run.device || !member->hand)
            continue;
        int error = kiln_start_thread(&member->thread, kiln_work_on_thread, member);
        team->busy_threads += member->has_thread = error == 0;
        if (error) {
            member->status = FAIL(KILN_ERROR_OUT_OF_MEMORY, "cannot start a thread for %s: %s; name one device",
                                  member->run.device->name, strerror(error));
            member->failure = *kiln_failure();
            team->has_failed = true;
        }
    }
    pthread_mutex_unlock(&team->lock);
}

static void add_stats(const Member *member) {
    const kiln_call_stats *own = &member->stats.totals;
    kiln_call_stats *all = &kiln_stats.totals;
    for (long long i = 0; i < own->kernels; i++)
        kiln_count_kernel(member->run.device->name, (uint64_t)own->threads);
    all->up_bytes += own->up_bytes;
    all->down_bytes += own->down_bytes;
    all->peak_bytes = own->peak_bytes > all->peak_bytes ? own->peak_bytes : all->peak_bytes;
    all->pipelines += own->pipelines;
    all->allocations += own->allocations;
}

static void await_threads(Team *team) {
    pthread_mutex_lock(&team->lock);
    while (team->busy_threads) {
        pthread_cond_wait(&team->changed, &team->lock);
        uint64_t finished = team->finished;
        pthread_mutex_unlock(&team->lock);
        kiln_report_progress(&team->run->progress, team->cells.range.first + finished);
        pthread_mutex_lock(&team->lock);
    }
    pthread_mutex_unlock(&team->lock);
    for (Member *member = team->members; member < team->members + team->dealer.members; member++)
        if (member->has_thread) {
            pthread_join(member->thread, NULL);
            add_stats(member);
        }
}

/* That of the lowest iterations. */
static kiln_status first_failure_in(const Team *team, bool *may_go_on) {
    const Member *first = NULL;
    for (const Member *member = team->members; member < team->members + team->dealer.members; member++) {
        *may_go_on &= kiln_may_go_on(&member->run, member->status);
        if (member->status != KILN_OK && (!first || member->hand < first->hand))
            first = member;
    }
    if (first)
        *kiln_failure() = first->failure;
    return first ? first->status : KILN_OK;
}

static kiln_status finish_on_cpu(Team *team) {
    if (team->dealer.next < team->cells.count)
        team->hands[team->hand_count++].rest = kiln_cell_slice(team->cells, team->dealer.next, team->cells.count);
    Member *cpu = &team->members[0];
    kiln_dismiss(cpu);
    kiln_enrol(team, 0, NULL);
    for (cpu->hand = team->hands; cpu->hand < team->hands + team->hand_count; cpu->hand++)
        TRY(kiln_play_hand(cpu));
    return KILN_OK;
}

static kiln_status work_together(Team *team, bool *cpu_took_over) {
    start_threads(team);
    for (int i = 0; i < team->dealer.members; i++)
        if (!team->members[i].run.device)
            kiln_work(&team->members[i]);
    await_threads(team);
    bool may_go_on = true;
    kiln_status status = first_failure_in(team, &may_go_on);
    if (status != KILN_OK && may_go_on && cpu_took_over) {
        *cpu_took_over = true;
        status = finish_on_cpu(team);
    }
    team->run->is_spoilt |= status != KILN_OK && !team->only_surveys;
    return status;
}

kiln_status kiln_run_team(Team *team, Device *const *devices, bool *cpu_took_over) {
    for (int i = 0; i < team->dealer.members; i++)
        kiln_enrol(team, i, devices[i]);
    kiln_status status = work_together(team, cpu_took_over);
    for (int i = 0; i < team->dealer.members; i++)
        kiln_dismiss(&team->members[i]);
    return status;
}
