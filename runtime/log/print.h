/* Prints a kernel's values as printf would have. */
#ifndef KILN_PRINT_H
#define KILN_PRINT_H

#include "base/base.h"

#include <stdio.h>

/* `records` hold the values, after the format itself if `format` is null. Fails at a conversion that is refused, or
 * that has no value of its kind. */
kiln_status kiln_print_records(FILE *stream, const char *format, const kiln_rt_record *records, size_t count);

#endif
