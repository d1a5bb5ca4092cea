/* A nest goes the way that is expected to finish first. A small share of its time goes on trying the others that come
 * near, since an expectation that is never tested is never corrected. */
#include "nests/auto/choice.h"

#include "nests/auto/splitting.h"

#define NEAR 2.5          /* times the best way's time */
#define DOUBT 4.0         /* how far off a guess, or a single round, is taken to be */
#define NEAR_SHARE 0.03   /* of the time, for trying each way that is near */
#define FAR_SHARE 0.001   /* for one that was timed as far, perhaps in a bad moment */
#define CHEAP_TRIAL 30e-6 /* a first trial this short need not be saved up for */
#define CREW_START 100e-6 /* starting or waking the other cores */
#define LEAST_FOR_CREW 2e-6
#define SURE_OF_CREW 25e-6
#define CHOOSING 2e-6   /* and timing, for a round */
#define COMPILING 20e-3 /* a kernel, by a GPU's driver */
#define LONG_RUN 2e-3   /* needs no second look */
#define SHORT_RUN 20e-6 /* choosing and timing would show in it */

enum { FIRST_CHECK_OF_SPLIT = 4 };
enum { RUNS_IN_ROUND = 3, ROUNDS_BEFORE_TRIALS = 3, UNTIMED_RUNS = 250, UNTIMED_OPEN_ENDED_RUNS = 40 };

typedef struct {
    History *history;
    const Prospect *prospect;
    const GpuRates *gpu;
    bool is_open[WAY_COUNT];
    double running[WAY_COUNT], copying[WAY_COUNT];
    double nests; /* of this call so far, which one copy could have served */
} Options;

static bool is_timed(const History *history, Way way) { return history->ways[way].pace > 0; }
static double cost_of(const Options *options, Way way) { return options->running[way] + options->copying[way]; }

static Options list_options(History *history, const Prospect *prospect, const GpuRates *gpu) {
    Options options = {.history = history, .prospect = prospect, .gpu = gpu};
    for (Way way = AS_WRITTEN; way < (gpu ? WAY_COUNT : ON_GPU); way++)
        options.running[way] = kiln_expected_time(history, prospect, gpu, way);
    /* A kernel can call on the other cores when it turns out long. The user's loop cannot. */
    options.is_open[AS_WRITTEN] = !prospect->needs_kernel && (!prospect->is_open_ended || history->rounds > 0);
    options.is_open[ALL_CORES] = prospect->cores > 1 && options.running[ONE_CORE] >= LEAST_FOR_CREW;
    options.is_open[ONE_CORE] = !options.is_open[ALL_CORES] || options.running[ALL_CORES] < CREW_START;
    options.is_open[ON_GPU] = gpu;
    if (!gpu)
        return options;
    for (Way way = AS_WRITTEN; way < ON_GPU && prospect->bytes_down > 0; way++)
        options.copying[way] = gpu->latency + kiln_copying_time(gpu, prospect->bytes_down);
    options.copying[ON_GPU] = kiln_copying_time(gpu, prospect->bytes_up + prospect->bytes_back);
    return options;
}

/* Short nests start no thread until they have added up to something: they get their crew as a trial. */
static Way best_on_cpu(const Options *options) {
    bool may_start_crew = is_timed(options->history, ALL_CORES) || options->running[ONE_CORE] >= SURE_OF_CREW;
    Way best = options->is_open[ONE_CORE] ? ONE_CORE : ALL_CORES;
    if (options->is_open[ALL_CORES] && may_start_crew && options->running[ALL_CORES] < options->running[best])
        best = ALL_CORES;
    if (options->is_open[AS_WRITTEN] && options->running[AS_WRITTEN] < options->running[best])
        best = AS_WRITTEN;
    return best;
}

double kiln_best_cpu_time(History *history, const Prospect *prospect) {
    Options options = list_options(history, prospect, NULL);
    return options.running[best_on_cpu(&options)];
}

/* How far the GPU is ahead, with what has been missed so far counted in. */
static double lead_of_gpu(const Options *options, Way on_cpu, Ledger *ledger) {
    double gain = options->running[on_cpu] - options->running[ON_GPU];
    ledger->missed_on_gpu = greater(ledger->missed_on_gpu + gain, greater(gain, 0));
    ledger->missed_on_host = greater(ledger->missed_on_host - gain, 0);
    ledger->gain += gain;
    if (!ledger->first) {
        ledger->first = options->history;
        ledger->missed_on_gpu = greater(ledger->missed_on_gpu, options->history->gain_ahead);
    }
    double missed = gain > 0 ? ledger->missed_on_gpu : -ledger->missed_on_host;
    return missed + options->copying[on_cpu] - options->copying[ON_GPU];
}

