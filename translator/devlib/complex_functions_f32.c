/* The elementary functions of complex.h: the entry points for float. */
#include "f32.h"

#include "complex_functions.h"

kiln_complexf kiln_lib_cexpf(kiln_complexf z) { return cexp_of(z); }
kiln_complexf kiln_lib_clogf(kiln_complexf z) { return clog_of(z); }
kiln_complexf kiln_lib_csqrtf(kiln_complexf z) { return csqrt_of(z); }
kiln_complexf kiln_lib_cpowf(kiln_complexf z, kiln_complexf w) { return cpow_of(z, w); }
kiln_complexf kiln_lib_csinhf(kiln_complexf z) { return csinh_of(z); }
kiln_complexf kiln_lib_ccoshf(kiln_complexf z) { return ccosh_of(z); }
kiln_complexf kiln_lib_ctanhf(kiln_complexf z) { return ctanh_of(z); }
kiln_complexf kiln_lib_csinf(kiln_complexf z) { return over_i(csinh_of(times_i(z))); }
kiln_complexf kiln_lib_ccosf(kiln_complexf z) { return ccosh_of(times_i(z)); }
kiln_complexf kiln_lib_ctanf(kiln_complexf z) { return over_i(ctanh_of(times_i(z))); }
