/* A loop in a symbolic run. A trial pass shows how each variable changes; the test then gives the count; and one real
 * pass stands for them all. */
#include "analysis/bounds.h"
#include "analysis/loop_count.h"
#include "analysis/solver.h"

#include <stdlib.h>

typedef enum { COURSE_UNKNOWN, COURSE_STEADY, COURSE_GROWING, COURSE_SCALED, COURSE_IN_OBJECT } CourseKind;

/* How one scalar of a variable goes from pass to pass. */
typedef struct {
    const Var *var;
    int leaf;
    const Type *type;
    CourseKind kind;
    bool wraps; /* it keeps only the low bits of what its steps add up to */
    const Poly *first, *step;
    const Poly *current; /* at the start of a pass */
    const Poly *origin;  /* current = origin + free_part, unless it is steady */
    Atom *free_part;
    const Poly *at_test;
    int64_t unit;        /* of its growth; negative if it falls */
    const Poly *fastest; /* the most that it grows in a pass, if that is a constant */
} Course;
typedef LIST(Course *) CourseList;

typedef struct {
    Machine *m;
    Loop *loop;
    const Context *top;
    CourseList courses;
} Study;

static const Poly *leaf_now(const Machine *m, const Course *course) {
    return value_of(m, course->var).items[course->leaf];
}

static void set_leaf(Machine *m, const Course *course, const Poly *p) {
    Value value = value_of(m, course->var), changed = {0};
    FOR_EACH (leaf, value)
        PUSH(changed, leaf_at == course->leaf ? p : leaf);
    set_value(m, course->var, changed);
}

static const Poly *as_type(const Poly *p, const Course *course) { return course->wraps ? wrapped(p, course->type) : p; }

static const Poly *as_sum(const Poly *p, const Course *course) {
    return course->wraps ? unwrapped(p, course->type->size) : p;
}

static CourseList courses_of(const Machine *m) {
    CourseList courses = {0};
    FOR_EACH (var, m->changing) {
        Value value = value_of(m, var);
        FieldList leaves = value.count ? leaves_of(var->type) : (FieldList){0};
        FOR_EACH (leaf, leaves)
            if (value.items[leaf_at])
                PUSH(courses,
                     NEW(Course, .var = var, .leaf = leaf_at, .type = leaf.type, .first = value.items[leaf_at],
                         .wraps = leaf.type != pointer_type() && (!leaf.type->is_signed || leaf.type->size < 4)));
    }
    return courses;
}

/* Runs a pass as far as its test. */
static void start_pass(const Study *s, const Context *context) {
    s->m->context = context;
    FOR_EACH (course, s->courses)
        set_leaf(s->m, course, course->current);
    run_block(s->m, s->loop->stmt->other);
    s->m->stmt = s->loop->stmt;
}

/* Takes back all that was done since `before`. */
static void roll_back(const Study *s, const Machine *before, const Run *run) {
    Machine *m = s->m;
    undo_changes(m, before->trail.count);
    m->promises.count = before->promises.count;
    m->context = before->context;
    m->has_stored = before->has_stored;
    m->has_left = false;
    m->run->accesses.count = run->accesses.count;
    m->run->stray_call = run->stray_call;
    m->run->assumptions.count = run->assumptions.count;
    m->breaks->count = 0;
    s->loop->children.count = 0;
    s->loop->operations = 0;
}

typedef struct {
    const Course *course;
    bool stays;
} BaseCheck;

static void check_base(void *user, Source end) {
    BaseCheck *check = user;
    const Atom *base = base_of(end.value);
    check->stays &= base && (base == sole_atom(check->course->current) || base == base_of(check->course->first));
}

static bool is_division(const Poly *p) { return atom_of_kind(p, ATOM_DIVIDE) || atom_of_kind(p, ATOM_FLOOR); }

