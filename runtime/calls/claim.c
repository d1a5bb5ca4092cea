/* Derives a call's footprint ahead of time. The calls before it may not have run, so what they write must not be read.
 */
#include "calls/claim.h"

#include "calls/frames.h"
#include "calls/queue.h"
#include "footprint/footprint.h"
#include "log/log.h"

#include <setjmp.h>
#include <stdlib.h>

/* No array lies here, so it stands for streams and whatever else has no address. */
#define OUTSIDE_WORLD ((Span){0, 1})

typedef struct Forecast {
    Claim claim;
    bool is_known;
    bool is_deriving;
    jmp_buf give_up; /* only generated code, which holds nothing, lies between */
} Forecast;

_Thread_local Forecast *kiln_forecasting;

static void claim_span(Claim *claim, Span span, bool writes) {
    PUSH(claim->touched, span);
    if (writes)
        PUSH(claim->written, span);
}

static void claim_piece(Claim *claim, const Piece *piece) {
    bool is_sure = piece_moves_exactly(piece);
    kiln_piece_push_spans(piece, &claim->touched);
    if (piece_is_written(piece))
        kiln_piece_push_spans(piece, &claim->written);
    if (is_sure)
        kiln_piece_push_spans(piece, &claim->surely_touched);
    if (is_sure && piece_is_written(piece))
        kiln_piece_push_spans(piece, &claim->surely_written);
}

static bool claim_boxes(Claim *claim, const kiln_rt_footprint *described, const kiln_rt_box *boxes) {
    Footprint footprint;
    kiln_adopt_boxes(&footprint, described->accesses, boxes, described->access_count);
    bool is_known = kiln_resolve(&footprint) == KILN_OK && kiln_boxes_hold(&footprint, described);
    for (int i = 0; is_known && i < footprint.access_count; i++)
        if (footprint.resolved[i].bounds != BOUNDED)
            claim_span(claim, EVERYWHERE, footprint.accesses[i].flags & KILN_RT_WRITE);
    for (size_t i = 0; is_known && i < footprint.pieces.count; i++)
        claim_piece(claim, &footprint.pieces.at[i]);
    kiln_free_footprint(&footprint);
    return is_known;
}

static bool follows_tables(const kiln_rt_footprint *described) {
    for (int i = 0; i < described->access_count; i++)
        if (described->accesses[i].table >= 0)
            return true;
    return false;
}

static bool derive(const kiln_rt_nest *nest, const kiln_rt_footprint *described, void *args, kiln_rt_box *boxes) {
    kiln_rt_shape shape = {0};
    if (nest && !nest->measure(args, &shape))
        return false;
    kiln_i64 last = shape.outer_iterations > 0 ? shape.outer_iterations - 1 : 0;
    return !described->derive || described->derive(args, 0, last, boxes);
}

static bool try_to_derive(const kiln_rt_nest *nest, const kiln_rt_footprint *described, void *args,
                          kiln_rt_box *boxes) {
    if (setjmp(kiln_forecasting->give_up) != 0)
        return false;
    return derive(nest, described, args, boxes);
}

/* `nest` is null for the footprint of a whole function. */
static void claim_footprint(Forecast *forecast, const kiln_rt_nest *nest, const kiln_rt_footprint *described,
                            void *args) {
    kiln_rt_box *boxes = kiln_zeroed((size_t)described->access_count, sizeof *boxes);
    forecast->is_deriving = true;
    bool is_derived = !follows_tables(described) && try_to_derive(nest, described, args, boxes);
    forecast->is_deriving = false;
    forecast->is_known = is_derived && claim_boxes(&forecast->claim, described, boxes);
    free(boxes);
}

void kiln_forecast_read(Span span) {
    if (kiln_forecasting->is_deriving && kiln_is_awaiting_write(span))
        longjmp(kiln_forecasting->give_up, 1);
    claim_span(&kiln_forecasting->claim, span, false);
}

kiln_rt_outcome kiln_forecast_nest(const kiln_rt_nest *nest, void *args) {
    if (kiln_prints(nest))
        claim_span(&kiln_forecasting->claim, OUTSIDE_WORLD, true);
    claim_footprint(kiln_forecasting, nest, &nest->kernel.footprint, args);
    return KILN_RT_FAILED;
}

static void tidy(Claim *claim) {
    kiln_spans_tidy(&claim->touched);
    kiln_spans_tidy(&claim->written);
    kiln_spans_tidy(&claim->surely_touched);
    kiln_spans_tidy(&claim->surely_written);
}

/* Under a launch of its own, which keeps errors for the real call to meet again. */
static void look_ahead(Forecast *forecast, const kiln_rt_turn *turn, const void *parameters, void *args) {
    size_t depth = kiln_thread.frames.count;
    const Frame *call = top_frame();
    Failure ignored;
    Grid grid = depth > 1 && call[-1].kind == FRAME_LAUNCH ? call[-1].grid : (Grid){0};
    Frame *launch = kiln_push_launch(&ignored, call->site);
    launch->grid = grid;
    launch->captured = &ignored;
    if (turn->flags & KILN_RT_ONE_NEST)
        turn->call_again(parameters);
    else
        claim_footprint(forecast, NULL, turn->footprint, args);
    forecast->is_known &= !launch_has_failed();
    kiln_pop_frames(depth);
}

Claim kiln_forecast(const kiln_rt_turn *turn, const void *parameters, void *args) {
    Forecast forecast = {.is_known = (turn->flags & KILN_RT_ONE_NEST) || turn->footprint};
    kiln_forecasting = &forecast;
    if (forecast.is_known)
        look_ahead(&forecast, turn, parameters, args);
    kiln_forecasting = NULL;
    if (!forecast.is_known) {
        kiln_free_claim(&forecast.claim);
        return kiln_claim_span(EVERYWHERE, true);
    }
    if (turn->flags & KILN_RT_HAS_EFFECTS)
        claim_span(&forecast.claim, OUTSIDE_WORLD, true);
    tidy(&forecast.claim);
    return forecast.claim;
}

Claim kiln_claim_span(Span span, bool writes) {
    Claim claim = {0};
    claim_span(&claim, span, writes);
    tidy(&claim);
    return claim;
}

void kiln_free_claim(Claim *claim) {
    kiln_spans_free(&claim->touched);
    kiln_spans_free(&claim->written);
    kiln_spans_free(&claim->surely_touched);
    kiln_spans_free(&claim->surely_written);
}

static bool meet(const Spans *a, const Spans *b) {
    for (size_t i = 0; i < a->count; i++)
        if (kiln_spans_overlap(b, a->at[i]))
            return true;
    return false;
}

bool kiln_claims_conflict(const Claim *a, const Claim *b) {
    return meet(&a->written, &b->touched) || meet(&b->written, &a->touched);
}
