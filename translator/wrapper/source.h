/* One C source of a kiln-cc command: whether it is marked, and its way through kilnc and the compiler. */
#ifndef KILN_WRAPPER_SOURCE_H
#define KILN_WRAPPER_SOURCE_H

#include "driver/command.h"

#define CPP_SUFFIXES ".cc .cpp .cxx .C .c++"

typedef struct {
    Command command;
    StringList compiler;
    StringList kiln_flags; /* for kilnc */
    StringList reach;      /* the compiler's flags that reach kiln.h and the library's functions */
} Invocation;

bool is_c_source(CommandArgument input);
bool is_marked(const Invocation *invocation, const char *source);
/* If it is C++ and defines a marked function. Returns an exit status, since the warning may be made an error. */
int warn_of_marks_in_cpp(const Invocation *invocation, CommandArgument input);
/* Does for a marked source all that the command asks short of linking. If it does link, the code goes to `object`.
 * Returns an exit status. */
int build_marked(const Invocation *invocation, const char *source, const char *object);

#endif
