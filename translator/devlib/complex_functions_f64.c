/* The elementary functions of complex.h: the entry points for double. */
#include "f64.h"

#include "complex_functions.h"

kiln_complex kiln_lib_cexp(kiln_complex z) { return cexp_of(z); }
kiln_complex kiln_lib_clog(kiln_complex z) { return clog_of(z); }
kiln_complex kiln_lib_csqrt(kiln_complex z) { return csqrt_of(z); }
kiln_complex kiln_lib_cpow(kiln_complex z, kiln_complex w) { return cpow_of(z, w); }
kiln_complex kiln_lib_csinh(kiln_complex z) { return csinh_of(z); }
kiln_complex kiln_lib_ccosh(kiln_complex z) { return ccosh_of(z); }
kiln_complex kiln_lib_ctanh(kiln_complex z) { return ctanh_of(z); }
kiln_complex kiln_lib_csin(kiln_complex z) { return over_i(csinh_of(times_i(z))); }
kiln_complex kiln_lib_ccos(kiln_complex z) { return ccosh_of(times_i(z)); }
kiln_complex kiln_lib_ctan(kiln_complex z) { return over_i(ctanh_of(times_i(z))); }
