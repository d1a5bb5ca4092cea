/* Finds the code behind an entrant. */
#ifndef BENCH_ENTRANT_H
#define BENCH_ENTRANT_H

#include "race.h"
#include "trial.h"

/* In the entrant's own process. Null if its module has not been built, or its libraries are missing. */
const Peer *find_peer(const Entrant *entrant, Trial *trial);

#endif
