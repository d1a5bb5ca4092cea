/* Several devices at work on one nest. Each Vulkan device has a thread, and so mirrors, of its own; the calling thread
 * works for the CPU. They meet in the host's memory: a device stores its results there after each hand of cells. */
#ifndef KILN_TEAM_H
#define KILN_TEAM_H

#include "base/stats.h"
#include "nests/split/cells.h"
#include "nests/split/dealer.h"
#include "nests/stages.h"

/* Neighbouring cells that one device runs together. */
typedef struct {
    Slice slice, rest; /* all of it, and what is still to run */
    uint64_t cells;
    int owner;
    char *state, *scanned; /* as in a Share */
    bool has_state;
} Hand;

typedef struct Team Team;

typedef struct {
    Team *team;
    int index;
    NestRun run;
    Share share;
    Hand *hand; /* the latest; null once it has left */
    double timed_cells, timed_seconds;
    kiln_status status;
    Failure failure;
    Stats stats;
    pthread_t thread;
    bool has_thread;
} Member;

struct Team {
    NestRun *run;
    pid_t caller; /* its thread */
    Cells cells;
    Spans extents;
    Member members[MAX_TARGETS];
    StandIns stand_ins[MAX_TARGETS];
    pthread_mutex_t args_lock;
    bool only_surveys;
    bool replays; /* the hands of the survey, whose states are known */

    pthread_mutex_t lock; /* of all below */
    pthread_cond_t changed;
    Dealer dealer;
    Hand *hands; /* in the iterations' order */
    size_t hand_count;
    uint64_t finished; /* iterations */
    int busy_threads;
    bool has_failed;
};

/* team.c */
Team *kiln_form_team(NestRun *run, Cells cells, int members);
/* Leaves each hand's state. `cpu_took_over` is as for kiln_run_split. */
kiln_status kiln_run_team(Team *team, Device *const *devices, bool *cpu_took_over);
void kiln_disband(Team *team);

/* members.c */
void kiln_enrol(Team *team, int index, Device *device);
/* With the lock held. */
void kiln_take_hand(Member *member, bool is_first);
/* Runs what is left of the member's hand. */
kiln_status kiln_play_hand(Member *member);
/* Plays one hand after another, until none is left or one fails. */
void kiln_work(Member *member);
void *kiln_work_on_thread(void *context); /* a Member */
void kiln_dismiss(Member *member);

#endif
