/* A C compiler's command line, sorted by what each argument is for. kilnc and kiln-cc both read these. */
#ifndef KILN_DRIVER_COMMAND_H
#define KILN_DRIVER_COMMAND_H

#include "base/words.h"

typedef enum {
    ROLE_COMPILE = 1 << 0,    /* any flag that is none of the others */
    ROLE_FORCED = 1 << 1,     /* -include */
    ROLE_BYPRODUCT = 1 << 2,  /* makes the compiler print or write something more, such as -v or -save-temps */
    ROLE_MODE = 1 << 3,       /* stops it before the link */
    ROLE_OUTPUT = 1 << 4,     /* -o */
    ROLE_DEPENDENCY = 1 << 5, /* -MD and its kin */
    ROLE_LINK = 1 << 6,
    ROLE_INPUT = 1 << 7,
    ROLE_KILN = 1 << 8 /* an option of kilnc's that no compiler knows */
} Role;

typedef struct {
    Role role;
    const char *word;     /* the flag, or the input's path */
    const char *value;    /* null unless the flag takes one */
    const char *language; /* of an input, if -x gave it one */
} CommandArgument;

typedef LIST(CommandArgument) Command;

/* Without the compiler's name. A flag that lacks its value keeps a null one. */
Command read_command(StringList given);
/* The arguments that have one of the roles, with -x wherever the inputs need it. */
StringList command_words(Command command, unsigned roles);
/* The last with one of these space-separated flags, or null. */
const CommandArgument *find_flag(Command command, const char *flags);

#endif