static bool is_scaling(const Course *course, const Poly *end) {
    const Poly *start = course->current;
    if (is_division(end))
        return sole_atom(end)->a == start && is_nonnegative(sole_atom(end)->b);
    const Poly *factor = divided_exactly(unwrapped(end, 4), start);
    /* A hash such as `h *= 31u` changes its sign. A shift is wrapped too, but is taken for a stride. */
    bool is_hash = course->wraps && course->type->is_signed && is_number(factor, NULL) &&
                   (constant_term(factor) & (constant_term(factor) - 1));
    return is_nonnegative(factor) && !is_hash;
}

static bool is_assumed_to_rise(const Study *s, const Course *course) {
    return s->loop->depth == 1 && CONTAINS(s->m->subject->rising, course->var);
}

/* As in `k += delta` for an int and an unsigned, which may stand for a step back. So may any under -fwrapv. */
static bool may_step_round(const Study *s, const Course *course, const Poly *end) {
    bool only_counts = is_nonnegative(minus(constant(1), course->step)) && is_nonnegative(shifted(course->step, 1));
    return course->type->kind == TYPE_INTEGER && !only_counts &&
           (s->m->subject->signed_wraps || unwrapped(end, course->type->size) != end);
}

static void classify(const Study *s, Course *course, const Poly *end) {
    const Poly *step = course->type == bool_type() ? NULL : minus(unwrapped(end, course->type->size), course->current);
    BaseCheck check = {course, course->type == pointer_type() && base_of(course->first)};
    if (check.stays)
        for_each_case(end, s->top, true, check_base, &check);
    if (course->type == pointer_type() && !check.stays && (!step || base_of(end) != sole_atom(course->current)))
        return;
    course->step = step;
    course->wraps |= may_step_round(s, course, end);
    course->unit = !step ? 1 : is_nonnegative(scaled(step, -1)) ? -content_of(step) : content_of(step);
    if (!varies_in(step, s->loop) && !base_of(step))
        course->kind = COURSE_STEADY;
    else if ((is_nonnegative(step) || is_nonnegative(scaled(step, -1)) || (step && is_assumed_to_rise(s, course))) &&
             !s->loop->breaks && course->type->size >= 4 && !is_scaling(course, end))
        course->kind = COURSE_GROWING;
    else if (check.stays)
        course->kind = COURSE_IN_OBJECT;
    else if (course->type->kind == TYPE_INTEGER && course->type->size >= 4 && is_scaling(course, end))
        course->kind = COURSE_SCALED, course->step = is_division(end) ? NULL : step;
}

static void try_pass(const Study *s) {
    Machine *m = s->m, before = *m;
    Run run = *m->run;
    m->context = s->top;
    FOR_EACH (course, s->courses)
        course->current = unknown(m, course->type);
    start_pass(s, s->top);
    m->context = guarded(m->context, evaluate_condition(m, s->loop->stmt->value));
    run_block(m, s->loop->stmt->body);
    s->loop->breaks = m->breaks->count > 0;
    FOR_EACH (course, s->courses)
        classify(s, course, leaf_now(m, course));
    roll_back(s, &before, &run);
}

static const Poly *scan_total(const Study *s, const Var *var) {
    const Loop *outermost = s->loop;
    while (outermost->depth > 1)
        outermost = outermost->parent;
    bool grows = outermost == s->loop;
    FOR_EACH (growth, outermost->growths)
        grows |= growth.var == var;
    if (!grows || !CONTAINS(s->m->subject->scans, var))
        return NULL;
    return atom_poly(intern_atom((Atom){.kind = ATOM_TOTAL, .var = var, .is_nonnegative = true}));
}

