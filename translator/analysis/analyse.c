#include "analysis/analyse.h"

#include "analysis/axes.h"
#include "analysis/dependence.h"
#include "ir/walk.h"

bool follows_a_store(const Access *read, LoopList parallel) {
    for (const Loop *loop = read->context->loop; loop->parent; loop = loop->parent)
        if (!CONTAINS(parallel, loop) && has_store(one_pass(loop->stmt)))
            return true;
    return read->follows_store;
}

/* By C's rules on the types through which an object may be changed. */
static bool may_alias(const Type *written, const Type *read) {
    return is_aggregate(written) || written->size == 1 || (written->kind == read->kind && written->size == read->size);
}

/* A loop's tests at the call see to a write through a lost pointer; a grid kernel has none. */
static bool may_overwrite(const Subject *subject, const Access *write, const Access *read) {
    if (!write->base)
        return subject->must_run && !write->is_blurred && may_alias(write->expr->type, read->value->type);
    return write->family == read->family && may_meet(read, write);
}

static bool find_unstable_loads(Subject *subject, const Run *run, LoopList tested) {
    int before = subject->unstable.count;
    FOR_EACH (read, run->accesses) {
        if (read->is_stale && !CONTAINS(subject->unstable, read->expr))
            PUSH(subject->unstable, read->expr);
        if (!read->is_relied_on || read->is_on_host || !follows_a_store(read, tested))
            continue;
        FOR_EACH (write, run->accesses)
            if (write->is_write && !write->is_on_host && read->base && !CONTAINS(subject->unstable, read->expr) &&
                may_overwrite(subject, write, read))
                PUSH(subject->unstable, read->expr);
    }
    return subject->unstable.count > before;
}

Run *analyse(Subject *subject) {
    for (;;) {
        Run *run = run_symbolically(subject);
        find_axes(run);
        /* A nest's tests see to the stores of other iterations. A grid's thread runs all passes of its loops. */
        if (!find_unstable_loads(subject, run, subject->must_run ? (LoopList){0} : run->root->children))
            return run;
    }
}
