/* What asynchronous calls do that plain C cannot show. The argument names a scenario; any output is a failure. */
#define _GNU_SOURCE
#include <kiln.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(3)))

enum { N = 4096 };
static unsigned a[N], b[N], c[N];
static sem_t reached, opened;

KILN_COMPUTE void mix(int n, unsigned salt, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++)
        out[i] = in[i] * 3 + salt;
}

/* It reads every other element and writes only some, so what it moves is more than it touches. */
KILN_COMPUTE void sift(int n, unsigned salt, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i += 2)
        if ((in[i] + salt) & 4)
            out[i] = in[i] + salt;
}

KILN_COMPUTE void mix_and_add(int n, unsigned salt, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++)
        out[i] += in[i];
    out[0] += salt;
    for (int i = 0; i < n; i++)
        out[i] *= 5;
}

static void pause_here(void) {
    sem_post(&reached);
    sem_wait(&opened); /* NOLINT(bugprone-signal-handler): the trap springs in a loop that holds no lock */
}

/* Its footprint is unknown, so all later calls queue up behind it. */
KILN_COMPUTE void gate(void (*host_code)(void), unsigned *x) {
    host_code();
    for (int i = 0; i < 0; i++)
        x[i] = 0;
}

static kiln_event close_gate(void) {
    kiln_event event = KILN_ASYNC(gate(pause_here, NULL));
    sem_wait(&reached);
    return event;
}

static unsigned *trap;

static void pause_at_trap(int signal) {
    (void)signal;
    pause_here();
}

/* The first call is held at its first load, while others that share nothing with it run from start to end. */
static void overlap(void) {
    trap = mmap(NULL, sizeof a, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, pause_at_trap);
    kiln_event held = KILN_ASYNC(mix(N, 1, trap, a), .device = "serial");
    kiln_event dependent = KILN_ASYNC(mix(N, 1, a, a));
    sem_wait(&reached);
    EXPECT(kiln_wait(KILN_ASYNC(mix_and_add(N, 1, b, c))) == KILN_OK && c[0] == 5);
    mix(N, 2, b, c);
    EXPECT(kiln_keep(b, sizeof b) == KILN_OK && kiln_release(b) == KILN_OK);
    EXPECT(!kiln_done(held) && !kiln_done(dependent) && c[N - 1] == 2);
    mprotect(trap, sizeof a, PROT_READ);
    sem_post(&opened);
    EXPECT(kiln_wait(dependent) == KILN_OK && kiln_done(held) && kiln_wait(held) == KILN_OK && a[N - 1] == 4);
}

/* Ten calls pass two arrays back and forth: one goes up once, and each comes down once. */
static void chain(void) {
    kiln_collect_stats(1);
    kiln_event first = close_gate(), events[10];
    unsigned expected = 0;
    for (unsigned k = 0; k < 10; k++) {
        events[k] = KILN_ASYNC(mix(N, k, k % 2 ? b : a, k % 2 ? a : b));
        expected = expected * 3 + k;
    }
    sem_post(&opened);
    kiln_wait(first);
    long long up = 0, down = 0;
    for (int k = 0; k < 10; k++) {
        EXPECT(kiln_wait(events[k]) == KILN_OK && strncmp(kiln_last_call().device, "vulkan", 6) == 0);
        up += kiln_last_call().up_bytes;
        down += kiln_last_call().down_bytes;
    }
    EXPECT(a[N - 1] == expected && up == sizeof a && down == 2 * sizeof a);
}

KILN_KERNEL void reverse_groups(const unsigned *in, unsigned *out) {
    KILN_SHARED unsigned tile[kiln_group_size(0)];
    tile[kiln_local_id(0)] = in[kiln_global_id(0)];
    kiln_barrier();
    out[kiln_global_id(0)] = tile[kiln_group_size(0) - 1 - kiln_local_id(0)];
}

