/* A float's error is measured against its own size or that of its typical neighbour, whichever is greater, since a
 * result that cancels to nearly zero keeps the error of its terms. docs/debugging.md has the rules. */
#include "checks/compare.h"

#include "base/host_memory.h"
#include "checks/naming.h"
#include "checks/scalars.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 101, ALLOWED_STEPS = 512, OPERATIONS_A_TERM = 8 };
#define FAST_MATH_TOLERANCE 2e-3

/* The values of one piece, or one variable. */
typedef struct {
    Comparison *comparison;
    const char *name, *layout;
    int access; /* -1 for a variable */
    const Piece *piece;
    double magnitude; /* negative until it is needed */
} Subject;

static double greater_of(double a, double b) { return a > b ? a : b; }
static const kiln_rt_types *types_of(const Comparison *comparison) { return comparison->run->nest->types; }

/* ---- Magnitudes ---- */

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static Address sampled_element(const Piece *piece, uint64_t size, uint64_t random) {
    Lattice lattice = kiln_piece_lattice(piece);
    Address address = (Address)lattice.origin + random % max_u64(lattice.run / size, 1) * size;
    for (int i = 0; i < lattice.repeat_count; i++)
        address += (random >> 8 * i) % lattice.repeats[i].count * lattice.repeats[i].stride;
    return address;
}

/* The median of a sample, so that a sentinel such as FLT_MAX hides nothing. */
static double typical_magnitude(const Snapshots *snapshots, const Piece *piece, const char *layout) {
    size_t count = 0, skipped = strcspn(layout, "hfd");
    uint64_t offset = kiln_layout_size(layout) - kiln_layout_size(layout + skipped);
    double samples[SAMPLES];
    for (uint64_t i = 0; layout[skipped] && i < SAMPLES; i++) {
        Address element = sampled_element(piece, kiln_layout_size(layout), i * 0x9e3779b97f4a7c15 >> 8);
        Span span = span_at(pointer_to(element + offset), kiln_scalar_size(layout[skipped]));
        const char *plain = kiln_snapshot_at(snapshots, AFTER_PLAIN_C, span);
        char bytes[sizeof(double)];
        if (!plain)
            kiln_read_carefully(bytes, span);
        double value = fabs(kiln_float_at(layout[skipped], plain ? plain : bytes));
        if (isfinite(value) && value > 0 && span_holds(piece->hull, span))
            samples[count++] = value;
    }
    qsort(samples, count, sizeof *samples, by_value);
    return count ? samples[(count - 1) / 2] : 0;
}

static double input_magnitude(Comparison *comparison) {
    const Footprint *footprint = &comparison->run->main.footprint;
    bool is_known = comparison->input_magnitude > 0;
    for (int i = 0; i < footprint->access_count && !is_known; i++)
        if (footprint->resolved[i].count)
            comparison->input_magnitude =
                greater_of(comparison->input_magnitude,
                           typical_magnitude(comparison->snapshots, &footprint->pieces.at[footprint->resolved[i].first],
                                             types_of(comparison)->accesses[i].layout));
    return comparison->input_magnitude;
}

static double magnitude_of(Subject *subject) {
    Comparison *comparison = subject->comparison;
    if (subject->magnitude >= 0)
        return subject->magnitude;
    subject->magnitude = subject->piece ? typical_magnitude(comparison->snapshots, subject->piece, subject->layout) : 0;
    if (types_of(comparison)->flags & KILN_RT_REORDERS)
        subject->magnitude = greater_of(subject->magnitude, input_magnitude(comparison));
    return subject->magnitude;
}

/* ---- Verdicts ---- */

/* Each term of a sum may cost half a step, and plain C's own order is often the one that pays. */
static double tolerance_for(const Comparison *comparison, char letter) {
    const NestRun *run = comparison->run;
    unsigned flags = types_of(comparison)->flags;
    if (!(flags & KILN_RT_ROUNDS) || comparison->tolerance >= 0)
        return flags & KILN_RT_ROUNDS ? comparison->tolerance : 0;
    double terms = greater_of(run->shape.work / OPERATIONS_A_TERM, 1) *
                   (flags & KILN_RT_REORDERS ? (double)run->shape.iterations : 1);
    double steps = (letter == 'h' ? 8 : ALLOWED_STEPS) + terms / 2;
    return greater_of(steps * kiln_epsilon_of(letter),
                      run->nest->kernel.flags & KILN_RT_FAST_MATH ? FAST_MATH_TOLERANCE : 0);
}

static bool floats_agree(Subject *subject, char letter, double plain, double kernel) {
    if (!isfinite(plain) || !isfinite(kernel))
        return isnan(plain) ? isnan(kernel) : plain <= kernel && plain >= kernel;
    double error = fabs(plain - kernel), tolerance = tolerance_for(subject->comparison, letter);
    return error < kiln_least_normal(letter) || error <= tolerance * greater_of(fabs(plain), magnitude_of(subject));
}

