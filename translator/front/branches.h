/* Finds the #if branches that would give marked functions another meaning than libclang saw. */
#ifndef KILN_FRONT_BRANCHES_H
#define KILN_FRONT_BRANCHES_H

#include "front/reach.h"

/* Sets the file's `forbidden_branches`. */
void find_forbidden_branches(Reach *reach, CXFile file);

#endif
