/* Each entrant is a process, and they take turns, so that all meet the same disturbances. A process stops itself
 * between its turns: idle thread pools spin, and would take the cores from whoever runs next. */
#include "race.h"
#include "entrant.h"
#include "options.h"
#include "support/common.h"
#include "timing.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FULL_TURNS = 7, SHORT_TURNS = 3, SAMPLES_IN_TURN = 2000, SLOW_MS = 1200 };

/* Reading the clock takes about 30 ns, so short runs are timed in batches. */
#define LEAST_SAMPLE_MS 0.02

typedef struct {
    void (*run)(void);
    int batch;
    double spent_ms, best_ms; /* the least of the turns' medians, since a disturbance may last a whole turn */
} Stopwatch;

static double time_batch(const Stopwatch *watch) {
    double start = now_ms();
    for (int i = 0; i < watch->batch; i++)
        watch->run();
    return now_ms() - start;
}

static void take_turn(Stopwatch *watch, double turn_ms) {
    static double samples[SAMPLES_IN_TURN];
    double spent = 0;
    int count = 0;
    while (count == 0 || (count < SAMPLES_IN_TURN && spent < turn_ms)) {
        double ms = time_batch(watch);
        spent += ms;
        if (ms < LEAST_SAMPLE_MS && count == 0)
            watch->batch *= 2;
        else
            samples[count++] = ms / watch->batch;
    }
    watch->spent_ms += spent;
    watch->best_ms = fmin(watch->best_ms, median(samples, count));
}

static double time_in_turns(void (*run)(void), double turn_ms) {
    Stopwatch watch = {run, .batch = 1, .best_ms = INFINITY};
    double first = time_batch(&watch);
    if (options.effort == QUICK)
        return first;
    int turns = options.effort == SHORT ? SHORT_TURNS : FULL_TURNS;
    for (int turn = 0; turn < turns && watch.spent_ms < SLOW_MS; turn++) {
        raise(SIGSTOP);
        take_turn(&watch, turn_ms);
    }
    return watch.best_ms;
}

static Outcome compete(Trial *trial, const Entrant *entrant, double turn_ms, Result *result) {
    const Peer *found = find_peer(entrant, trial);
    Readiness readiness = found ? found->prepare(trial->workload, trial->arrays) : LACKS_DEVICE;
    if (readiness != READY)
        return readiness == LACKS_KERNEL ? NOT_ENTERED : ABSENT;
    result->ms = time_in_turns(found->run, turn_ms);
    if (found->describe)
        snprintf(result->note, sizeof result->note, "%s", found->describe());
    if (found->finish)
        found->finish();
    check_outputs(trial, entrant->name);
    return TIMED;
}

static pid_t start(Trial *trial, const Entrant *entrant, double turn_ms, Result *result) {
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        fail("cannot start a process for %s", entrant->name);
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    result->outcome = compete(trial, entrant, turn_ms, result);
    _exit(0);
}

/* Returns the process if it wants another turn, else 0. */
static pid_t await_turn(pid_t child) {
    int status;
    return waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status) ? child : 0;
}

static void give_turns(pid_t *children, int count) {
    for (bool is_running = true; is_running;) {
        is_running = false;
        for (int i = 0; i < count; i++)
            if (children[i]) {
                kill(children[i], SIGCONT);
                children[i] = await_turn(children[i]);
                is_running = true;
            }
    }
}

bool race(const Workload *workload, const Entrant *const *entrants, int count, double turn_ms, Result *results) {
    size_t bytes = MOST_ENTRANTS * sizeof(Result);
    Result *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        fail("out of memory");
    Trial trial = begin_trial(workload);
    compute_references(&trial);

    pid_t children[MOST_ENTRANTS] = {0};
    for (int i = 0; i < count; i++) {
        shared[i].outcome = entrants[i] ? FAILED : NOT_ENTERED;
        if (entrants[i])
            children[i] = await_turn(start(&trial, entrants[i], turn_ms, &shared[i]));
    }
    give_turns(children, count);

    bool is_right = true;
    for (int i = 0; i < count; i++) {
        results[i] = shared[i];
        is_right &= results[i].outcome != FAILED;
    }
    end_trial(&trial);
    munmap(shared, bytes);
    return is_right;
}

void print_result(const Result *result) {
    static const char *const words[] = {[FAILED] = "FAILED", [ABSENT] = "absent", [NOT_ENTERED] = ""};
    if (result->outcome == TIMED)
        printf(" %9.*f |", (int)fmax(0, 2 - floor(log10(fmax(result->ms, 1e-7)))), result->ms);
    else
        printf(" %9s |", words[result->outcome]);
}
