/* The error functions: the entry points for float. */
#include "f32.h"

#include "erf.h"

float kiln_dev_erff(float x) { return erf_of(x); }
float kiln_dev_erfcf(float x) { return erfc_of(x); }
