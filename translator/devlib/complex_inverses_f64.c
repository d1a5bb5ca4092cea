/* The inverse trigonometric and hyperbolic functions of complex.h: the entry points for double. */
#include "f64.h"

#include "complex_inverses.h"

kiln_complex kiln_lib_casin(kiln_complex z) { return casin_of(z); }
kiln_complex kiln_lib_cacos(kiln_complex z) { return cacos_of(z); }
kiln_complex kiln_lib_cacosh(kiln_complex z) { return cacosh_of(z); }
kiln_complex kiln_lib_catanh(kiln_complex z) { return catanh_of(z); }
kiln_complex kiln_lib_casinh(kiln_complex z) { return over_i(casin_of(times_i(z))); }
kiln_complex kiln_lib_catan(kiln_complex z) { return over_i(catanh_of(times_i(z))); }