static bool has_paid_for_compiling(const Options *options, Way on_cpu, double lead) {
    Experience *experience = &options->history->ways[ON_GPU];
    if (experience->pace > 0)
        return true;
    experience->credit += lesser(lead, greater(cost_of(options, on_cpu) - options->running[ON_GPU], 0));
    return experience->credit >= COMPILING;
}

static Choice weigh_gpu(const Options *options, Way on_cpu, Ledger *ledger) {
    Choice choice = {on_cpu, "cpu-faster", .cpu_seconds = cost_of(options, on_cpu),
                     .gpu_seconds = cost_of(options, ON_GPU)};
    bool runs_faster = options->running[ON_GPU] < options->running[on_cpu];
    double lead = lead_of_gpu(options, on_cpu, ledger);
    if (lead <= 0) {
        choice.why = runs_faster ? "copies" : choice.why;
    } else if (!has_paid_for_compiling(options, on_cpu, lead)) {
        choice.why = "compiling";
    } else {
        choice.way = ON_GPU;
        choice.why = runs_faster ? "gpu-faster" : "resident";
    }
    return choice;
}

/* The benefit of the doubt: a slow kernel need not mean a slow loop, GPUs differ widely, and one round may mislead. */
static double hoped_cost(const Options *options, Way way) {
    const Experience *experience = &options->history->ways[way];
    double running = options->running[way], copying = options->copying[way] / (way == ON_GPU ? options->nests : 1);
    if (experience->is_confirmed)
        return experience->fastest * options->prospect->work + copying;
    if (experience->pace > 0 || way == ON_GPU)
        return running / DOUBT + copying;
    if (way == AS_WRITTEN && (!options->prospect->is_open_ended || options->history->is_slow_to_set_up))
        return lesser(running, kiln_guessed_time(options->prospect, NULL, way)) + copying;
    return running + copying;
}

static double round_trip(const Options *options) {
    return options->gpu ? kiln_copying_time(options->gpu, 2 * options->prospect->bytes) : 0;
}

static double price_of_trial(const Options *options, Way way) {
    bool is_new = !is_timed(options->history, way);
    double cost = lesser(cost_of(options, way), (is_new ? 1 : NEAR) * hoped_cost(options, way));
    double price = (cost < LONG_RUN ? RUNS_IN_ROUND * cost : cost) + CHOOSING;
    if (way == ON_GPU ? options->prospect->bytes_up > 0 : options->prospect->bytes_down > 0)
        price += round_trip(options);
    if (way == AS_WRITTEN && is_new && options->history->is_slow_to_set_up && options->prospect->bytes_down == 0)
        return 0;
    if (way == ALL_CORES)
        return price + CREW_START;
    return !is_new ? price : way == ON_GPU ? price + COMPILING : price - CHEAP_TRIAL;
}

static double share_for(const Options *options, Way way, Way best) {
    if (way == best || !options->is_open[way])
        return 0;
    if (hoped_cost(options, way) < NEAR * cost_of(options, best))
        return NEAR_SHARE;
    return is_timed(options->history, way) ? FAR_SHARE : 0;
}

/* A way that has saved up for a trial, or else the best. */
static Way find_trial(const Options *options, Way best) {
    for (Way way = AS_WRITTEN; way < WAY_COUNT && options->history->rounds >= ROUNDS_BEFORE_TRIALS; way++)
        if (share_for(options, way, best) > 0 && options->history->ways[way].credit >= price_of_trial(options, way))
            return way;
    return best;
}

static void save_for_trials(const Options *options, Way best, double runs) {
    for (Way way = AS_WRITTEN; way < WAY_COUNT; way++)
        options->history->ways[way].credit += runs * cost_of(options, best) * share_for(options, way, best);
}

static const char *name_of(Way way) { return way == AS_WRITTEN ? "small" : way == ONE_CORE ? "one-core" : "all-cores"; }

static unsigned untimed_runs(const Options *options, Way way) {
    if (options->gpu || options->running[way] > SHORT_RUN || options->history->rounds < ROUNDS_BEFORE_TRIALS)
        return 0;
    return options->prospect->is_open_ended ? UNTIMED_OPEN_ENDED_RUNS : UNTIMED_RUNS;
}

static void begin_round(History *history, Way way, bool is_trial, unsigned rest) {
    history->round = (Round){.way = way, .is_trial = is_trial, .rest = rest};
    if (is_trial)
        history->ways[way].credit = 0;
}

/* A trial whose runs are never timed, as after a failed overlap test, would otherwise last for good. */
static bool does_trial_go_on(const Options *options) {
    const Round *round = &options->history->round;
    return round->is_trial && options->is_open[round->way] && round->starts <= round->runs + RUNS_IN_ROUND;
}

