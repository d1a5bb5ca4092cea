#include "analysis/loop_count.h"

typedef struct {
    Machine *m;
    Loop *loop;
    const Context *top;
    LoopCount result;
} Counting;

static bool split_by_counter(const Loop *loop, const Poly *p, const Poly **step, const Poly **start) {
    split_by_atom(p, sole_atom(loop->counter), step, start);
    return !varies_in(*step, loop) && !varies_in(*start, loop) && *step != constant(0);
}

/* For a test that is `start + step * counter >= 0`. */
static const Poly *count_while_above(Counting *c, const Poly *test) {
    const Poly *step = NULL, *start = NULL;
    if (!split_by_counter(c->loop, test, &step, &start))
        return NULL;
    const Poly *fall = scaled(step, -1);
    if (!assume(c->m, guarded(c->top, start), at_least(fall, constant(1))))
        return NULL;
    return shifted(floor_quotient(start, fall, NULL), 1);
}

/* For a test that is `start + step * counter != 0`. */
static const Poly *count_until_equal(Counting *c, const Poly *test) {
    const Atom *either = atom_of_kind(test, ATOM_ANY);
    const Poly *step = NULL, *start = NULL;
    if (!either || plus(either->a, either->b) != constant(-2) ||
        !split_by_counter(c->loop, shifted(either->a, 1), &step, &start))
        return NULL;
    const Poly *count = quotient(start, scaled(step, -1));
    const Poly *arrives = all_of(at_least(count, constant(0)), equal_to(modulo(start, step), constant(0)));
    return is_number(step, NULL) && assume(c->m, c->top, arrives) ? count : NULL;
}

static void add_limit(Counting *c, const Poly *conjunct, const Poly *count) {
    const Poly *step = NULL, *start = NULL;
    bool is_linear = split_by_counter(c->loop, conjunct, &step, &start) && is_number(step, NULL);
    const Poly *guard = is_linear ? conjunct : at_least(shifted(count, -1), c->loop->counter);
    c->loop->count = c->loop->count ? least(c->loop->count, count) : count;
    c->result.guard = c->result.guard ? all_of(c->result.guard, guard) : guard;
    if (!is_linear && !sole_atom(conjunct))
        c->result.implied = conjunct;
}

static void read_test(Counting *c, const Poly *test) {
    PolyList conjuncts = {0};
    add_conjuncts(&conjuncts, test);
    c->loop->is_counted = true;
    FOR_EACH (conjunct, conjuncts) {
        const Poly *count = count_while_above(c, conjunct);
        if (!count && conjuncts.count == 1)
            count = count_until_equal(c, conjunct);
        if (count)
            add_limit(c, conjunct, count);
        c->loop->is_counted &= count != NULL;
    }
    c->loop->is_counted &= c->loop->count != NULL;
}

static Context *under_test(const Context *context, const Poly *guard) {
    Context *inner = guarded(context, guard);
    inner->is_loop_test = true;
    return inner;
}

const Context *enter_body(const LoopCount *count, const Context *at_test) {
    const Context *body = under_test(at_test, count->guard);
    if (!count->implied)
        return body;
    Context *implied = under_test(body, count->implied);
    implied->is_implied = true;
    return implied;
}

static bool assume_no_wrapping(Counting *c, const TestReading *reading, const Context *every_test) {
    const Context *body = enter_body(&c->result, c->top);
    FOR_EACH (wrap, reading->wraps) {
        bool may_end_outside = reading->ends_by_wrapping && varies_in(wrap->a, c->loop);
        if (!assume(c->m, may_end_outside ? body : every_test, fits_type(wrap->a, wrap->type)))
            return false;
        if (!may_end_outside || !c->loop->stmt->other.count)
            PUSH(c->result.fitting, wrap);
    }
    return !reading->extra || assume(c->m, every_test, reading->extra);
}

/* Not knowing the count, one still knows that what each pass adds to a variable comes to that many times as much. */
static LoopCount count_by_name(const Loop *loop, const Context *top) {
    const Poly *passes =
        atom_poly(fresh_atom((Atom){.kind = ATOM_UNKNOWN, .loop = loop->parent, .is_nonnegative = true}));
    return (LoopCount){.head = under_test(top, at_least(passes, loop->counter)),
                       .guard = at_least(shifted(passes, -1), loop->counter),
                       .passes = passes};
}

LoopCount count_loop(Machine *m, Loop *loop, const Context *top) {
    Counting c = {m, loop, top, {.head = top}};
    TestReading reading = {.loop = loop}, *outer = m->test;
    int assumptions = m->run->assumptions.count;
    m->test = &reading;
    const Poly *test = evaluate_condition(m, loop->stmt->value);
    m->test = outer;
    read_test(&c, test);
    const Context *every_test =
        loop->count ? under_test(top, at_least(greatest(loop->count, constant(0)), loop->counter)) : NULL;
    if (!every_test || !assume_no_wrapping(&c, &reading, every_test)) {
        m->run->assumptions.count = assumptions;
        loop->count = NULL;
        loop->is_counted = false;
        return loop->breaks ? (LoopCount){.head = top} : count_by_name(loop, top);
    }
    c.result.passes = loop->is_counted ? greatest(loop->count, constant(0)) : NULL;
    if (loop->stmt->other.count || !loop->is_counted)
        c.result.head = every_test;
    return c.result;
}
