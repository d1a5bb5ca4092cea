/* Finds the reads whose values the analysis rests on: in addresses, counts, assumptions or guards. */
#ifndef KILN_ANALYSIS_RELIANCE_H
#define KILN_ANALYSIS_RELIANCE_H

#include "analysis/run.h"

/* Sets each access's `is_used`, `is_relied_on` and `is_stale`. */
void find_reliance(const Run *run);

#endif