/* Each grid keeps the shape of its own launch, and only the first call uploads anything. */
static void grids(void) {
    for (unsigned i = 0; i < N; i++)
        a[i] = i;
    kiln_collect_stats(1);
    kiln_event first = close_gate();
    kiln_event events[] = {KILN_ASYNC(reverse_groups(a, b), .groups = {N / 64}, .threads = {64}), {0}, {0}};
    events[1] = KILN_ASYNC(mix(N, 1, b, c));
    events[2] = KILN_ASYNC(reverse_groups(c, b), .groups = {N / 4}, .threads = {4});
    EXPECT(!kiln_done(events[0]));
    sem_post(&opened);
    kiln_wait(first);
    for (int k = 0; k < 3; k++) {
        EXPECT(kiln_wait(events[k]) == KILN_OK && strncmp(kiln_last_call().device, "vulkan", 6) == 0);
        EXPECT(kiln_last_call().threads == N && kiln_last_call().up_bytes == (k ? 0 : (int)sizeof a));
    }
    for (unsigned i = 0; i < N; i++)
        EXPECT(b[i] == (i ^ 63 ^ 3) * 3 + 1);
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void nap(void) { usleep(200000); }

static void idle(void) {
    double before = cpu_seconds();
    kiln_event first = KILN_ASYNC(gate(nap, NULL));
    EXPECT(kiln_wait(KILN_ASYNC(mix(N, 1, a, b))) == KILN_OK && kiln_wait(first) == KILN_OK);
    EXPECT(cpu_seconds() - before < 0.1);
}

static char message[2048];
static pthread_t reporter;

static void note_error(kiln_status status, const char *text, void *count) {
    (void)status;
    snprintf(message, sizeof message, "%s", text);
    reporter = pthread_self();
    ++*(int *)count;
}

static unsigned *mixed(unsigned *x) {
    mix(N, 1, x, x);
    return x;
}

static void errors(void) {
    int count = 0;
    kiln_on_error(note_error, &count);
    kiln_event bad = KILN_ASYNC(mix(N, 1, a, b), .device = "vulkan:57");
    kiln_event good = KILN_ASYNC(mix(N, 2, b, c));
    EXPECT(kiln_wait(good) == KILN_OK && count == 0 && b[0] == 0 && c[0] == 2);
    EXPECT(kiln_wait(bad) == KILN_ERROR_NO_DEVICE && count == 1 && pthread_equal(reporter, pthread_self()));
    EXPECT(strstr(message, "async.c:") && strstr(message, "vulkan:57"));
    EXPECT(kiln_done(bad) && kiln_wait(bad) == KILN_ERROR_USAGE && strstr(message, "waited for already"));
    EXPECT(kiln_wait((kiln_event){0}) == KILN_OK && kiln_wait((kiln_event){12345}) == KILN_ERROR_USAGE);
    count = 0;
    EXPECT(kiln_wait(KILN_ASYNC(mix(N, 1, a, b), .device = "abacus")) == KILN_ERROR_SETTING && count == 1);
    EXPECT(kiln_wait(KILN_ASYNC(mix(N, 1, mixed(a), b))) == KILN_ERROR_USAGE && strstr(message, "arguments"));
}

static void say_too_much(void) {
    nap();
    puts("a later call ran");
}

/* With no handler, neither a later call nor the program goes on from the results that are missing. */
static void unhandled(void) {
    KILN_ASYNC(mix(N, 1, a, b), .device = "vulkan:57"); /* here */
    kiln_wait(KILN_ASYNC(gate(say_too_much, NULL)));
    puts("the program went on");
}

static void unwaited(void) { KILN_ASYNC(mix(N, 1, a, b), .device = "vulkan:57"); }

static void linger(void) {
    sem_post(&reached);
    usleep(300000);
}

static kiln_event dropped;
static void wait_for_dropped(void) { EXPECT(kiln_wait(dropped) == KILN_OK && b[N - 1] == 1); }
static void call_after_dropped(void) { mix(N, 2, b, c), EXPECT(c[N - 1] == 5); }
static void release_after_dropped(void) { EXPECT(kiln_release(a) == KILN_OK && kiln_done(dropped)); }

/* An error ends the program before a call has begun. Its exit handlers get that call's results or do not go on. */
static void exit_handlers(void) {
    atexit(wait_for_dropped);
    atexit(call_after_dropped);
    kiln_keep(a, sizeof a);
    KILN_ASYNC(gate(linger, NULL));
    dropped = KILN_ASYNC(mix(N, 1, a, b));
    atexit(release_after_dropped);
    sem_wait(&reached);
    kiln_use_device("none");
}

static void check_results(void) { EXPECT(b[N - 1] == 1 && c[N - 1] == 5); }

static void leave_in_flight(void) {
    atexit(check_results);
    KILN_ASYNC(mix(N, 1, a, b));
    KILN_ASYNC(mix(N, 2, b, c));
}

/* Each new shape keeps the driver's compiler at work. */
static void *launch_for_good(void *unused) {
    for (int k = 0; KILN_LAUNCH(reverse_groups(a, b), .groups = {1}, .threads = {1 + k % 256}) == KILN_OK; k++)
        sem_post(&reached);
    return unused;
}

static void leave_threads_in_flight(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, launch_for_good, NULL);
    sem_wait(&reached);
    sem_wait(&reached);
    usleep(3000);
}

