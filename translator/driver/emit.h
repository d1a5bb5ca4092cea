/* The kernels alone, for --emit. */
#ifndef KILN_DRIVER_EMIT_H
#define KILN_DRIVER_EMIT_H

#include "driver/options.h"

Text write_kernels(const Plan *plan, Emit emit, Diagnostics *diagnostics);

#endif
