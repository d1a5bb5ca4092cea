/* Finds the #if branches that would give marked functions another meaning than libclang saw. */
#ifndef KILN_FRONT_BRANCHES_H
#define KILN_FRONT_BRANCHES_H

#include "front/reach.h"

/* Sets the file's `untaken_branches`. */
void find_untaken_branches(Reach *reach, CXFile file);

#endif
