/* Runs the compiler and kilnc, and keeps their files in a folder that goes when kiln-cc ends, by a signal too. */
#ifndef KILN_WRAPPER_PROCESS_H
#define KILN_WRAPPER_PROCESS_H

#include "base/words.h"

typedef struct {
    StringList program; /* its name, and what precedes the arguments, as in "ccache gcc" */
    StringList arguments;
    bool takes_lines; /* its response files are kilnc's kind, not gcc's */
    Text *output;     /* if not null, gets standard output, and standard error is dropped */
} Process;

/* Returns the exit status. */
int run_process(Process process);

const char *scratch_folder(void);
/* A path with this base name, in a new folder within the scratch folder. */
const char *scratch_path(const char *name);
void save_text(const char *path, const Text *text, const char *mode);

PRINTF_LIKE(1) _Noreturn void fail(const char *pattern, ...);
_Noreturn void finish(int status);

#endif