static void start_growth(const Study *s, Course *course) {
    const Poly *most = scan_total(s, course->var), *total = most;
    if (!most || s->loop->depth > 1)
        total = atom_poly(
            fresh_atom((Atom){.kind = ATOM_UNKNOWN, .b = most, .loop = s->loop->parent, .is_nonnegative = true}));
    course->origin = as_sum(course->first, course);
    const Poly *fastest = upper_bound(&(Bounder){0}, s->top, divided_exactly(course->step, constant(course->unit)));
    bool may_wrap = course->wraps && (course->type->size < 8 || !is_number(fastest, NULL));
    course->fastest = !most && is_number(fastest, NULL) ? fastest : NULL;
    course->free_part = fresh_atom((Atom){.kind = ATOM_UNKNOWN,
                                          .b = most ? most : times(course->fastest, s->loop->counter),
                                          .loop = s->loop,
                                          .is_nonnegative = true});
    PUSH(s->loop->growths,
         (Growth){course->var, atom_poly(course->free_part), constant(0), total, course->unit, may_wrap});
}

static void choose_current(const Study *s, Course *course) {
    const Poly *zero = constant(0), *first = course->first;
    Atom atom = {.kind = ATOM_UNKNOWN, .type = course->type, .var = course->var, .loop = s->loop};
    course->origin = zero;
    if (course->kind == COURSE_STEADY) {
        course->current = as_type(plus(first, times(course->step, s->loop->counter)), course);
        if (course->current)
            return;
        course->kind = COURSE_UNKNOWN;
    }
    if (course->kind == COURSE_SCALED) { /* multiplied or divided by what is not negative: it keeps its sign */
        atom.a = course->step ? choice(first, zero, missing()) : least(first, zero);
        atom.b = course->step ? NULL : greatest(first, zero);
    } else if (course->kind == COURSE_IN_OBJECT) {
        course->origin = atom_poly(base_of(first));
        atom.type = int64_type();
    }
    if (course->kind == COURSE_GROWING)
        start_growth(s, course);
    else
        course->free_part = fresh_atom(atom);
    const Poly *sum =
        plus(course->origin, scaled(atom_poly(course->free_part), course->kind == COURSE_GROWING ? course->unit : 1));
    course->current = course->kind == COURSE_GROWING ? as_type(sum, course) : sum;
    if (!course->current)
        course->current = atom_poly(fresh_atom(atom)), course->kind = COURSE_UNKNOWN, course->free_part = NULL;
}

static LoopCount study_test(const Study *s) {
    Machine *m = s->m, before = *m;
    Run run = *m->run;
    start_pass(s, s->top);
    int assumptions = m->run->assumptions.count;
    LoopCount count = count_loop(m, s->loop, s->top);
    LIST(Source) needed = {0};
    for (int i = assumptions; i < m->run->assumptions.count; i++)
        PUSH(needed, m->run->assumptions.items[i]);
    roll_back(s, &before, &run);
    FOR_EACH (assumption, needed)
        PUSH(m->run->assumptions, assumption);
    FOR_EACH (course, s->courses)
        if (course->kind == COURSE_STEADY && CONTAINS(count.fitting, sole_atom(course->current)))
            course->current = sole_atom(course->current)->a;
    return count;
}

void leave_loop(Machine *m) {
    Departure *departure = NEW(Departure, .context = m->context);
    FOR_EACH (var, m->changing)
        map_set(&departure->values, var, NEW(Value, value_of(m, var).items, 0, 0));
    PUSH(*m->breaks, departure);
    m->has_left = true;
}

typedef struct {
    const Course *course;
    Atom *atom;
} Collector;

static void collect_source(void *user, Source source) {
    const Collector *c = user;
    if (c->atom != c->course->free_part || source.value != c->course->current)
        PUSH(c->atom->sources, (Source){minus(source.value, c->course->origin), source.context});
}

static void add_sources(const Course *course, Atom *atom, const Poly *value, const Context *context) {
    for_each_case(value, context, false, collect_source, &(Collector){course, atom});
}

static Growth *growth_of(const Loop *loop, const Course *course) {
    for (int i = 0; i < loop->growths.count; i++)
        if (sole_atom(loop->growths.items[i].sofar) == course->free_part)
            return &loop->growths.items[i];
    return NULL;
}

