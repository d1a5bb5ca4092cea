/* The flags that choose which messages are given, and how they look. */
#ifndef KILN_DRIVER_MESSAGE_FLAGS_H
#define KILN_DRIVER_MESSAGE_FLAGS_H

#include "base/diagnostics.h"

/* Whether it is -WNAME, -Wno-NAME, -Werror=NAME or -Wno-error=NAME for one of Kiln's warnings. */
bool names_kiln_warning(const char *flag);
/* Returns false if it is no such flag. */
bool apply_message_flag(Diagnostics *diagnostics, const char *flag);
/* Standard error is a terminal, and the user has not asked for plain text. */
bool terminal_has_colour(void);
const char *all_warning_names(void);

#endif
