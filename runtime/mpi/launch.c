/* The beginning and end of a collective launch, between which this thread's nests are shared. */
#include "calls/report.h"
#include "devices/vulkan/vulkan.h"
#include "mpi/division.h"

#include <kiln/mpi.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local struct {
    Ranks ranks;
    Site site;
    unsigned inner_launches; /* these are part of the outer one */
} launch;

/* ---- Communicators ---- */

static int attribute_key = MPI_KEYVAL_INVALID;

static int free_twin(MPI_Comm communicator, int key, void *twin, void *unused) {
    (void)communicator, (void)key, (void)unused;
    int result = MPI_Comm_free(twin);
    free(twin);
    return result;
}

static void make_attribute_key(void) { MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_twin, &attribute_key, NULL); }

/* The launcher's number counts all the ranks of the node, and not just those of this communicator. */
static int rank_on_node(MPI_Comm communicator) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"};
    MPI_Comm node;
    int rank;
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank);
    MPI_Comm_free(&node);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *text = getenv(variables[i]);
        if (text && *text)
            return (int)(strtoul(text, NULL, 10) % INT32_MAX);
    }
    return rank;
}

/* Kiln's messages go by a duplicate, made at the first launch, so that they never meet the user's. */
static MPI_Comm twin_of(MPI_Comm communicator) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_attribute_key);
    MPI_Comm *twin;
    int is_known;
    MPI_Comm_get_attr(communicator, attribute_key, (void *)&twin, &is_known);
    if (is_known)
        return *twin;
    twin = kiln_zeroed(1, sizeof(MPI_Comm));
    MPI_Comm_dup(communicator, twin);
    MPI_Comm_set_errhandler(*twin, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_attr(communicator, attribute_key, (void *)twin);
    kiln_vulkan_take_seat(rank_on_node(*twin));
    return *twin;
}

static kiln_status check_communicator(MPI_Comm communicator) {
    int has_begun, has_ended, is_inter = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended)
        return FAIL(KILN_ERROR_USAGE, "MPI is not running; use KILN_MPI_LAUNCH between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL || MPI_Comm_test_inter(communicator, &is_inter) != MPI_SUCCESS || is_inter)
        return FAIL(KILN_ERROR_USAGE, "KILN_MPI_LAUNCH was given no communicator of one group; pass one that this rank "
                                      "belongs to, such as MPI_COMM_WORLD");
    return KILN_OK;
}

/* ---- Launches ---- */

static kiln_status share_nest(NestRun *run, const Setting *setting, kiln_status examined) {
    return kiln_share_nest(&launch.ranks, run, setting, examined);
}

/* Not every launcher ends the other ranks when one exits. */
static void end_all_ranks(void) {
    fflush(NULL);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* After a failure it comes before the handler, which may jump past the launch's end. */
static kiln_status conclude(kiln_status status) {
    kiln_nest_runner = NULL;
    kiln_before_report = NULL;
    if (launch.ranks.failure == KILN_OK)
        kiln_vote(&launch.ranks, (Ballot){.step = STEP_END, .status = status}, NULL);
    if (launch.ranks.failure != KILN_OK && !kiln_has_handler())
        atexit(end_all_ranks);
    return launch.ranks.failure;
}

int kiln_mpi_begin(MPI_Comm communicator, const char *file, int line) {
    if (kiln_nest_runner) {
        launch.inner_launches++;
        return 1;
    }
    launch.site = (Site){file, line};
    launch.inner_launches = 0;
    launch.ranks.failure = KILN_OK;
    if (kiln_report(check_communicator(communicator), launch.site) != KILN_OK)
        return 0;
    launch.ranks = (Ranks){.communicator = twin_of(communicator)};
    MPI_Comm_rank(launch.ranks.communicator, &launch.ranks.rank);
    MPI_Comm_size(launch.ranks.communicator, &launch.ranks.count);
    if (launch.ranks.count > 1) {
        kiln_nest_runner = share_nest;
        kiln_before_report = conclude;
    }
    return 1;
}

kiln_status kiln_mpi_end(kiln_status status) {
    if (!kiln_nest_runner)
        return first_failure(launch.ranks.failure, status);
    if (launch.inner_launches) {
        launch.inner_launches--;
        return status;
    }
    return kiln_report(conclude(status), launch.site);
}