static const Growth *growth_in(const Loop *loop, const Var *var) {
    for (int i = 0; i < loop->growths.count; i++)
        if (loop->growths.items[i].var == var)
            return &loop->growths.items[i];
    return NULL;
}

/* A scan's total bounds what an inner loop adds only if that is never taken back. `kept` is what a pass of `loop` adds
 * for good, or null. */
static void doubt_inner_totals(const Loop *loop, const Var *var, const Poly *kept) {
    FOR_EACH (child, loop->children) {
        const Growth *inner = growth_in(child, var);
        const Poly *lost = inner ? minus(scaled(inner->total, llabs(inner->unit)), kept) : NULL;
        bool stays = lost && !may_hold(child->outside, shifted(lost, -1));
        if (inner && !stays)
            sole_atom(inner->sofar)->b = sole_atom(inner->total)->b = NULL;
        doubt_inner_totals(child, var, stays ? scaled(inner->growth, llabs(inner->unit)) : NULL);
    }
}

static bool changes_in_inner_loop(const Loop *loop, const Var *var) {
    FOR_EACH (child, loop->children) {
        VarList changed = changed_variables(block_of(child->stmt));
        if (CONTAINS(changed, var))
            return true;
    }
    return false;
}

/* A scan's two ends bound it only if no step is so large that it wraps, and so leads back. */
static void justify_total(const Study *s, const Course *course, const Growth *growth) {
    const Poly *step = scaled(growth->growth, llabs(growth->unit));
    doubt_inner_totals(s->loop, course->var, step);
    if (growth->may_wrap && !changes_in_inner_loop(s->loop, course->var) &&
        !assume(s->m, s->m->context, at_least(constant(integer_max(course->type) / 2), step)))
        PUSH(s->m->run->assumptions, (Source){truth(false), s->loop->outside});
}

static void finish_course(const Study *s, const Course *course) {
    const Poly *end = leaf_now(s->m, course);
    if (course->kind == COURSE_STEADY) {
        if (!is_aggregate(course->var->type))
            PUSH(s->loop->inductions, (Induction){course->var, course->step});
    } else if (course->kind == COURSE_GROWING) {
        const Poly *growth = minus(unwrapped(end, course->type->size), unwrapped(course->current, course->type->size));
        growth = divided_exactly(growth, constant(course->unit));
        bool rises = is_nonnegative(growth) || (is_assumed_to_rise(s, course) && assume(s->m, s->m->context, growth));
        if (!rises && is_assumed_to_rise(s, course))
            PUSH(s->m->run->assumptions, (Source){truth(false), s->loop->outside});
        if (course->fastest)
            sole_atom(growth_of(s->loop, course)->total)->b =
                times(course->fastest, greatest(s->loop->count, constant(0)));
        growth_of(s->loop, course)->growth = rises ? growth : constant(0);
        if (atom_of_kind(growth_of(s->loop, course)->total, ATOM_TOTAL))
            justify_total(s, course, growth_of(s->loop, course));
    } else if (course->free_part && course->kind != COURSE_SCALED) {
        add_sources(course, course->free_part, course->first, s->loop->outside);
        add_sources(course, course->free_part, end, s->m->context);
    }
}

static const Poly *closed_form(const Study *s, const Course *course, const Poly *passes) {
    const Loop *loop = s->loop;
    if (course->kind == COURSE_GROWING && course->at_test == course->current)
        return as_type(plus(course->origin, scaled(growth_of(loop, course)->total, course->unit)), course);
    const Poly *step = NULL, *rest = NULL, *value = as_sum(course->at_test, course);
    if (!passes || loop->breaks || !value)
        return NULL;
    split_by_atom(value, sole_atom(loop->counter), &step, &rest);
    if (varies_in(step, loop) || varies_in(rest, loop))
        return NULL;
    return as_type(plus(rest, times(step, passes)), course);
}

