/* One shader while it is being written. Each type, function and table is added when it is first asked for. */
#ifndef KILN_GLSL_MODULE_H
#define KILN_GLSL_MODULE_H

#include "base/namer.h"
#include "glsl/glsl.h"
#include "ir/build.h"
#include "ir/syntax.h"

typedef struct {
    const Plan *plan;
    const Nest *nest;
    Shader shader;
    Namer names;
    Table made, fields, sites;
    Text types, globals, functions;
    kiln_rt_schedule schedule; /* whose functions are being written */
    unsigned second_exits;     /* so far */
    int64_t frame_bytes;
    bool uses_frame, uses_subgroups;
    bool narrows_offsets;  /* as addresses.c describes */
    bool loops;            /* anywhere, so that a driver's limit on passes may matter */
    bool looks_up;         /* host addresses, as lookups.c describes */
    StringList ranges;     /* that accesses remember */
    bool may_skip_loads;   /* some load from memory stands in a branch or a loop */
    const char *coherence; /* the scope in which threads must see each other's writes; null if they need not */
} Module;

static inline bool is_in_buffers(Space space) { return space == SPACE_DIRECT || space == SPACE_COHERENT; }

/* names.c */
bool is_reserved_in_glsl(const char *name);
/* A name for something of the module's own. Returns whether it is new, and so still to be defined. */
bool claim_name(Module *m, const char *wanted, const char **name);

static inline const char *argument_name(Module *m, const Var *var) { return name_for(&m->names, var, var->name); }

/* Of a constant or a specialised argument. */
static inline const char *count_text(Module *m, const Expr *count) {
    return count->var ? argument_name(m, count->var) : format("%ld", count->integer);
}

/* types.c */
const char *glsl_type(Module *m, const Type *type);
bool is_vector(const Type *type);
const char *part_text(Module *m, const char *whole, const Type *type, int64_t index);
const char *construct(Module *m, const Type *type, StringList parts);
const char *constant_text(Module *m, const Expr *constant);

/* addresses.c */
bool takes_pointers_apart(Block body);
bool may_be_near(const Module *m, const Expr *place);
/* Takes the bytes that such an access adds to its argument. */
const char *offset_function(Module *m);

/* entry.c */
void write_main(Module *m, const Kernel *kernel, Text *out);
static inline bool pushes_arguments(const Nest *nest) { return nest->arguments_size <= KILN_RT_PUSHED_ARGS; }

/* memory.c */
const char *load_function(Module *m, const Type *type, int align, Space space);
/* Of an aligned number, where all threads come together. */
const char *sure_load_function(Module *m, const Type *type);
const char *store_function(Module *m, const Type *type, int align, Space space);
/* The name of the reference type for a scalar or vector. */
const char *reference_type(Module *m, const Type *type);
/* The spaces besides the host's memory that a pointer may lead to, each with the bit that shows it. */
typedef struct {
    Space space;
    int64_t tag;
} TaggedSpace;
typedef LIST(TaggedSpace) TaggedSpaces;
TaggedSpaces tagged_spaces(const Module *m);
const char *space_prefix(Space space);
/* The word of the group's memory that holds `address`. */
const char *shared_word(const Module *m);
/* Between a scalar and the unsigned integer of 32 or 64 bits that has its bits. */
const char *bits_text(const Type *type, const char *value);
const char *value_of_bits(Module *m, const Type *type, const char *bits);

/* lookups.c */
void require_lookup(Module *m);
/* The further arguments of an access in SPACE_ANY. */
const char *lookup_arguments(Module *m, const Expr *place);
/* What `main` does first and last, if the module `looks_up`. */
void write_lookup_start(Module *m, Text *out);
void write_lookup_end(Module *m, Text *out);

/* operations.c */
const char *operation_text(Module *m, const Stmt *stmt, StringList arguments);
/* Loads the 64 bits at this offset in kiln_rt_control. */
const char *control_word(Module *m, size_t field);
const char *stack_address_text(Module *m);
const char *fence_text(Module *m);
/* The one way to write a barrier, since its form depends on the memory model. */
const char *barrier_text(Module *m, int variant);

/* atomics.c */
const char *atomic_function(Module *m, const Stmt *stmt);
static inline const Type *word_holding(const Type *type) { return integer_type(type->size == 8 ? 8 : 4, false); }
/* Declares `memory`, the word that holds the value of this type at `address`. */
const char *word_declaration(Module *m, const Type *type, const Type *word_type);
/* Replaces the word by `next`, which is worked out from `old`, and leaves in `old` what it replaced. */
void write_swap_loop(Module *m, Text *out, const char *word, const Type *word_type, const char *next);

/* bins.c */
const char *update_function(Module *m, const Stmt *update);
/* Clears the group's bins, or hands them in. */
void write_bins(Module *m, Text *out, bool is_start);

/* large_moves.c */
Block split_large_moves(Block body);

/* lower.c: replaces what GLSL lacks or does differently. */
Block lower_for_glsl(Module *m, const Function *function);

/* functions.c */
const char *glsl_function(Module *m, Function *function);

/* second_exits.c: a condition that never holds, on which the loop must also be left; or null. */
const char *second_exit_text(Module *m, const Stmt *loop);

#endif
