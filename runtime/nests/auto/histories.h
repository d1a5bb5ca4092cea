/* Each thread's memory of its nests. Threads share none: it needs no lock, and they may meet different loads. */
#ifndef KILN_AUTO_HISTORIES_H
#define KILN_AUTO_HISTORIES_H

#include "nests/auto/model.h"

/* Sizes within about a fifth of each other share one. It may be handed to another nest by any later call, and is then
 * blank, but stays valid as long as the thread. */
History *kiln_history_of(const kiln_rt_nest *nest, double work);

#endif