static void plan_round(const Options *options, Way best) {
    History *history = options->history;
    if (does_trial_go_on(options))
        return;
    bool goes_on = history->round.runs > 0 && history->round.way == best && !history->round.is_trial;
    Way way = goes_on && best != ON_GPU ? best : find_trial(options, best);
    unsigned rest = goes_on || way != best ? 0 : untimed_runs(options, best);
    if (way == best)
        save_for_trials(options, best, 1 + rest);
    if (way != best || !goes_on)
        begin_round(history, way, way != best, rest);
}

/* Now and then it runs alone all the same, or one disturbed timing could keep it split for good. */
static bool is_better_split(const Options *options, const Choice *choice) {
    History *history = options->history;
    if (!options->gpu || options->nests > 1 || history->round.is_trial ||
        find_trial(options, choice->way) != choice->way ||
        kiln_time_if_split(history, options->prospect, choice->cpu_seconds, choice->gpu_seconds) == 0)
        return false;
    unsigned chance = ++history->chances_to_split;
    return chance < FIRST_CHECK_OF_SPLIT || (chance & (chance - 1)) != 0;
}

Choice kiln_choose_way(History *history, const Prospect *prospect, const GpuRates *gpu, Ledger *ledger) {
    Options options = list_options(history, prospect, gpu);
    options.nests = gpu ? ++ledger->nests : 1;
    Way on_cpu = best_on_cpu(&options);
    Choice choice = gpu ? weigh_gpu(&options, on_cpu, ledger)
                        : (Choice){on_cpu, name_of(on_cpu), .cpu_seconds = options.running[on_cpu]};
    if (is_better_split(&options, &choice)) {
        save_for_trials(&options, choice.way, 1);
        return (Choice){choice.way, "split", choice.cpu_seconds, choice.gpu_seconds, .is_split = true};
    }
    plan_round(&options, choice.way);
    history->round.starts++;
    /* What was missed has paid for a move, and cannot pay for the next one too. */
    if (history->round.way == ON_GPU)
        ledger->missed_on_gpu = 0;
    else
        ledger->missed_on_host = 0;
    if (history->round.way != choice.way) {
        if (choice.way == ON_GPU) /* the trial's price covers the way back */
            ledger->missed_on_gpu = round_trip(&options);
        choice.way = history->round.way;
        choice.why = "trial";
    }
    return choice;
}

static bool is_round_over(const Round *round, const Prospect *prospect) {
    /* One slow run of a nest that should be short says more of the machine than of the nest. */
    if (round->least_pace * prospect->work >= LONG_RUN &&
        (prospect->is_open_ended || kiln_guessed_time(prospect, NULL, AS_WRITTEN) >= SHORT_RUN))
        return true;
    return round->runs >= RUNS_IN_ROUND &&
           (!round->is_trial || round->way != ALL_CORES || round->seconds >= 3 * CREW_START);
}

void kiln_note_time(History *history, const Prospect *prospect, double seconds) {
    Round *round = &history->round;
    double pace = greater(seconds, 1e-9) / prospect->work;
    round->least_pace = round->runs++ ? lesser(round->least_pace, pace) : pace;
    round->seconds += seconds;
    Experience *experience = &history->ways[round->way];
    if (round->way == ON_GPU && experience->pace == 0) /* it is compiled now */
        *experience = (Experience){.pace = pace, .fastest = pace};
    /* The data has grown harder, and every further run of the user's loop would leave the other cores idle. */
    if (round->way == AS_WRITTEN && prospect->is_open_ended && seconds >= LONG_RUN) {
        *experience = (Experience){0};
        round->least_pace = pace;
    }
    if (!is_round_over(round, prospect))
        return;
    kiln_add_pace(experience, round->least_pace);
    history->rounds += history->rounds < ROUNDS_BEFORE_TRIALS;
    history->untimed = experience->latest * prospect->work <= SHORT_RUN ? round->rest : 0;
    history->unwaited = round->way == ON_GPU && seconds < LONG_RUN ? UNTIMED_RUNS : 0;
    *round = (Round){.way = round->way};
}

void kiln_note_set_up(History *history, double seconds, double all_seconds) {
    history->is_slow_to_set_up = seconds > all_seconds / 3;
}

bool kiln_wants_gpu_timed(History *history) {
    if (history->unwaited == 0 || history->round.is_trial)
        return true;
    history->unwaited--;
    return false;
}

void kiln_close_ledger(Ledger *ledger, bool keeps_data) {
    if (ledger->first) {
        ledger->first->gain_ahead = ledger->gain;
        ledger->first->leads_others = ledger->nests > 1;
    }
    *ledger = keeps_data ? (Ledger){.missed_on_gpu = ledger->missed_on_gpu, .missed_on_host = ledger->missed_on_host}
                         : (Ledger){0};
}
