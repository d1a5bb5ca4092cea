/* Counts the ballots, and hands a failure's words to every rank. */
#include "mpi/ballot.h"

#include "calls/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BALLOT_WORDS = sizeof(Ballot) / sizeof(int64_t) };

typedef struct {
    char file[1024], text[sizeof(((Failure *)0)->text)];
    int line;
} Report;

void kiln_broadcast(const Ranks *ranks, void *bytes, uint64_t size, int from) {
    for (uint64_t done = 0; done < size; done += LARGEST_MESSAGE)
        MPI_Bcast((char *)bytes + done, (int)min_u64(size - done, LARGEST_MESSAGE), MPI_BYTE, from,
                  ranks->communicator);
}

static void hear_failure(const Ranks *ranks, int from) {
    static _Thread_local Report report; /* the failure points to its file */
    Failure *failure = kiln_failure();
    if (ranks->rank == from) {
        Report own = {.line = failure->line};
        snprintf(own.file, sizeof own.file, "%s", failure->file ? failure->file : "");
        memcpy(own.text, failure->text, sizeof own.text);
        report = own;
    }
    kiln_broadcast(ranks, &report, sizeof report, from);
    kiln_describe_failure("on rank %d: %s", from, report.text);
    failure->file = *report.file ? report.file : NULL;
    failure->line = report.line;
}

static void write_place(char text[96], const Ballot *ballot) {
    if (ballot->step == STEP_END)
        snprintf(text, 96, "the end of the launch");
    else
        snprintf(text, 96, "line %" PRId64 " with %" PRId64 " iterations", ballot->line, ballot->iterations);
}

static kiln_status explain_parting(const Ballot *ballots, int rank) {
    char first[96], other[96];
    write_place(first, &ballots[0]);
    write_place(other, &ballots[rank]);
    return FAIL(KILN_ERROR_USAGE,
                "the ranks have parted ways: rank 0 is at %s, and rank %d at %s; give every rank the same call, with "
                "equal arguments and data",
                first, rank, other);
}

static kiln_status count_ballots(const Ranks *ranks, const Ballot *ballots, bool *is_carried) {
    for (int rank = 0; rank < ranks->count; rank++)
        if (ballots[rank].status != KILN_OK) {
            hear_failure(ranks, rank);
            return (kiln_status)ballots[rank].status;
        }
    *is_carried = ballots[0].proposal != 0;
    for (int rank = 1; rank < ranks->count; rank++) {
        if (ballots[rank].step != ballots[0].step || ballots[rank].line != ballots[0].line ||
            ballots[rank].iterations != ballots[0].iterations)
            return explain_parting(ballots, rank);
        *is_carried &= ballots[rank].proposal == ballots[0].proposal;
    }
    return KILN_OK;
}

kiln_status kiln_vote(Ranks *ranks, Ballot ballot, bool *is_carried) {
    if (ballot.status != KILN_OK && !kiln_has_handler()) /* the job is about to end, and need not wait for the others */
        return ranks->failure = (kiln_status)ballot.status;
    Ballot *ballots = kiln_zeroed((size_t)ranks->count, sizeof *ballots);
    MPI_Allgather(&ballot, BALLOT_WORDS, MPI_INT64_T, ballots, BALLOT_WORDS, MPI_INT64_T, ranks->communicator);
    bool carried = false;
    kiln_status status = count_ballots(ranks, ballots, &carried);
    ranks->failure = status;
    if (is_carried)
        *is_carried = carried;
    free(ballots);
    return status;
}
