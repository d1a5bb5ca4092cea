/* The messages as a SARIF 2.1.0 log, which IDEs and code review tools read. */
#ifndef KILN_DRIVER_SARIF_H
#define KILN_DRIVER_SARIF_H

#include "base/diagnostics.h"

const char *sarif_log(Diagnostics *diagnostics);

#endif
