/* Reading the text of a KILN_ASYNC's call. */
#ifndef KILN_SPELLING_H
#define KILN_SPELLING_H

#include <stdbool.h>

/* Whether the text is one call of this function and nothing else. Any other code in it, such as a plain function that
 * wraps the call, expects the results on return. */
bool kiln_spells_call(const char *text, const char *function, int argument_count);

#endif
