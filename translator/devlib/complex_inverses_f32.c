/* The inverse trigonometric and hyperbolic functions of complex.h: the entry points for float. */
#include "f32.h"

#include "complex_inverses.h"

kiln_complexf kiln_lib_casinf(kiln_complexf z) { return casin_of(z); }
kiln_complexf kiln_lib_cacosf(kiln_complexf z) { return cacos_of(z); }
kiln_complexf kiln_lib_cacoshf(kiln_complexf z) { return cacosh_of(z); }
kiln_complexf kiln_lib_catanhf(kiln_complexf z) { return catanh_of(z); }
kiln_complexf kiln_lib_casinhf(kiln_complexf z) { return over_i(casin_of(times_i(z))); }
kiln_complexf kiln_lib_catanf(kiln_complexf z) { return over_i(catanh_of(times_i(z))); }
