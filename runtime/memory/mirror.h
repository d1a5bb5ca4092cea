/* A range of host addresses on a device, and which side has each byte's current value.
 *
 * A kernel's writes are remembered in one of three ways, so that only bytes that C would store to are ever stored:
 *   dirty    every byte was written;
 *   strided  every byte of a lattice was written, and none in its gaps;
 *   maybe    some bytes were: those that differ from the shadow, a host copy of what the device held before. */
#ifndef KILN_MIRROR_H
#define KILN_MIRROR_H

#include "devices/device.h"
#include "geometry/lattice.h"

#include <stdatomic.h>

typedef struct {
    Lattice lattice;
    Spans unsaved;
} StridedWrite;

typedef struct {
    Span span; /* what it stands for */
    /* What its buffer covers, so that the span can grow. A kept range's does not: its fringe serves kernels that reach
     * a little beyond it, and holds nothing between kernels. */
    Span room;
    bool kept;
    bool imported;       /* the buffer is the host's own memory: of the sets below, only `dirty` is used */
    bool is_passing;     /* it was made for one slice of a nest that streams */
    atomic_bool is_held; /* a kept range that a running kernel uses; see kiln_hold */
    Device *device;      /* null while it has no buffer */
    Buffer buffer;

    Spans valid; /* the device has the current value; all the other sets lie within this one */
    /* The program itself touched these, so no other thread is changing them. Other bytes came along as gaps or as
     * guesses, and the host's may have changed since. */
    Spans stable;
    Spans dirty, maybe;
    VECTOR(StridedWrite) strided;
    Spans shadowed; /* where the shadow holds the device's bytes as they were before any `maybe` write */
    char *shadow;   /* covers the room */

    uint64_t last_placement; /* pins it during that placement, and orders evictions */
    size_t use_index;        /* in that placement */
    unsigned growths;
    unsigned host_reads; /* that needed a download, since the last kernel */
} Mirror;

typedef VECTOR(Mirror *) Mirrors;

static inline Address mirror_shift(const Mirror *mirror) { return mirror->buffer.address - mirror->room.begin; }
static inline char *mirror_shadow_at(const Mirror *mirror, Address address) {
    return mirror->shadow + (address - mirror->room.begin);
}
static inline Buffer mirror_part(const Mirror *mirror, Span span) {
    return (Buffer){mirror->buffer.block, span.begin + mirror_shift(mirror), span_size(span)};
}

/* Give it a buffer that covers at least `room`, or the host's pages of its span. */
kiln_status kiln_mirror_allocate(Mirror *mirror, Device *device, Span room);
bool kiln_mirror_import(Mirror *mirror, Device *device);
/* Takes the buffer away, with whatever was not saved. */
void kiln_mirror_vacate(Mirror *mirror);

kiln_status kiln_mirror_make_shadow(Mirror *mirror);
/* Copies in the contents and state of a mirror that lies within it, on the same device. */
kiln_status kiln_mirror_absorb(Mirror *mirror, Mirror *part);

bool kiln_mirror_has_unsaved(const Mirror *mirror, Span span);
/* Brings the host up to date in these places, with one wait for each device. */
kiln_status kiln_mirrors_save(Mirror *const *mirrors, size_t count, const Spans *where);
/* The same for all of it, without a wait. Until the bytes arrive, nothing of it but the buffer may change. */
kiln_status kiln_mirror_send_home(Mirror *mirror);
/* The host's bytes are the current ones here, whatever the device has. */
void kiln_mirror_forget(Mirror *mirror, const Spans *where);

/* A kernel has written. Call them in this order. */
void kiln_mirror_wrote_all(Mirror *mirror, const Spans *where);
void kiln_mirror_wrote_some(Mirror *mirror, const Spans *where);
void kiln_mirror_wrote_lattice(Mirror *mirror, const Lattice *lattice, Span hull);
/* Whether the last of these would not make the list of lattices too long. */
bool kiln_mirror_takes_lattice(const Mirror *mirror, const Lattice *lattice);

#endif
