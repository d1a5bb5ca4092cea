/* Shows that a scratch array is filled before it is read, so that each iteration may have its own. */
#include "analysis/dependence.h"
#include "analysis/solver.h"

static const Loop *common_loop(const Access *a, const Access *b) {
    const Loop *loop = a->context->loop;
    while (!is_within(b->context->loop, loop))
        loop = loop->parent;
    return loop;
}

static bool is_sure_to_finish(const Access *write, const Loop *shared) {
    for (const Loop *loop = write->context->loop; loop != shared; loop = loop->parent)
        if (loop->breaks || !loop->is_counted)
            return false;
    return true;
}

/* That `write` covers the byte v0, in the read's own pass of `shared`, and in an earlier pass of `earlier` if any. */
static void add_alternative(Question *q, StringList *alternatives, const Access *write, const Access *read,
                            const Loop *shared, const Loop *earlier) {
    if (!is_sure_to_finish(write, shared))
        return;
    const char *read_pass = earlier ? poly_text(q, 0, earlier->counter) : NULL;
    Question own = *q;
    own.shared_depth = shared->depth;
    own.defined = (Table){0};
    own.disjunctions[0] = own.disjunctions[1] = 0;
    int mark = own.constraints.count;
    const char *start = poly_text(&own, 1, write->offset);
    require(&own, "%s <= v0 < %s + %ld", start, start, write->size);
    define_atoms(&own, 1, write->offset);
    require_context(&own, 1, write->context, earlier ? earlier->outside : read->context);
    if (earlier)
        require(&own, "%s < %s", poly_text(&own, 1, earlier->counter), read_pass);
    /* What was left out of a shared condition would make the write look surer than it is. */
    const char *alternative =
        own.disjunctions[0] + own.disjunctions[1] <= MOST_DISJUNCTIONS ? take_alternative(&own, mark) : NULL;
    if (alternative)
        PUSH(*alternatives, alternative);
    q->names = own.names;
    q->variables[0] = own.variables[0];
    q->variables[1] = own.variables[1];
}

static bool is_written_first(const Access *read, AccessList accesses, const Loop *loop) {
    Question q = {.is_about_cover = true};
    PUSH(q.variables[0], "v0");
    const char *start = poly_text(&q, 0, read->offset);
    require(&q, "%s <= v0 < %s + %ld", start, start, read->size);
    define_atoms(&q, 0, read->offset);
    require_context(&q, 0, read->context, NULL);
    StringList alternatives = {0};
    FOR_EACH (write, accesses) {
        const Loop *shared = write->is_write ? common_loop(write, read) : NULL;
        if (shared && write->position < read->position)
            add_alternative(&q, &alternatives, write, read, shared, NULL);
        for (; shared && shared->depth > loop->depth; shared = shared->parent)
            add_alternative(&q, &alternatives, write, read, shared->parent, shared);
    }
    return is_covered(&q, alternatives);
}

/* Then the reads may be at any index: C keeps them within the array. */
static bool is_filled_before(const Access *read, AccessList accesses, const Loop *loop, int64_t bytes) {
    Access whole = *read;
    whole.offset = constant(0);
    whole.size = bytes;
    return is_written_first(&whole, accesses, loop);
}

bool are_all_written(AccessList accesses, const Loop *loop, int64_t bytes) {
    const Context *body = accesses.items[0]->context;
    while (body->loop != loop || !body->is_loop_test)
        if (!(body = body->parent))
            return false;
    return !loop->breaks && is_filled_before(&(Access){.context = body, .position = INT32_MAX}, accesses, loop, bytes);
}

bool are_written_first(AccessList accesses, const Loop *loop, int64_t bytes) {
    FOR_EACH (read, accesses)
        if (!read->is_write && !read->is_leaf && !is_filled_before(read, accesses, loop, bytes) &&
            !is_written_first(read, accesses, loop))
            return false;
    return true;
}
