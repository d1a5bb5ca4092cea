/* Walks the elements of a piece. If the piece is only a bound, they are read a window at a time and without faulting.
 */
#include "base/host_memory.h"
#include "footprint/footprint.h"

#include <stdlib.h>

#define WINDOW_BYTES (64 * KIB)

typedef struct {
    uint64_t size;
    ElementVisitor *visit;
    void *context;
    Span window;
    const char *bytes; /* the window's */
} Walk;

/* Takes the whole elements. One that the window cuts is met again at the start of the next. */
static void visit_run(void *context, Span part, int64_t run_begin) {
    const Walk *walk = context;
    Address first = (Address)run_begin + round_up(part.begin - (Address)run_begin, walk->size);
    if (first + walk->size <= part.end)
        walk->visit(walk->context, first, walk->bytes + (first - walk->window.begin), (part.end - first) / walk->size);
}

static void visit_windows(const Lattice *lattice, Span hull, Walk *walk) {
    char *bytes = kiln_zeroed(min_u64(span_size(hull), WINDOW_BYTES), 1);
    walk->bytes = bytes;
    for (Address at = hull.begin; at < hull.end;) {
        Span wanted = {at, min_u64(hull.end, at + WINDOW_BYTES)};
        walk->window = (Span){at, at + kiln_read_readable(bytes, wanted)};
        kiln_lattice_visit(lattice, walk->window, visit_run, walk);
        if (walk->window.end < wanted.end)
            at = round_up(walk->window.end + 1, kiln_page_size());
        else
            at = wanted.end == hull.end ? hull.end : wanted.end - (walk->size - 1);
    }
    free(bytes);
}

static Lattice elements_of(const Piece *piece, size_t size) {
    Lattice lattice = kiln_piece_lattice(piece);
    if (!piece->shape && piece->pointer >= piece->hull.begin) {
        /* A kept range need not begin at an element, but the pointer into it does. */
        uint64_t skipped = min_u64((piece->pointer - piece->hull.begin) % size, lattice.run);
        lattice.origin += (int64_t)skipped;
        lattice.run -= skipped;
    }
    return lattice;
}

static void visit_within(const Piece *piece, Span window, bool is_readable, Walk walk) {
    Lattice lattice = elements_of(piece, walk.size);
    walk.window = window;
    walk.bytes = pointer_to(window.begin);
    if (is_readable)
        kiln_lattice_visit(&lattice, window, visit_run, &walk);
    else
        visit_windows(&lattice, window, &walk);
}

void kiln_visit_elements(const Piece *piece, size_t size, ElementVisitor *visit, void *context) {
    visit_within(piece, piece->hull, piece->exact, (Walk){.size = size, .visit = visit, .context = context});
}

void kiln_visit_elements_from(const Piece *piece, Span part, size_t size, ElementVisitor *visit, void *context) {
    Span window = span_common(piece->hull, (Span){part.begin, part.end + size - 1});
    bool is_readable = piece->exact || (span_size(window) >= WINDOW_BYTES && kiln_pages_are_readable(window));
    visit_within(piece, window, is_readable, (Walk){.size = size, .visit = visit, .context = context});
}
