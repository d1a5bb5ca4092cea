/* The arguments are device settings, which the ranks take in turn; or `exit`, for a failure with no handler. */
#include "idioms.h"

#include <kiln/mpi.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#define CHECK(condition)                                                                                               \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "rank %d, line %d: %s fails; last error: %s\n", rank, __LINE__, #condition, last_error);   \
            MPI_Abort(MPI_COMM_WORLD, 2);                                                                              \
        }                                                                                                              \
    } while (0)
#define TOGETHER(call) CHECK(KILN_MPI_LAUNCH(MPI_COMM_WORLD, call) == KILN_OK)
#define ALONE(call) CHECK(KILN_LAUNCH(call, .device = "serial") == KILN_OK)

static int rank, ranks;
static const char *device;
static char last_error[1024];
static int ones[N];
static jmp_buf *way_out; /* for the handler, or null */

static void note_error(kiln_status status, const char *message, void *user) {
    (void)status, (void)user;
    snprintf(last_error, sizeof last_error, "%s", message);
    if (way_out)
        longjmp(*way_out, 1);
}

static void all_ranks_match_one_process(void) {
    char together[256] = {0}, alone[256] = {0};
    FILE *out = fmemopen(together, sizeof together - 1, "w");
    RUN_IDIOMS(TOGETHER, out);
    fclose(out);
    out = fmemopen(alone, sizeof alone - 1, "w");
    RUN_IDIOMS(ALONE, out);
    fclose(out);
    CHECK(*alone && strcmp(together, alone) == 0);
}

/* Its inputs differ on purpose, so that the results show which rank ran what. */
KILN_COMPUTE static void sign(int n, int name, int *out, int *total) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        out[i] = name;
        sum += name * ones[i];
    }
    *total = sum;
}

KILN_COMPUTE static void sign_some(int n, int name, const unsigned *wanted, int *out) {
    for (int i = 0; i < n; i++)
        if (wanted[i] & 1)
            out[i] = name;
}

KILN_COMPUTE static void sign_running(int n, int name, int *out) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        sum += name * ones[i];
        out[i] = sum;
    }
}

static void each_rank_runs_its_own_part(void) {
    enum { EACH = 1000 };
    int n = ranks * EACH, total = 0, all_names = ranks * (ranks + 1) / 2;
    TOGETHER(sign(n, rank + 1, place, &total));
    CHECK(total == EACH * all_names);
    for (const char *name = strtok(strcpy((char[64]){0}, device), "+"); name; name = strtok(NULL, "+"))
        CHECK(strstr(kiln_last_call().device, name));
    if (strcmp(device, "vulkan") == 0) /* there are two */
        CHECK(strcmp(kiln_last_call().device, rank % 2 ? "vulkan:1" : "vulkan:0") == 0);
    TOGETHER(sign_some(n, -rank, x, place));
    for (int i = 0; i < n; i++)
        CHECK(place[i] == (x[i] & 1 ? -(i / EACH) : i / EACH + 1));
    TOGETHER(sign_running(n, rank + 1, place));
    CHECK(place[n - 1] == EACH * all_names);
    TOGETHER(sign(2, 7, place, &total)); /* fewer iterations than ranks */
    CHECK(total == 14 && place[1] == 7);
}

KILN_KERNEL static void sign_tiles(int width, int height, int name, int *out, unsigned long long *total) {
    int column = kiln_global_id(0), line = kiln_global_id(1);
    if (column < width && line < height) {
        out[line * width + column] = name;
        if (ones[column])
            kiln_atomic_add(total, (unsigned long long)name);
    }
}

KILN_KERNEL static void take_tickets(int name, int *next, int *holders) {
    holders[(unsigned)kiln_atomic_add(next, 1) % 64] = name;
}

static void grids_are_divided_by_rows(void) {
    enum { WIDTH = 29, BAND = 16 };
    int height = ranks * BAND - 1;
    unsigned long long total = 5, expected = total;
    memset(place, 0, sizeof place);
    CHECK(KILN_MPI_LAUNCH(MPI_COMM_WORLD, sign_tiles(WIDTH, height, rank + 1, place, &total),
                          .groups = {4, ranks * BAND / 8}, .threads = {8, 8}) == KILN_OK);
    for (int i = 0; i < WIDTH * height; i++) {
        CHECK(place[i] == i / WIDTH / BAND + 1);
        expected += (unsigned)place[i];
    }
    CHECK(total == expected);
}

/* Only the first rank runs it, or each would have an order of its own. */
static void tickets_are_the_same_everywhere(void) {
    int next = 0, holders[64] = {0};
    CHECK(KILN_MPI_LAUNCH(MPI_COMM_WORLD, take_tickets(rank + 1, &next, holders), .groups = {6}, .threads = {10}) ==
          KILN_OK);
    CHECK(next == 60 && holders[59] == 1 && holders[60] == 0);
    holders[63] = rank;
    kiln_status status =
        KILN_MPI_LAUNCH(MPI_COMM_WORLD, take_tickets(1, &next, holders), .groups = {1}, .threads = {10});
    CHECK(ranks == 1 || (status == KILN_ERROR_USAGE && strstr(last_error, "order of its atomics") && next == 60));
}

