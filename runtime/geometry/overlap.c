/* Both questions come down to one: can sum(factor * z) equal a target, with each z in a range? The search takes the
 * largest factor first, so that arrays and their blocks leave one or two candidates at each level, and it drops a
 * branch as soon as the remaining factors' common divisor rules it out. */
#include "geometry/overlap.h"

enum { MAX_TERMS = 2 * KILN_RT_MAX_AXES + 2, SEARCH_STEPS = 20000 };

typedef struct {
    int64_t factor, most;   /* 0 <= z <= most */
    int64_t reach, divisor; /* of this term and all smaller ones together */
} Term;

typedef struct {
    int count;
    Term terms[MAX_TERMS]; /* factors descend */
    __int128 target;
    int64_t slack; /* the sum may fall short by this much: the terms with factor 1 */
    bool too_large;
    int steps_left;
} Equation;

static bool fits(__int128 value) { return value > -(__int128)(ADDRESS_END / 32) && value < ADDRESS_END / 32; }

static void insert_term(Equation *equation, int64_t factor, int64_t most) {
    Term *terms = equation->terms;
    int k = 0;
    while (k < equation->count && terms[k].factor > factor)
        k++;
    if (k < equation->count && terms[k].factor == factor) {
        terms[k].most += most;
        return;
    }
    for (int later = equation->count++; later > k; later--)
        terms[later] = terms[later - 1];
    terms[k] = (Term){.factor = factor, .most = most};
}

/* Adds factor * z, low <= z <= high. */
static void add_term(Equation *equation, int64_t factor, __int128 low, __int128 high) {
    if (factor == 0)
        return;
    if (!fits(factor) || !fits(low) || !fits(high) || !fits(factor * (high - low))) {
        equation->too_large = true;
        return;
    }
    equation->target -= factor * (factor > 0 ? low : high);
    if (factor == 1 || factor == -1)
        equation->slack += (int64_t)(high - low);
    else if (high > low)
        insert_term(equation, factor < 0 ? -factor : factor, (int64_t)(high - low));
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool search(Equation *equation, int k, int64_t target) {
    if (k == equation->count)
        return target >= 0 && target <= equation->slack;
    Term term = equation->terms[k];
    if (target < 0 || target > term.reach + equation->slack || target % term.divisor > equation->slack)
        return false;
    int64_t others = term.reach - term.factor * term.most + equation->slack;
    int64_t z = target > others ? (target - others + term.factor - 1) / term.factor : 0;
    for (; z <= term.most && z * term.factor <= target; z++)
        if (--equation->steps_left < 0 || search(equation, k + 1, target - z * term.factor))
            return true;
    return false;
}

static bool may_be_solved(Equation *equation) {
    if (equation->too_large || !fits(equation->target))
        return true;
    int64_t reach = 0, divisor = 0;
    for (int k = equation->count - 1; k >= 0; k--) {
        Term *term = &equation->terms[k];
        term->reach = reach += term->factor * term->most;
        term->divisor = divisor = common_divisor(term->factor, divisor);
    }
    equation->steps_left = SEARCH_STEPS;
    return search(equation, 0, (int64_t)equation->target);
}

static void add_lattice(Equation *equation, const Lattice *lattice, int64_t sign) {
    add_term(equation, sign, 0, lattice->run - 1);
    for (int k = 0; k < lattice->repeat_count; k++)
        add_term(equation, sign * (int64_t)lattice->repeats[k].stride, 0, lattice->repeats[k].count - 1);
}

bool kiln_may_overlap(const Lattice *a, const Lattice *b) {
    if (a->run == 0 || b->run == 0)
        return false;
    Equation equation = {.target = b->origin - a->origin};
    add_lattice(&equation, a, 1);
    add_lattice(&equation, b, -1);
    return may_be_solved(&equation);
}

/* Whether some x of `a` and y of `b` name the same byte, with x above y on this axis. */
static bool may_meet_ahead(const kiln_rt_box *a, const kiln_rt_box *b, int axis) {
    Equation equation = {0};
    for (int k = 0; k < a->axis_count; k++) {
        __int128 low = (__int128)a->axes[k].low - b->axes[k].high, high = (__int128)a->axes[k].high - b->axes[k].low;
        if (k == axis && low < 1)
            low = 1;
        if (low > high)
            return false;
        add_term(&equation, a->axes[k].stride, low, high);
    }
    return may_be_solved(&equation);
}

bool kiln_in_place(const kiln_rt_box *a, const kiln_rt_box *b) {
    if (a->axis_count != b->axis_count)
        return false;
    for (int k = 0; k < a->axis_count; k++)
        if (a->axes[k].stride != b->axes[k].stride)
            return false;
    for (int k = 0; k < a->axis_count; k++)
        if (may_meet_ahead(a, b, k) || may_meet_ahead(b, a, k))
            return false;
    return true;
}