static void exit_with_seven(void) { exit(7); }

static void exit_in_call(void) {
    kiln_event first = KILN_ASYNC(gate(exit_with_seven, NULL));
    kiln_wait(KILN_ASYNC(mix(N, 1, a, b)));
    kiln_wait(first);
}

static void fork_in_flight(void) {
    kiln_event event = KILN_ASYNC(mix(N, 1, a, b));
    pid_t child = fork();
    EXPECT(kiln_wait(event) == KILN_OK);
    EXPECT(kiln_wait(KILN_ASYNC(mix(N, 2, b, c), .device = "cpu")) == KILN_OK);
    check_results();
    int status = 0;
    EXPECT(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}

static void *keep_calling(void *unused) {
    for (unsigned x[64] = {0};;)
        kiln_wait(KILN_ASYNC(mix(64, 1, x, x)));
    return unused;
}

/* Another thread's calls may be in flight at the very instant, and are no concern of the child's. */
static void fork_beside_calls(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, keep_calling, NULL);
    for (int round = 0, status = 0; round < 30; round++) {
        usleep(300);
        pid_t child = fork();
        if (child == 0) {
            mix(N, 1, a, b);
            _exit(b[0] != 1);
        }
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
    }
    _exit(0);
}

static void *call_until_cancelled(void *unused) {
    for (;; pthread_testcancel()) {
        mix(N, 1, a, b);
        sem_post(&reached);
    }
    return unused;
}

static void cancel(void) {
    for (int round = 0; round < 10; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, call_until_cancelled, NULL);
        sem_wait(&reached);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
        sem_init(&reached, 0, 0);
    }
    mix(N, 2, b, c);
    check_results();
}

static void end_main_thread(void) {
    static unsigned large[1 << 20];
    KILN_ASYNC(mix(1 << 20, 1, large, large));
    pthread_exit(NULL);
}

static void many(void) {
    enum { CALLS = 5000 };
    static kiln_event events[CALLS];
    for (int k = 0; k < CALLS; k++)
        events[k] = KILN_ASYNC(mix_and_add(1, 1, b, a + k % 13));
    for (int k = 0; k < CALLS; k++) {
        EXPECT(kiln_wait(events[k]) == KILN_OK);
        c[k % 13] = (c[k % 13] + 1) * 5;
    }
    EXPECT(memcmp(a, c, sizeof a) == 0);
}

/* ---- Random programs, beside a model that makes each call at once ---- */

enum { SIZE = 600, PENDING = 6, STEPS = 400 };

typedef struct {
    kiln_event event;
    int in, out, count, step;
} Pending;

typedef struct {
    unsigned real[SIZE], model[SIZE], seed;
    int readers[SIZE], writers[SIZE];
    Pending pending[PENDING];
} World;

static int pick(World *w, int limit) { return rand_r(&w->seed) % limit; }

static void count_users(World *w, const Pending *call, int change) {
    for (int i = 0; i < call->count; i += call->step) {
        w->readers[call->in + i] += change;
        w->writers[call->out + i] += change;
    }
}

static void await(World *w, Pending *call) {
    EXPECT(kiln_wait(call->event) == KILN_OK);
    count_users(w, call, -1);
    *call = (Pending){.count = 0};
}

static void model_call(int kind, int n, unsigned salt, const unsigned *in, unsigned *out) {
    for (int i = 0; i < n; i++)
        if (kind != 1 || (i % 2 == 0 && ((in[i] + salt) & 4)))
            out[i] = kind == 0 ? in[i] * 3 + salt : kind == 1 ? in[i] + salt : (out[i] + in[i] + (i ? 0 : salt)) * 5;
}