typedef struct {
    const int *to;
} Link;

KILN_COMPUTE static void copy_links(int n, const Link *links, Link *copies, uintptr_t *numbers) {
    for (int i = 0; i < n; i++)
        memcpy(&copies[i], &links[i], sizeof *links);
    for (int i = 0; i < n; i++)
        numbers[i] = (uintptr_t)links[i].to;
}

static void addresses_stay_with_their_rank(void) {
    const Link links[] = {{&ones[rank]}, {&ones[rank + 1]}};
    Link copies[2] = {0};
    uintptr_t numbers[2] = {0};
    TOGETHER(copy_links(2, links, copies, numbers));
    for (int i = 0; i < 2; i++)
        CHECK(copies[i].to == links[i].to && numbers[i] == (uintptr_t)links[i].to);
}

/* A rank that finds its result there already must still send it. */
static void outputs_may_start_unequal(void) {
    for (int i = 0; i < N; i++)
        place[i] = rank;
    TOGETHER(sign_some(N, 0, x, place));
    for (int i = 0; i < N; i++)
        CHECK(place[i] == (x[i] & 1 ? 0 : rank));
}

static void kept_data_is_current_everywhere(void) {
    enum { FEW = 3000 };
    fill();
    memcpy(y, x, sizeof y);
    kiln_keep(x, FEW * sizeof *x);
    for (int i = 0; i < 2; i++) {
        clip(FEW, x);
        TOGETHER(running_total(FEW, x));
        ALONE(clip(FEW, y));
        ALONE(running_total(FEW, y));
    }
    kiln_release(x);
    CHECK(memcmp(x, y, sizeof y) == 0);
}

static void a_failure_reaches_every_rank(void) {
    int total = 0;
    char words[32];
    snprintf(words, sizeof words, "on rank %d: ", ranks - 1);
    const char *setting = rank == ranks - 1 ? "vulkan:99" : device;
    CHECK(KILN_MPI_LAUNCH(MPI_COMM_WORLD, sign(N, 1, place, &total), .device = setting) == KILN_ERROR_NO_DEVICE);
    CHECK(strstr(last_error, "no such device") && (rank == ranks - 1 || strstr(last_error, words)));
    for (int first_count = 0; first_count < 2 && ranks > 1; first_count++) {
        CHECK(KILN_MPI_LAUNCH(MPI_COMM_WORLD, sign(rank ? N : first_count, 1, place, &total)) == KILN_ERROR_USAGE);
        CHECK(strstr(last_error, "parted ways"));
    }
    CHECK(KILN_MPI_LAUNCH(MPI_COMM_NULL, sign(N, 1, place, &total)) == KILN_ERROR_USAGE);
    TOGETHER(sign(N, 1, place, &total));
    CHECK(total == N);
}

KILN_KERNEL static void insist(int wanted) {
    int group = kiln_group_id(0);
    if (group == wanted)
        abort();
}

/* The first fails in the last rank's part of a kernel, and the second before that rank has come to any. */
static void a_handler_may_jump_out(void) {
    jmp_buf here;
    way_out = &here;
    if (setjmp(here) == 0) {
        KILN_MPI_LAUNCH(MPI_COMM_WORLD, insist(ranks - 1), .groups = {ranks}, .threads = {1});
        CHECK(!"the handler was called");
    }
    CHECK(strstr(last_error, "abort"));
    if (setjmp(here) == 0) {
        KILN_MPI_LAUNCH(MPI_COMM_WORLD, insist(-1), .groups = {ranks}, .threads = {rank == ranks - 1 ? 5000 : 1});
        CHECK(!"the handler was called");
    }
    CHECK(strstr(last_error, "5000 threads"));
    way_out = NULL;
}

static void communicators_are_apart(void) {
    MPI_Comm half;
    int total = 0;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    CHECK(KILN_MPI_LAUNCH(half, sign(100 + rank % 2, 1, place, &total)) == KILN_OK && total == 100 + rank % 2);
    MPI_Comm_free(&half);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    CHECK(argc > 1);
    device = argv[1 + rank % (argc - 1)];
    if (strcmp(device, "exit") == 0)
        KILN_MPI_LAUNCH(MPI_COMM_WORLD, clip(N, x), .device = rank ? "vulkan:99" : "cpu");
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    kiln_use_device(device);
    kiln_collect_stats(1);
    kiln_on_error(note_error, NULL);
    all_ranks_match_one_process();
    each_rank_runs_its_own_part();
    grids_are_divided_by_rows();
    tickets_are_the_same_everywhere();
    addresses_stay_with_their_rank();
    outputs_may_start_unequal();
    kept_data_is_current_everywhere();
    a_failure_reaches_every_rank();
    a_handler_may_jump_out();
    communicators_are_apart();
    MPI_Finalize();
    return 0;
}
