/* The threads that make asynchronous calls. */
#ifndef KILN_WORKER_H
#define KILN_WORKER_H

#include "calls/queue.h"

bool kiln_start_worker(Lane *lane);

/* Gives the job a copy of the failure, unless it has failed already. */
void kiln_fail_job(Job *job, kiln_status status, const Failure *failure);

#endif
