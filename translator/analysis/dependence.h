/* Whether two accesses can meet. The proofs take both to be to one array, with its subscripts inside their rows. */
#ifndef KILN_ANALYSIS_DEPENDENCE_H
#define KILN_ANALYSIS_DEPENDENCE_H

#include "analysis/access.h"

/* Whether they have subscripts that can be compared, were they to the same array. */
bool are_comparable(const Access *a, const Access *b);
/* In any two passes of any loops, or in the same. */
bool may_meet(const Access *a, const Access *b);
/* In different passes of `loop`, while each loop of `outer`, which enclose it, is in one pass. */
bool may_meet_across(const Access *a, const Access *b, const Loop *loop, LoopList outer);
/* With b in an earlier pass of `loop` than a, or with `or_same`, in the same one. */
bool may_meet_earlier(const Access *a, const Access *b, const Loop *loop, bool or_same);
/* Whether the proofs for a and b, which are of one family, hold with no test at the call. */
bool needs_no_test(const Access *a, const Access *b);
/* Whether a and b, of one family, are different members of its elements. */
bool are_different_members(const Access *a, const Access *b);
/* Whether they lie a distance apart that the call decides, so that they are likely not to meet after all.
 * `ordered` are the counters of the host's loops: these tend to sweep the whole array. */
bool are_likely_apart(const Access *a, const Access *b, VarList ordered);

/* Whether each pass of `loop` writes all of it. */
bool are_all_written(AccessList accesses, const Loop *loop, int64_t bytes);
/* Whether each byte that a pass of `loop` reads is written earlier in that pass. The accesses are all those to one
 * variable of this size. */
bool are_written_first(AccessList accesses, const Loop *loop, int64_t bytes);

#endif
