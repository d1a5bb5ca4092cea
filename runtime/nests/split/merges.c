/* A sum or an exclusive or contributes its difference. The other operations may be repeated without harm, and so
 * contribute their result. */
#include "nests/split/merges.h"

#include <math.h>
#include <string.h>

typedef struct {
    kiln_rt_merge_operation operation;
    kiln_rt_number_kind kind;
    unsigned size;
} Rule;

static Rule rule_of(unsigned flags) {
    return (Rule){(kiln_rt_merge_operation)(flags >> KILN_RT_OPERATION_SHIFT & 15),
                  (kiln_rt_number_kind)(flags >> KILN_RT_KIND_SHIFT & 15), flags >> KILN_RT_SIZE_SHIFT & 15};
}

/* As where the members of a struct are updated in different ways. A few iterations may keep clear of each other, but it
 * is the whole nest's hulls that are merged. */
static bool meets_another_rule(const Merges *merges, const Piece *piece) {
    for (size_t i = 0; i < merges->count; i++)
        if (merges->at[i].flags != merge_flags_of(piece) && span_overlaps(merges->at[i].span, piece->hull))
            return true;
    return false;
}

bool kiln_list_merges(const Pieces *pieces, Merges *merges) {
    Spans listed = {0}, fresh = {0};
    bool is_possible = true;
    for (const Piece *piece = pieces->at; piece < pieces->at + pieces->count; piece++) {
        if (!piece_is_merged(piece) || !piece_is_written(piece))
            continue;
        is_possible &= !meets_another_rule(merges, piece);
        fresh.count = 0;
        kiln_spans_add(&fresh, piece->hull);
        kiln_spans_remove_all(&fresh, &listed);
        kiln_spans_add(&listed, piece->hull);
        for (size_t i = 0; i < fresh.count; i++) {
            is_possible &= ((fresh.at[i].begin | fresh.at[i].end) & (rule_of(piece->flags).size - 1)) == 0;
            PUSH(*merges, (Merge){fresh.at[i], piece->pointer, merge_flags_of(piece)});
        }
    }
    kiln_spans_free(&listed);
    kiln_spans_free(&fresh);
    return is_possible;
}

/* ---- One number, as its bits. Kiln's targets are little-endian. ---- */

static uint64_t load(Rule rule, const char *at) {
    uint64_t bits = 0;
    memcpy(&bits, at, rule.size);
    return bits;
}

static double to_real(Rule rule, uint64_t bits) {
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return rule.size == sizeof narrow ? (double)narrow : wide;
}

static uint64_t from_real(Rule rule, double wide) {
    float narrow = (float)wide;
    return load(rule, rule.size == sizeof narrow ? (const char *)&narrow : (const char *)&wide);
}

static uint64_t all_ones(Rule rule) { return UINT64_MAX >> (64 - 8 * rule.size); }

/* Flipping it puts signed integers in the order of unsigned ones. */
static uint64_t sign_bit(Rule rule) { return rule.kind == KILN_RT_SIGNED ? all_ones(rule) / 2 + 1 : 0; }

static bool is_less(Rule rule, uint64_t a, uint64_t b) {
    return rule.kind == KILN_RT_FLOAT ? to_real(rule, a) < to_real(rule, b)
                                      : (a ^ sign_bit(rule)) < (b ^ sign_bit(rule));
}

static uint64_t identity(Rule rule) {
    bool is_float = rule.kind == KILN_RT_FLOAT;
    switch (rule.operation) {
    case KILN_RT_ADD: return is_float ? from_real(rule, -0.0) : 0;
    case KILN_RT_MIN: return is_float ? from_real(rule, HUGE_VAL) : all_ones(rule) ^ sign_bit(rule);
    case KILN_RT_MAX: return is_float ? from_real(rule, -HUGE_VAL) : sign_bit(rule);
    case KILN_RT_AND: return all_ones(rule);
    case KILN_RT_OR:
    case KILN_RT_XOR: break;
    }
    return 0;
}

static uint64_t combine(Rule rule, uint64_t a, uint64_t b) {
    switch (rule.operation) {
    case KILN_RT_ADD: return rule.kind == KILN_RT_FLOAT ? from_real(rule, to_real(rule, a) + to_real(rule, b)) : a + b;
    case KILN_RT_MIN: return is_less(rule, b, a) ? b : a;
    case KILN_RT_MAX: return is_less(rule, a, b) ? b : a;
    case KILN_RT_AND: return a & b;
    case KILN_RT_OR: return a | b;
    case KILN_RT_XOR: break;
    }
    return a ^ b;
}

static uint64_t difference(Rule rule, uint64_t after, uint64_t before) {
    if (rule.operation != KILN_RT_ADD)
        return rule.operation == KILN_RT_XOR ? after ^ before : after;
    return rule.kind == KILN_RT_FLOAT ? from_real(rule, to_real(rule, after) - to_real(rule, before)) : after - before;
}

/* ---- Many ---- */

void kiln_find_contribution(const Merge *merge, char *after, const char *before, uint64_t size) {
    Rule rule = rule_of(merge->flags);
    uint64_t nothing = identity(rule);
    for (uint64_t at = 0; at < size; at += rule.size) {
        uint64_t now = load(rule, after + at), old = load(rule, before + at);
        uint64_t contribution = now == old ? nothing : difference(rule, now, old);
        memcpy(after + at, &contribution, rule.size);
    }
}

void kiln_contribute(const Merge *merge, char *into, const char *contribution, uint64_t size) {
    Rule rule = rule_of(merge->flags);
    uint64_t nothing = identity(rule);
    for (uint64_t at = 0; at < size; at += rule.size) {
        uint64_t bits = load(rule, contribution + at);
        if (bits != nothing) {
            bits = combine(rule, load(rule, into + at), bits);
            memcpy(into + at, &bits, rule.size);
        }
    }
}
