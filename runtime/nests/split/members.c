/* What one device does in a team. */
#include "nests/split/team.h"

#include "base/threads.h"
#include "base/timeline.h"
#include "footprint/extents.h"
#include "memory/residency.h"
#include "nests/hints.h"

#include <stdlib.h>
#include <string.h>

/* Hints are in estimated operations, so that they carry over to other sizes. */
static double work_in_a_cell(const Team *team) {
    const NestRun *run = team->run;
    double threads = (double)threads_in(run, slice_size(team->cells.range)) / (double)team->cells.count;
    return threads * (run->shape.work > 1 ? run->shape.work : 1);
}

void kiln_enrol(Team *team, int index, Device *device) {
    const NestRun *whole = team->run;
    Member *member = &team->members[index];
    *member = (Member){.team = team, .index = index, .stats.timed = kiln_stats.timed};
    member->share = (Share){.args_lock = &team->args_lock, .args = kiln_new_share_args(whole->nest)};
    member->share.stand_ins = device && !team->only_surveys ? &team->stand_ins[index] : NULL;
    member->run = (NestRun){.nest = whole->nest,
                            .args = whole->args,
                            .shape = whole->shape,
                            .survey.kernel = whole->survey.kernel,
                            .only_surveys = team->only_surveys,
                            .main.kernel = whole->main.kernel,
                            .reachable = whole->reachable,
                            .share = &member->share,
                            .device = device};
    memcpy(member->run.groups, whole->groups, sizeof whole->groups);
    memcpy(member->run.threads, whole->threads, sizeof whole->threads);
    team->dealer.rates[index] = kiln_recall_hint(whole->nest, device, HINT_SHARE_RATE) / work_in_a_cell(team);
}

void kiln_dismiss(Member *member) {
    const Team *team = member->team;
    if (member->timed_cells > 0)
        kiln_keep_hint(team->run->nest, member->run.device, HINT_SHARE_RATE,
                       team->dealer.rates[member->index] * work_in_a_cell(team));
    kiln_free_footprint(&member->run.survey.footprint);
    kiln_free_footprint(&member->run.main.footprint);
    free(member->run.scan);
    free(member->share.args);
}

static Hand *next_own_hand(const Member *member) {
    const Team *team = member->team;
    for (Hand *hand = member->hand ? member->hand + 1 : team->hands; hand < team->hands + team->hand_count; hand++)
        if (hand->owner == member->index)
            return hand;
    return NULL;
}

static Hand *new_hand(const Member *member, bool is_first) {
    Team *team = member->team;
    uint64_t first = team->dealer.next,
             cells = team->has_failed ? 0 : kiln_deal(&team->dealer, member->index, is_first);
    if (cells == 0)
        return NULL;
    Hand *hand = &team->hands[team->hand_count++];
    hand->slice = hand->rest = kiln_cell_slice(team->cells, first, first + cells);
    hand->cells = cells;
    hand->owner = member->index;
    return hand;
}

void kiln_take_hand(Member *member, bool is_first) {
    member->hand = member->team->replays ? next_own_hand(member) : new_hand(member, is_first);
}

/* Its mirrors stay, since the next hand may read the same operands. */
static kiln_status store_results(void) {
    MirrorRun mirrors = kiln_own_mirrors(EVERYWHERE);
    TRY(kiln_mirrors_save(mirrors.at, mirrors.count, ONLY(EVERYWHERE)));
    return kiln_finish_queued();
}

kiln_status kiln_play_hand(Member *member) {
    Hand *hand = member->hand;
    member->share.state = hand->state;
    member->share.has_state = hand->has_state;
    member->share.scanned = hand->scanned;
    member->run.done = hand->rest.first;
    kiln_status status = KILN_OK;
    if (member->team->replays && slice_size(hand->rest))
        status = kiln_seek_scan(&member->run, member->team->run->scan, hand->rest);
    if (status == KILN_OK)
        status = kiln_run_range(&member->run, hand->rest);
    hand->rest.first = member->run.done;
    hand->has_state = member->share.has_state;
    kiln_status stored = member->run.device ? store_results() : KILN_OK;
    member->run.is_spoilt |= stored != KILN_OK;
    return first_failure(stored, status);
}

/* The first hand also pays for compiling and for the operands that all share, so the second replaces its figure. */
static void note_speed(Member *member, double seconds, int hands_played) {
    if (hands_played == 2)
        member->timed_cells = member->timed_seconds = 0;
    member->timed_cells += (double)member->hand->cells;
    member->timed_seconds += seconds;
    member->team->dealer.rates[member->index] = member->timed_cells / (member->timed_seconds + 1e-9);
}

void kiln_work(Member *member) {
    Team *team = member->team;
    for (int played = 1; member->hand; played++) {
        uint64_t iterations = slice_size(member->hand->rest);
        double started = kiln_now();
        member->status = kiln_play_hand(member);
        pthread_mutex_lock(&team->lock);
        if (member->status != KILN_OK) {
            member->failure = *kiln_failure();
            team->has_failed = true;
            pthread_mutex_unlock(&team->lock);
            return;
        }
        note_speed(member, kiln_now() - started, played);
        uint64_t finished = team->finished += team->only_surveys ? 0 : iterations;
        kiln_take_hand(member, false);
        pthread_cond_signal(&team->changed);
        pthread_mutex_unlock(&team->lock);
        if (!member->run.device)
            kiln_report_progress(&team->run->progress, team->cells.range.first + finished);
    }
}

void *kiln_work_on_thread(void *context) {
    Member *member = context;
    Team *team = member->team;
    kiln_name_thread("kiln split");
    kiln_share_helpers_track(team->caller, member->index);
    kiln_stats = member->stats;
    for (size_t i = 0; i < team->extents.count; i++)
        kiln_declare_extent(team->extents.at[i], NULL, 0);
    kiln_work(member);
    kiln_end_residency(); /* each hand's results have been stored, or the failure noted */
    kiln_free_extents();
    member->stats = kiln_stats;
    pthread_mutex_lock(&team->lock);
    team->busy_threads--;
    pthread_cond_signal(&team->changed);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}
