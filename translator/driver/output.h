/* Writes kilnc's files, whole or not at all. */
#ifndef KILN_DRIVER_OUTPUT_H
#define KILN_DRIVER_OUTPUT_H

#include "driver/options.h"

void write_outputs(const Options *options, const Program *program, const Text *contents, Diagnostics *diagnostics);

#endif
