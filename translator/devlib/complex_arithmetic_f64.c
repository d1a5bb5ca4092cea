/* Complex products, quotients and parts: the entry points for double. */
#include "f64.h"

#include "complex_arithmetic.h"

kiln_complex kiln_op_multiply_c64(kiln_complex z, kiln_complex w) { return complex_multiply(z, w); }
kiln_complex kiln_op_divide_c64(kiln_complex z, kiln_complex w) { return complex_divide(z, w); }
double kiln_lib_creal(kiln_complex z) { return z.re; }
double kiln_lib_cimag(kiln_complex z) { return z.im; }
double kiln_lib_cabs(kiln_complex z) { return modulus(z); }
double kiln_lib_carg(kiln_complex z) { return argument(z); }
kiln_complex kiln_lib_conj(kiln_complex z) { return conjugate(z); }
kiln_complex kiln_lib_cproj(kiln_complex z) { return projection(z); }
