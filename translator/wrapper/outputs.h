/* Keeps a mistyped command from writing over a source. The compiler cannot: it sees only the translation. */
#ifndef KILN_WRAPPER_OUTPUTS_H
#define KILN_WRAPPER_OUTPUTS_H

#include "driver/command.h"

/* Ends the program, with a message, if an output would destroy an input. */
void check_outputs(Command command);

#endif
