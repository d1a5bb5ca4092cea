/* Whether a kernel's stores should go straight to memory. An ordinary store first fetches the line that it overwrites,
 * which is wasted where the result will leave the cache before anything reads it. */
#ifndef KILN_CPU_CACHES_H
#define KILN_CPU_CACHES_H

#include "geometry/piece.h"

/* For a kernel that touches these pieces. Any thread may ask. */
bool kiln_should_bypass_cache(const Pieces *pieces);

/* Such stores are not ordered with later ones until their thread has called this. */
static inline void kiln_finish_bypassing(void) {
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

#endif
