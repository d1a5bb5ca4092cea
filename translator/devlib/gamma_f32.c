/* The gamma functions: the entry points for float. */
#include "f32.h"

#include "gamma.h"

float kiln_dev_tgammaf(float x) { return tgamma_of(x); }
float kiln_dev_lgammaf(float x) { return lgamma_of(x); }
float kiln_lib_lgammaf_r(float x, int *sign) { return lgamma_with_sign(x, sign); }
