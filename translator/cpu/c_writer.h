/* Normalised IR as C. It stands ahead of the user's text, so it uses none of the user's types and no header but Kiln's,
 * and keeps to what gcc and clang take in every C mode. */
#ifndef KILN_CPU_C_WRITER_H
#define KILN_CPU_C_WRITER_H

#include "base/namer.h"
#include "ir/build.h"
#include "ir/syntax.h"
#include "lanes/lanes.h"

/* The definitions so far. Each type, function and table is added when it is first asked for. */
typedef struct {
    const Plan *plan;
    Text text;
    Namer names;
    Table made, fields;
    LanePlanner lanes;
} CFile;

typedef struct CWriter {
    Syntax syntax;
    CFile *file;
    Namer names;
    /* A variable that is not the function's own, or null. May itself be null. */
    const char *(*outer_variable)(struct CWriter *writer, const Var *var);
    void *context;
    bool peeks;              /* memory may be on a device, and is reached through the runtime */
    const Nest *nest;        /* whose bins the updates use */
    const char *marked_file; /* by the last #line; null if that was none of the user's */
} CWriter;

/* c_types.c */
bool is_reserved_in_c(const char *name);
/* The name of something at file scope. `thing` may be null, for a new name each time. */
const char *global_name(CFile *file, const void *thing, const char *wanted);
/* Likewise, by a description. Returns whether it is new, and so still to be defined. */
bool claim_global(CFile *file, const char *wanted, const void *about, const char **name);
const char *c_type(CFile *file, const Type *type);
const char *c_memory_type(CFile *file, const Type *type, int align);
const char *c_field(CFile *file, const Type *record, int64_t index);
const char *c_constant(CFile *file, const Expr *constant);
const char *c_table(CFile *file, const Var *table);

/* c_writer.c */
CWriter new_c_writer(CFile *file, Text *out);
const char *c_expr(CWriter *writer, const Expr *expr);
const char *c_function(CFile *file, Function *function);
/* So that a debugger stops on the user's lines. */
void mark_line(CWriter *writer, Span span);

/* c_lane_functions.c */
typedef struct {
    int widths; /* the sum of those that there are functions for */
    /* Each chooses a function by the variable `lanes`, and lacks only its last operand. `tile` may be null. */
    const char *stretch, *tile;
    int least_rows[16 + 1], whole_row; /* as in LaneKernel; the first by width */
    bool is_across_iterations, may_bypass_cache;
} LaneChoice;
LaneChoice write_lane_functions(CFile *file, const Nest *nest, const Kernel *kernel, const char *stem);

/* c_iterations.c: the middle of a kiln_rt_kernel's `run_on_cpu`. */
void write_iterations(CFile *file, const Nest *nest, Text *out, const char *itself, const char *stretch,
                      LaneChoice lanes);

/* c_operations.c */
const char *c_operation(CWriter *writer, const Stmt *stmt);

/* c_kernel.c */
/* The struct that holds a nest's arguments, and the name of one in it. */
const char *arguments_type(CFile *file, const Nest *nest);
const char *argument_field(CFile *file, const Nest *nest, const Var *argument);
/* Makes the writer one for this function of a kernel, whose first parameter is then `arguments`. */
const char *kernel_parameters(CWriter *writer, const Nest *nest, const Function *function, const char *arguments);
/* These return the names of the functions that kiln_rt_kernel wants. `flags` are more of its flags, each after a `|`.
 */
const char *write_cpu_kernel(CFile *file, const Nest *nest, const Kernel *kernel, const char **flags);
const char *write_combine(CFile *file, const Nest *nest, const Kernel *kernel);
const char *update_text(CWriter *writer, const Stmt *update);

#endif
