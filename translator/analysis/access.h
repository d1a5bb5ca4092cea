/* One read or write of memory, as the symbolic run finds it and later analyses complete it. */
#ifndef KILN_ANALYSIS_ACCESS_H
#define KILN_ANALYSIS_ACCESS_H

#include "analysis/loop.h"

typedef struct {
    const Poly *stride; /* invariant, in bytes */
    const Poly *subscript;
} Axis;

typedef struct Access {
    const Expr *expr;
    const Stmt *stmt;
    const Context *context;
    int position; /* in the order in which one iteration runs */
    bool is_write;
    bool is_on_host;    /* in a nest's prologue or epilogue */
    bool follows_store; /* in the text, on some path */
    bool is_blurred;    /* it stands for any other to its object, or without a base, to anywhere */
    bool is_leaf;       /* one scalar of an aggregate that another access reads whole */

    Atom *base; /* null if it is not known where the pointer comes from */
    const Poly *offset;
    int64_t size;
    Atom *value;                           /* that it loads, where that is followed */
    const Poly *extent_begin, *extent_end; /* a helper's promise, from the base */
    const Stmt *promise;

    /* Set by find_axes. */
    const struct Access *table; /* the read that gave `base`, if that varies */
    const void *family;         /* the same for accesses that are known to be to one array */
    LIST(Axis) axes;            /* the first is in bytes; it varies only if it is alone, or within a wider access */

    bool is_used;      /* what it reads goes into an address or a loop's count, so it may be scanned */
    bool is_relied_on; /* the analysis takes what it reads to be what was there before the code ran */
    bool is_stale;     /* it has an earlier read's `value` despite a store between them, and is not relied on */
    bool is_exclusive; /* the code takes what it writes to stay there */
    int bins;          /* as in Stmt */
} Access;
typedef LIST(Access *) AccessList;

/* The host's variable whose address a base is; else null. */
static inline const Var *host_object_of(const Atom *base) { return base && base->var ? base->var->object : NULL; }

/* 0 if there is no object, or its size is not known. */
static inline int64_t known_size(const Var *object) {
    return !object ? 0 : object->is_open_ended ? object->filled_size : object->type->size;
}

static inline bool is_restricted(const Access *access) {
    return access->base && access->base->var && access->base->var->is_restrict;
}

#endif
