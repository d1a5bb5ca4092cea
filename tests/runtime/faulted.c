/* Work of each kind, checked after each step: it gave the right result, or a located error and no garbage. */
#include "faults.h"

#include <assert.h>
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 70000, MARGIN = 16, GROUP = 35 }; /* large enough to be used in place, and to be streamed under a limit */

typedef struct {
    unsigned before[MARGIN], x[N], between[MARGIN], y[N], after[MARGIN];
} Data;
enum { WORDS = sizeof(Data) / sizeof(unsigned) };

/* What plain C has after none, one and both of a step's two updates. */
static Data data, stages[3], seen;
static int errors;

/* In place, so that a second try on half-done data would show. */
KILN_COMPUTE void update(int n, const unsigned *x, unsigned *y) {
    for (int i = 0; i < n; i++)
        y[i] = y[i] * 3 + x[i];
}

KILN_COMPUTE void replace(int n, const unsigned *x, unsigned *y) {
    for (int i = 0; i < n; i++)
        y[i] = x[i] + 1;
}

KILN_COMPUTE void update_twice(int n, const unsigned *x, unsigned *y) {
    update(n, x, y);
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += y[i];
    for (int i = 0; i < n; i++)
        if ((x[i] + sum) & 1)
            y[i] ^= sum;
}

KILN_COMPUTE void compact(int n, const unsigned *x, unsigned *y) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] % 3 == 0)
            y[count++] = x[i];
}

/* Its threads have a log, and on the CPU memory of their own. */
KILN_KERNEL void reverse_groups(const unsigned *x, unsigned *y) {
    KILN_SHARED unsigned tile[GROUP];
    int i = kiln_global_id(0);
    unsigned own = x[i];
    tile[kiln_local_id(0)] = y[i];
    kiln_barrier();
    assert(own >> 25 == 0);
    y[i] = tile[GROUP - 1 - kiln_local_id(0)] + own;
}

static void note_error(kiln_status status, const char *message, void *user) {
    (void)user;
    const char *place = strstr(message, "faulted.c:");
    EXPECT(status != KILN_OK && place && strchr(place, ';'));
    if (errors++ == 0)
        printf("error %s\n", message);
}

typedef void Work(int n, const unsigned *x, unsigned *y);

static void begin_step(Work *first, Work *both, int times) {
    pause_faults(true);
    for (unsigned i = 0; i < WORDS; i++)
        ((unsigned *)&data)[i] = i * 2654435761u >> 7;
    stages[0] = stages[1] = stages[2] = data;
    KILN_LAUNCH(first(N, stages[1].x, stages[1].y), .device = "serial");
    while (times--)
        KILN_LAUNCH(both(N, stages[2].x, stages[2].y), .device = "serial");
    pause_faults(false);
}

static void end_step(kiln_status status, int errors_before) {
    EXPECT((status == KILN_OK) == (errors == errors_before));
    EXPECT(status != KILN_OK || memcmp(&data, &stages[2], sizeof data) == 0);
    seen = data;
    let_device_finish();
    EXPECT(memcmp(&data, &seen, sizeof data) == 0);
    const unsigned *now = (unsigned *)&data, *was = (unsigned *)stages;
    for (int i = 0; i < WORDS; i++)
        EXPECT(now[i] == was[i] || now[i] == was[WORDS + i] || now[i] == was[2 * WORDS + i]);
}

static void plain_step(Work *first, Work *whole) {
    int errors_before = errors;
    begin_step(first, whole, 1);
    end_step(KILN_LAUNCH(whole(N, data.x, data.y)), errors_before);
}

static kiln_status either(kiln_status a, kiln_status b) { return a != KILN_OK ? a : b; }

static void kept_step(void) {
    int errors_before = errors;
    begin_step(update, update, 2);
    EXPECT(kiln_keep(data.y, sizeof data.y) == KILN_OK);
    kiln_status status = KILN_LAUNCH(update(N, data.x, data.y));
    if (status == KILN_OK)
        status = KILN_LAUNCH(update(N, data.x, data.y));
    status = either(status, kiln_fetch(data.y, 100));
    end_step(either(status, kiln_release(data.y)), errors_before);
}

/* A later call runs even if an earlier one has failed, so it may do the first one's work. */
static void async_step(void) {
    int errors_before = errors;
    begin_step(update, update, 2);
    kiln_event first = KILN_ASYNC(update(N, data.x, data.y)), second = KILN_ASYNC(update(N, data.x, data.y));
    kiln_status status = kiln_wait(first);
    end_step(either(status, kiln_wait(second)), errors_before);
}

static kiln_status launch_grid(Data *on, const char *device) {
    return KILN_LAUNCH(reverse_groups(on->x, on->y), .groups = {N / GROUP}, .threads = {GROUP}, .device = device);
}

static void grid_step(void) {
    int errors_before = errors;
    begin_step(update, update, 0);
    pause_faults(true);
    launch_grid(&stages[2], "serial");
    pause_faults(false);
    end_step(launch_grid(&data, NULL), errors_before);
}

static void sort_step(void) {
    unsigned keys[300];
    for (unsigned i = 0; i < 300; i++)
        keys[i] = i * 7 % 300;
    kiln_status status = KILN_LAUNCH(kiln_sort(keys, 300), .device = "cpu");
    for (unsigned i = 0; i < 300; i++)
        EXPECT(keys[i] == (status == KILN_OK ? i : i * 7 % 300));
}

static void in_child(void) {
    EXPECT(kiln_fetch(data.y, sizeof data.y) == KILN_ERROR_DEVICE && kiln_discard(data.y) == KILN_OK);
    begin_step(update, update, 1);
    EXPECT(KILN_LAUNCH(update(N, data.x, data.y)) == KILN_ERROR_NO_DEVICE);
    EXPECT(memcmp(&data, &stages[0], sizeof data) == 0);
    EXPECT(KILN_LAUNCH(update(N, data.x, data.y), .device = "vulkan,cpu") == KILN_OK);
    EXPECT(memcmp(&data, &stages[2], sizeof data) == 0);
    _exit(0);
}

static void fork_step(void) {
    begin_step(update, update, 1);
    kiln_keep(data.y, sizeof data.y);
    update(N, data.x, data.y);
    pid_t child = fork();
    if (child == 0)
        in_child();
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    end_step(kiln_release(data.y), errors);
}

int main(int argc, char **argv) {
    alarm(120);
    pause_faults(true);
    kiln_on_error(note_error, NULL);
    const char *scope = argc > 1 ? argv[1] : "";
    plain_step(replace, replace);
    if (strcmp(scope, "one") != 0)
        plain_step(update, update);
    if (strcmp(scope, "fork") == 0)
        fork_step();
    if (strcmp(scope, "all") == 0) {
        plain_step(update, update_twice);
        plain_step(compact, compact);
        kept_step();
        async_step();
        grid_step();
        sort_step();
    }
    if (errors) { /* whatever has failed, the CPU still serves */
        begin_step(update, update, 1);
        pause_faults(true);
        end_step(KILN_LAUNCH(update(N, data.x, data.y), .device = "cpu"), errors);
    }
    end_faults();
}
