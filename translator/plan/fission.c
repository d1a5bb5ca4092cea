#include "plan/regions.h"

Region *plan_fission(Planner *p, const Outline *outline, const Nest *whole) {
    (void)p, (void)outline, (void)whole;
    return NULL;
}
