/* All that one call may touch, worked out before it runs. Calls whose claims conflict run in the order made. */
#ifndef KILN_CLAIM_H
#define KILN_CLAIM_H

#include "base/spans.h"

#include <kiln/turns.h>

typedef struct {
    Spans touched, written;               /* perhaps */
    Spans surely_touched, surely_written; /* so the program leaves these alone while the call is in flight */
} Claim;

/* The claim of the call that has just been entered. It is on all memory where nothing better is known. */
Claim kiln_forecast(const kiln_rt_turn *turn, const void *parameters, void *args);
Claim kiln_claim_span(Span span, bool writes);
void kiln_free_claim(Claim *claim);

bool kiln_claims_conflict(const Claim *a, const Claim *b);

/* Null unless this thread is in kiln_forecast. The two functions after it are for that time. */
extern _Thread_local struct Forecast *kiln_forecasting;
/* In place of running a nest. */
kiln_rt_outcome kiln_forecast_nest(const kiln_rt_nest *nest, void *args);
/* Before generated code reads memory. It does not return if a call in flight may yet write there. */
void kiln_forecast_read(Span span);

#endif
