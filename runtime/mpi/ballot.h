/* Ranks never take a step together without a ballot first. All ballots are the same MPI call, so a rank that has
 * failed, or has come to another place than the rest, meets them at their next one, and none waits for ever. */
#ifndef KILN_BALLOT_H
#define KILN_BALLOT_H

#include "base/base.h"

#include <mpi.h>

/* The ranks of one launch. */
typedef struct {
    MPI_Comm communicator; /* Kiln's own */
    int rank, count;
    kiln_status failure; /* that all of them know of */
} Ranks;

typedef enum { STEP_SURVEY, STEP_SURVEYED, STEP_RUN, STEP_EXCHANGE, STEP_END } Step;

typedef struct {
    int64_t step, line, iterations; /* these must agree */
    int64_t status;                 /* with its failure pending */
    uint64_t proposal;              /* how this rank would divide the nest; 0 if it would not */
} Ballot;

/* Gives the failure of the lowest rank that has one. Otherwise says whether all made the same proposal. */
kiln_status kiln_vote(Ranks *ranks, Ballot ballot, bool *is_carried);

/* MPI_Bcast, for any size. */
void kiln_broadcast(const Ranks *ranks, void *bytes, uint64_t size, int from);

/* The most that one MPI call is given. */
#define LARGEST_MESSAGE (256 * MIB)

#endif
