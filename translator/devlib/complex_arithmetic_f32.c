/* Complex products, quotients and parts: the entry points for float. */
#include "f32.h"

#include "complex_arithmetic.h"

kiln_complexf kiln_op_multiply_c32(kiln_complexf z, kiln_complexf w) { return complex_multiply(z, w); }
kiln_complexf kiln_op_divide_c32(kiln_complexf z, kiln_complexf w) { return complex_divide(z, w); }
float kiln_lib_crealf(kiln_complexf z) { return z.re; }
float kiln_lib_cimagf(kiln_complexf z) { return z.im; }
float kiln_lib_cabsf(kiln_complexf z) { return modulus(z); }
float kiln_lib_cargf(kiln_complexf z) { return argument(z); }
kiln_complexf kiln_lib_conjf(kiln_complexf z) { return conjugate(z); }
kiln_complexf kiln_lib_cprojf(kiln_complexf z) { return projection(z); }
