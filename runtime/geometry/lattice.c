/* Normalises boxes and walks their runs. */
#include "geometry/lattice.h"

#include <string.h>

static void remove_first_repeat(Lattice *lattice) {
    lattice->repeat_count--;
    memmove(lattice->repeats, lattice->repeats + 1, (size_t)lattice->repeat_count * sizeof *lattice->repeats);
}

/* Repeats that leave no gap lengthen the run; those that continue the one before lengthen that. */
static void simplify(Lattice *lattice) {
    Repeat *repeats = lattice->repeats;
    while (lattice->repeat_count && repeats[0].stride <= lattice->run) {
        lattice->run += repeats[0].stride * (repeats[0].count - 1);
        remove_first_repeat(lattice);
    }
    int kept = 0;
    for (int k = 0; k < lattice->repeat_count; k++) {
        Repeat *last = &repeats[kept ? kept - 1 : 0];
        uint64_t ratio = repeats[k].stride / last->stride;
        if (kept && repeats[k].stride % last->stride == 0 && ratio <= last->count)
            last->count += ratio * (repeats[k].count - 1);
        else
            repeats[kept++] = repeats[k];
    }
    lattice->repeat_count = kept;
}

static void insert_repeat(Lattice *lattice, Repeat repeat) {
    int k = lattice->repeat_count++;
    for (; k > 0 && lattice->repeats[k - 1].stride > repeat.stride; k--)
        lattice->repeats[k] = lattice->repeats[k - 1];
    lattice->repeats[k] = repeat;
}

static bool is_small(__int128 value) { return value > -(__int128)(ADDRESS_END / 16) && value < ADDRESS_END / 16; }

bool kiln_lattice_of(const kiln_rt_box *box, Address pointer, Lattice *lattice) {
    *lattice = (Lattice){0};
    for (int k = 0; k < box->axis_count; k++)
        if (box->axes[k].low > box->axes[k].high)
            return true;
    if (!is_small(pointer))
        return false;
    lattice->origin = (int64_t)pointer;
    lattice->run = 1;
    for (int k = 0; k < box->axis_count; k++) {
        kiln_rt_axis axis = box->axes[k];
        __int128 low = (__int128)axis.stride * axis.low, high = (__int128)axis.stride * axis.high;
        if (!is_small(low) || !is_small(high))
            return false;
        lattice->origin += (int64_t)(low < high ? low : high);
        if (low != high)
            insert_repeat(lattice, (Repeat){(uint64_t)(axis.stride < 0 ? -axis.stride : axis.stride),
                                            (uint64_t)(axis.high - axis.low) + 1});
    }
    simplify(lattice);
    return true;
}

static uint64_t length_below(const Lattice *lattice, int repeat_count) {
    uint64_t length = lattice->run;
    for (int k = 0; k < repeat_count; k++)
        length += lattice->repeats[k].stride * (lattice->repeats[k].count - 1);
    return length;
}

uint64_t kiln_lattice_length(const Lattice *lattice) { return length_below(lattice, lattice->repeat_count); }

double kiln_lattice_run_count(const Lattice *lattice) {
    double count = 1;
    for (int k = 0; k < lattice->repeat_count; k++)
        count *= (double)lattice->repeats[k].count;
    return count;
}

static bool repeat_alike(const Lattice *a, const Lattice *b) {
    return a->repeat_count == b->repeat_count &&
           memcmp(a->repeats, b->repeats, (size_t)a->repeat_count * sizeof *a->repeats) == 0;
}

bool kiln_lattices_equal(const Lattice *a, const Lattice *b) {
    return a->origin == b->origin && a->run == b->run && repeat_alike(a, b);
}

bool kiln_lattice_join(Lattice *lattice, const Lattice *other) {
    int64_t end = lattice->origin + (int64_t)lattice->run, other_end = other->origin + (int64_t)other->run;
    if (!repeat_alike(lattice, other) || other->origin > end || lattice->origin > other_end)
        return false;
    if (other->origin < lattice->origin)
        lattice->origin = other->origin;
    lattice->run = (uint64_t)((end > other_end ? end : other_end) - lattice->origin);
    simplify(lattice);
    return true;
}

typedef struct {
    const Lattice *lattice;
    int64_t begin, end;
    RunVisitor *visit;
    void *context;
} Visit;

static void visit_run(const Visit *visit, int64_t at) {
    int64_t end = at + (int64_t)visit->lattice->run;
    int64_t first = at > visit->begin ? at : visit->begin, last = end < visit->end ? end : visit->end;
    if (first < last)
        visit->visit(visit->context, (Span){(Address)first, (Address)last}, at);
}

static void visit_repeat(const Visit *visit, int k, int64_t origin) {
    Repeat repeat = visit->lattice->repeats[k];
    int64_t stride = (int64_t)repeat.stride, first_end = origin + (int64_t)length_below(visit->lattice, k);
    int64_t x = first_end > visit->begin ? 0 : (visit->begin - first_end) / stride + 1;
    for (; x < (int64_t)repeat.count && origin + x * stride < visit->end; x++) {
        if (k == 0)
            visit_run(visit, origin + x * stride);
        else
            visit_repeat(visit, k - 1, origin + x * stride);
    }
}

void kiln_lattice_visit(const Lattice *lattice, Span within, RunVisitor *visit, void *context) {
    Visit whole = {lattice, (int64_t)within.begin, (int64_t)within.end, visit, context};
    if (lattice->repeat_count)
        visit_repeat(&whole, lattice->repeat_count - 1, lattice->origin);
    else
        visit_run(&whole, lattice->origin);
}