static void start(World *w, Pending *call) {
    int kind = pick(w, 3), in = pick(w, 6), out = (in + 1 + pick(w, 5)) % 6, n = pick(w, 2) ? 90 : 1 + pick(w, 90);
    unsigned salt = (unsigned)pick(w, 1000);
    *call = (Pending){{0}, 100 * in + pick(w, 2), 100 * out + pick(w, 2), n, kind == 1 ? 2 : 1};
    unsigned *from = w->real + call->in, *to = w->real + call->out;
    const char *device = pick(w, 8) ? NULL : "cpu";
    if (kind == 0 && pick(w, 8) == 0)
        mix(n, salt, from, to);
    else
        call->event = kind == 0   ? KILN_ASYNC(mix(n, salt, from, to), .device = device)
                      : kind == 1 ? KILN_ASYNC(sift(n, salt, from, to), .device = device)
                                  : KILN_ASYNC(mix_and_add(n, salt, from, to), .device = device);
    model_call(kind, n, salt, w->model + call->in, w->model + call->out);
    count_users(w, call, 1);
}

/* The host reads what no call in flight writes, and changes what none touches. */
static void meddle(World *w) {
    for (int i = 0; i < SIZE; i++) {
        EXPECT(w->writers[i] || w->real[i] == w->model[i]);
        if (!w->writers[i] && !w->readers[i] && pick(w, 4) == 0)
            w->real[i] = w->model[i] = (unsigned)pick(w, 1000);
    }
}

static void *run_world(void *seed) {
    World *w = calloc(1, sizeof *w);
    w->seed = (unsigned)(size_t)seed;
    for (int step = 0; step < STEPS; step++) {
        Pending *call = &w->pending[pick(w, PENDING)];
        await(w, call);
        meddle(w);
        start(w, call);
    }
    for (int i = 0; i < PENDING; i++)
        await(w, &w->pending[i]);
    meddle(w);
    free(w);
    return NULL;
}

static void random_programs(void) {
    pthread_t other;
    run_world((void *)1);
    pthread_create(&other, NULL, run_world, (void *)2);
    run_world((void *)3);
    pthread_join(other, NULL);
}

/* ---- Threads that share one kept range, and each have arrays of their own, kept or not ---- */

enum { LONG = 100000, THREADS = 3, ROUNDS = 6 };
static unsigned common[LONG];

static void *share_kept(void *unused) {
    unsigned *kept = calloc(LONG, sizeof *kept), *loose = calloc(LONG, sizeof *loose), expected = 0;
    kiln_keep(kept, sizeof common);
    for (unsigned round = 0; round < ROUNDS; round++) {
        kiln_event event = KILN_ASYNC(mix_and_add(LONG, 0, common, kept));
        mix(LONG, round, common, loose);
        EXPECT(loose[LONG - 1] == 21 + round);
        mix(LONG, 0, kept, loose);
        EXPECT(kiln_wait(event) == KILN_OK && kiln_fetch(kept + LONG - 1, sizeof *kept) == KILN_OK);
        expected = (expected + 7) * 5;
        EXPECT(kept[LONG - 1] == expected && loose[LONG - 1] == 3 * expected);
        kept[LONG - 1] = expected = round;
        kiln_changed(kept + LONG - 1, sizeof *kept);
    }
    kiln_release(kept);
    free(kept);
    free(loose);
    return unused;
}

static void kept_ranges(void) {
    pthread_t threads[THREADS];
    common[LONG - 1] = 7;
    kiln_keep(common, sizeof common);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, share_kept, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    kiln_discard(common);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"overlap", overlap},
                     {"chain", chain},
                     {"grids", grids},
                     {"threads-in-flight", leave_threads_in_flight},
                     {"idle", idle},
                     {"cancel", cancel},
                     {"busy-fork", fork_beside_calls},
                     {"thread-exit", end_main_thread},
                     {"errors", errors},
                     {"unhandled", unhandled},
                     {"unwaited", unwaited},
                     {"exit-handlers", exit_handlers},
                     {"many", many},
                     {"in-flight", leave_in_flight},
                     {"exit", exit_in_call},
                     {"fork", fork_in_flight},
                     {"random", random_programs},
                     {"kept", kept_ranges}};
    sem_init(&reached, 0, 0);
    sem_init(&opened, 0, 0);
    alarm(120);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (argc == 2 && strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    return 2;
}