/* Why a correct program may show this difference, or null. */
static const char *excuse_for(const Subject *subject, char letter) {
    unsigned flags = types_of(subject->comparison)->flags;
    if (flags & KILN_RT_SEES_ORDER)
        return "its atomics may take effect in any order, which may be all that this shows";
    if (subject->layout[1])
        return "a struct or union is stored whole, so this may be a member that the loop leaves unset";
    if (letter == 'p')
        return "if it points to a string literal, both may be right, since a kernel has its own copy";
    if ((flags & KILN_RT_ROUNDS) && !is_float_letter(letter))
        return "the loop computes with floats, so this may come of rounding alone";
    if ((flags & KILN_RT_ROUNDS) && !(flags & KILN_RT_ASSERTED))
        return "if the loop magnifies rounding errors, raise KILN_VERIFY_TOLERANCE";
    return NULL;
}

static const char *advice_for(unsigned flags) {
    if (!(flags & KILN_RT_ASSERTED))
        return "translate with --check to find an index beyond its range, and try another device";
    return flags & KILN_RT_ROUNDS
               ? "the loop is marked as parallel: translate with --check to find iterations that depend on each "
                 "other, or raise KILN_VERIFY_TOLERANCE if it magnifies rounding errors"
               : "the loop is marked as parallel: translate with --check to find iterations that depend on each other";
}

static void describe(const Subject *subject, char letter, const char *plain, const char *kernel) {
    Comparison *comparison = subject->comparison;
    const Footprint *footprint = &comparison->run->main.footprint;
    char place[ELEMENT_TEXT], expected[SCALAR_TEXT], found[SCALAR_TEXT];
    if (subject->piece)
        kiln_name_element(place, comparison->run->nest, footprint, subject->access, subject->piece,
                          comparison->address);
    else
        snprintf(place, sizeof place, "'%.100s'", subject->name);
    kiln_write_scalar(expected, letter, plain);
    kiln_write_scalar(found, letter, kernel);
    snprintf(comparison->text, sizeof comparison->text, "%s is %s from the kernel, but %s in plain C", place, found,
             expected);
    comparison->line = subject->piece ? footprint->accesses[subject->access].line : comparison->run->nest->line;
}

static void judge(Subject *subject, char letter, Address address, const char *plain, const char *kernel) {
    Comparison *comparison = subject->comparison;
    const char *excuse = excuse_for(subject, letter);
    Verdict verdict = excuse ? MAY_DIFFER : MUST_NOT_DIFFER;
    bool is_earlier =
        verdict == comparison->verdict && address < comparison->address && strcmp(subject->name, comparison->name) == 0;
    if ((verdict <= comparison->verdict && !is_earlier) ||
        (is_float_letter(letter) &&
         floats_agree(subject, letter, kiln_float_at(letter, plain), kiln_float_at(letter, kernel))))
        return;
    comparison->verdict = verdict;
    comparison->name = subject->name;
    comparison->address = address;
    comparison->advice = excuse ? excuse : advice_for(types_of(comparison)->flags);
    describe(subject, letter, plain, kernel);
}

static void compare_element(Subject *subject, Address address, const char *plain, const char *kernel) {
    uint64_t offset = 0;
    for (const char *letter = subject->layout; *letter; offset += kiln_scalar_size(*letter++))
        if (*letter != '-' && memcmp(plain + offset, kernel + offset, kiln_scalar_size(*letter)) != 0)
            judge(subject, *letter, address + offset, plain + offset, kernel + offset);
}

static void compare_run(void *context, Span part, int64_t run_begin) {
    Subject *subject = context;
    const Snapshots *snapshots = subject->comparison->snapshots;
    uint64_t size = kiln_layout_size(subject->layout);
    for (Address at = part.begin - (part.begin - (Address)run_begin) % size; at < part.end; at += size) {
        const char *plain = kiln_snapshot_at(snapshots, AFTER_PLAIN_C, (Span){at, at + size});
        const char *kernel = kiln_snapshot_at(snapshots, AFTER_KERNEL, (Span){at, at + size});
        if (plain && kernel && memcmp(plain, kernel, size) != 0)
            compare_element(subject, at, plain, kernel);
    }
}

Span kiln_compared_span(const Snapshots *snapshots, const Piece *piece) {
    return piece->exact ? piece->hull : kiln_changed_hull(snapshots, piece, AT_START, AFTER_PLAIN_C);
}

static void compare_piece(Subject subject) {
    const Snapshots *snapshots = subject.comparison->snapshots;
    Span differing = kiln_changed_hull(snapshots, subject.piece, AFTER_PLAIN_C, AFTER_KERNEL);
    if (span_is_empty(differing))
        return;
    Lattice lattice = kiln_piece_lattice(subject.piece);
    kiln_lattice_visit(&lattice, span_common(differing, kiln_compared_span(snapshots, subject.piece)), compare_run,
                       &subject);
}

void kiln_compare_memory(Comparison *comparison) {
    const Footprint *footprint = &comparison->run->main.footprint;
    for (int i = 0; i < footprint->access_count; i++) {
        const Resolved *resolved = &footprint->resolved[i];
        for (size_t k = 0; (footprint->accesses[i].flags & KILN_RT_WRITE) && k < resolved->count; k++)
            compare_piece((Subject){comparison, footprint->accesses[i].name, types_of(comparison)->accesses[i].layout,
                                    i, &footprint->pieces.at[resolved->first + k], -1});
    }
}

void kiln_compare_result(Comparison *comparison, const kiln_rt_result *result, const char *plain) {
    Subject subject = {comparison, result->name, result->layout, -1, NULL, -1};
    compare_element(&subject, ADDRESS_END, plain, comparison->run->args + result->offset);
}
