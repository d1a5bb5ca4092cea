/* Finds the reads whose values the analysis rests on: in addresses, counts, assumptions or guards. */
#ifndef KILN_ANALYSIS_RELIANCE_H
#define KILN_ANALYSIS_RELIANCE_H

#include "analysis/run.h"

/* Sets each access's `is_used` and `is_relied_on`. */
void find_reliance(const Run *run);

#endif
