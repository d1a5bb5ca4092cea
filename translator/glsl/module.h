/* One shader while it is being written. Each type, function and table is added when it is first asked for. */
#ifndef KILN_GLSL_MODULE_H
#define KILN_GLSL_MODULE_H

#include "base/namer.h"
#include "glsl/glsl.h"
#include "ir/build.h"
#include "ir/syntax.h"

/* Set in a pointer into the thread's frame; no host address has it. */
#define FRAME_TAG ((int64_t)1 << 62)

typedef struct {
    const Plan *plan;
    const Nest *nest;
    Shader shader;
    Namer names;
    Table made, fields, sites;
    Text types, globals, functions;
    int64_t frame_bytes;
    bool uses_frame, loops;
} Module;

/* names.c */
bool is_reserved_in_glsl(const char *name);
/* A name for something of the module's own. Returns whether it is new, and so still to be defined. */
bool claim_name(Module *m, const char *wanted, const char **name);

static inline const char *argument_name(Module *m, const Var *var) { return name_for(&m->names, var, var->name); }

/* types.c */
const char *glsl_type(Module *m, const Type *type);
bool is_vector(const Type *type);
bool is_matrix_wrapper(const Type *type);
const char *part_text(Module *m, const char *whole, const Type *type, int64_t index);
const char *construct(Module *m, const Type *type, StringList parts);
const char *constant_text(Module *m, const Expr *constant);

/* memory.c */
const char *load_function(Module *m, const Type *type, int align, Space space);
const char *store_function(Module *m, const Type *type, int align, Space space);
/* The name of the reference type for a scalar or vector. */
const char *reference_type(Module *m, const Type *type);
/* The further arguments of an access in SPACE_ANY. */
const char *lookup_arguments(Module *m, const Expr *place);
void require_lookup(Module *m);

/* atomics.c */
const char *update_function(Module *m, const Stmt *update);
void write_bins(Module *m, Text *out, bool is_start);

/* lower.c: replaces what GLSL lacks or does differently. */
Block lower_for_glsl(Module *m, const Function *function);

/* functions.c */
const char *glsl_function(Module *m, Function *function);

#endif