static const Poly *value_on_leaving(const Departure *departure, const Course *course) {
    return ((const Value *)map_get(&departure->values, course->var))->items[course->leaf];
}

static void check_first_base(void *user, Source end) {
    BaseCheck *check = user;
    check->stays &= base_of(end.value) == base_of(check->course->first);
}

/* The course speaks only of whole passes. A pointer may be aimed elsewhere before the test, or on the way out. */
static bool ends_in_first_object(const Study *s, const Course *course, const Context *at_test) {
    BaseCheck check = {course,
                       course->type == pointer_type() && course->kind != COURSE_UNKNOWN && base_of(course->first)};
    if (check.stays)
        for_each_case(course->at_test, at_test, true, check_first_base, &check);
    FOR_EACH (departure, *s->m->breaks)
        if (check.stays)
            for_each_case(value_on_leaving(departure, course), departure->context, true, check_first_base, &check);
    return check.stays;
}

static const Poly *final_value(const Study *s, Course *course, const Context *at_test, const Poly *passes) {
    const Poly *exact = closed_form(s, course, passes);
    if (exact)
        return exact;
    bool keeps_base = ends_in_first_object(s, course, at_test);
    course->origin = keeps_base ? atom_poly(base_of(course->first)) : constant(0);
    Atom *after = sole_atom(unknown(s->m, keeps_base ? int64_type() : course->type));
    add_sources(course, after, course->at_test, at_test);
    FOR_EACH (departure, *s->m->breaks)
        add_sources(course, after, value_on_leaving(departure, course), departure->context);
    return plus(course->origin, atom_poly(after));
}

static void run_pass(const Study *s, LoopCount count) {
    Machine *m = s->m;
    int trail = m->trail.count;
    start_pass(s, count.head);
    const Poly *test = evaluate_condition(m, s->loop->stmt->value);
    const Context *at_test = m->context;
    FOR_EACH (course, s->courses)
        course->at_test = leaf_now(m, course);
    m->context = enter_body(&count, m->context);
    if (!s->loop->is_counted)
        m->context = guarded(m->context, test);
    run_block(m, s->loop->stmt->body);
    FOR_EACH (course, s->courses)
        finish_course(s, course);
    undo_changes(m, trail);
    m->context = s->loop->outside;
    m->has_left = false;
    FOR_EACH (course, s->courses)
        set_leaf(m, course, final_value(s, course, at_test, count.passes));
}

static VarList changing_in(const Stmt *loop) {
    Block pass = one_pass(loop);
    VarList changed = changed_variables(pass), declared = declared_variables(pass), changing = {0};
    FOR_EACH (var, changed)
        if (is_followed(var->type) && !CONTAINS(declared, var))
            PUSH(changing, var);
    return changing;
}

void run_loop(Machine *m, const Stmt *stmt) {
    Loop *parent = (Loop *)m->context->loop;
    Loop *loop =
        NEW(Loop, .parent = parent, .depth = parent->depth + 1, .stmt = stmt, .outside = m->context, .breaks = true);
    loop->counter = atom_poly(fresh_atom((Atom){.kind = ATOM_COUNTER, .loop = loop, .is_nonnegative = true}));
    PUSH(parent->children, loop);
    Machine outer = *m;
    m->changing = changing_in(stmt);
    m->breaks = NEW(DepartureList, 0);
    Study study = {m, loop, NEW(Context, .parent = m->context, .loop = loop), courses_of(m)};
    bool is_studied = m->fuel > 0;
    if (is_studied)
        try_pass(&study);
    FOR_EACH (course, study.courses)
        choose_current(&study, course);
    run_pass(&study, is_studied ? study_test(&study) : (LoopCount){.head = study.top});
    m->changing = outer.changing;
    m->breaks = outer.breaks;
}
