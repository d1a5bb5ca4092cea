/* Boxes in a normal form: equal runs of bytes, repeated at positive strides. */
#ifndef KILN_LATTICE_H
#define KILN_LATTICE_H

#include "base/spans.h"

typedef struct {
    uint64_t stride, count;
} Repeat;

/* The `run` bytes at origin + sum(stride * x), 0 <= x < count. Strides ascend. With no repeats it is dense. */
typedef struct {
    int64_t origin;
    uint64_t run;
    int repeat_count;
    Repeat repeats[KILN_RT_MAX_AXES];
} Lattice;

/* The box, had its pointer been `pointer`, and without its `begin` and `end`. `run` is 0 if it is empty.
 * Returns false if it does not fit in an address space. */
bool kiln_lattice_of(const kiln_rt_box *box, Address pointer, Lattice *lattice);

/* From the origin to the end of the last run. */
uint64_t kiln_lattice_length(const Lattice *lattice);
double kiln_lattice_run_count(const Lattice *lattice);
bool kiln_lattices_equal(const Lattice *a, const Lattice *b);

/* Adds `other` to `lattice` if their runs meet end to end, as those of p[2 * i] and p[2 * i + 1] do. */
bool kiln_lattice_join(Lattice *lattice, const Lattice *other);

/* Visits the part of each run that lies within a span. `run_begin` is where the whole run begins. */
typedef void RunVisitor(void *context, Span part, int64_t run_begin);
void kiln_lattice_visit(const Lattice *lattice, Span within, RunVisitor *visit, void *context);

#endif
