/* In a team, the CPU updates merged numbers where they lie, and each other device a host copy of its own: a stand-in.
 * A stand-in holds all that one base touches, so that one shift still serves that base. */
#ifndef KILN_STAND_INS_H
#define KILN_STAND_INS_H

#include "nests/split/merges.h"

typedef struct {
    int base;
    Span span;
    Merges merges;
    char *block;         /* that holds the next two */
    char *copy, *before; /* the span's bytes, now and at the start */
} StandIn;

typedef VECTOR(StandIn) StandIns;

/* Whether the pieces' merged numbers, if any, can have stand-ins. */
bool kiln_can_stand_in(const Pieces *pieces);
/* The host must be current. Free them even after a failure. */
kiln_status kiln_make_stand_ins(const Pieces *pieces, StandIns *stand_ins);
void kiln_free_stand_ins(StandIns *stand_ins);

/* Moves a slice's pieces into the stand-ins. */
void kiln_redirect_pieces(const StandIns *stand_ins, Pieces *pieces);
/* How far that moves a base. */
Address kiln_stand_in_shift(const StandIns *stand_ins, int base);

/* Once no device is at work. It uses up the copies. */
void kiln_merge_stand_ins(const StandIns *stand_ins);

#endif
