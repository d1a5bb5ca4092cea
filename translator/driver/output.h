/* Writes kilnc's files, whole or not at all. */
#ifndef KILN_DRIVER_OUTPUT_H
#define KILN_DRIVER_OUTPUT_H

#include "driver/options.h"

/* All the files that are known to have been read. The program may be null. */
StringList inputs_of(const Options *options, const Program *program);
/* To standard output if the path is null. It refuses to replace one of the inputs. */
void write_file(StringList inputs, const char *path, const Text *contents, Diagnostics *diagnostics);
/* The dependency file, if it is asked for, and the output. */
void write_outputs(const Options *options, const Program *program, const Text *contents, Diagnostics *diagnostics);
const char *for_make(const char *path);

#endif
