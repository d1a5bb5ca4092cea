/* kilnc's command line. */
#ifndef KILN_DRIVER_OPTIONS_H
#define KILN_DRIVER_OPTIONS_H

#include "front/front.h"
#include "plan/plan.h"

typedef enum { EMIT_C, EMIT_GLSL, EMIT_SPIRV, EMIT_IR, EMIT_HELP, EMIT_VERSION } Emit;

typedef struct {
    Emit emit;
    const char *output; /* null for standard output */
    bool asks_for_output, explains;
    const char *report;
    const char *build_folder;
    StringList other_inputs; /* response files, and that of --predefined */
    FrontOptions front;
    PlanOptions plan;
    StringList macros; /* each as "-DNAME=VALUE" or "-UNAME" */
    bool writes_dependencies, adds_phony_targets;
    const char *dependency_file;
    StringList dependency_targets; /* as make reads them */
    bool gives_sarif;
} Options;

extern const char usage[];

/* Returns false after reporting what is wrong. */
bool parse_options(int argc, char **argv, Options *options, Diagnostics *diagnostics);

#endif
