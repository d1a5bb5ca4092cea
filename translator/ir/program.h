/* What the front end hands on: the source text, and for each compute function an outline that ties its statements'
 * IR to their place in that text. */
#ifndef KILN_IR_PROGRAM_H
#define KILN_IR_PROGRAM_H

#include "ir/ir.h"

typedef struct SourceFile SourceFile;

typedef struct {
    SourceFile *file;
    size_t begin, end;
} TextRange;

/* A directive that brings in one of the user's own headers. */
typedef struct {
    TextRange directive;
    SourceFile *header; /* null if it declares itself a system header */
    const char *path;
} Inclusion;

struct SourceFile {
    const char *path;
    const char *bytes;
    size_t size;
    bool is_included_once;
    LIST(Inclusion) inclusions;
    /* Offsets of the directives that open a branch which the compiler must not take, since the kernels were made from
     * another. An #endif stands for taking none. */
    LIST(size_t) untaken_branches;
};

/* From -include. */
typedef struct {
    const char *path;
    SourceFile *file; /* null if it is not the user's own */
} ForcedHeader;

typedef enum {
    OUTLINE_STATEMENT,
    OUTLINE_DECLARATION,
    OUTLINE_LOOP,      /* its IR is a block: what comes before the loop, and the loop */
    OUTLINE_ON_ENTRY,  /* part of its parent that runs once, before all else: an initialiser or a condition */
    OUTLINE_REPEATEDLY /* a loop's condition or step */
} OutlineKind;

typedef struct Outline {
    OutlineKind kind;
    Span span;
    const Stmt *ir; /* a block */
    TextRange text;
    /* The text is this and nothing else, so that more can be put around it. Not so inside a macro. */
    bool is_spliceable;
    bool may_be_skipped;    /* by a switch, while what it declares is in scope */
    bool ends_in_own_token; /* such as a closing brace, after its last child */
    LIST(struct Outline *) children;
    /* The number that a declaration starts its one variable with, or that a `return` gives. Its IR sets `result`. */
    struct Outline *value;
    const Var *result;
} Outline;

/* Null for all but a loop, and for the do-while that makes a macro one statement. */
static inline const Stmt *own_loop(const Outline *outline) {
    Block body = outline->kind == OUTLINE_LOOP && outline->ir->body.count ? LAST(outline->ir->body)->body : (Block){0};
    return body.count == 1 && body.items[0]->kind == STMT_LOOP ? body.items[0] : NULL;
}

typedef struct {
    Function *function;
    Outline *outline;         /* of the body */
    const char *result_type;  /* in C; null for void */
    Block extents;            /* STMT_EXTENT for each sized parameter, in terms of the parameters */
    LIST(TextRange) pragmas;  /* of OpenMP and OpenACC, whose work the kernels take over */
    const char *unspliceable; /* why its text cannot be changed, or null */
    const char *remedy;       /* for that, unless it is to write the definition out */
    bool has_jumps;           /* goto, or case labels where the IR cannot put them */
    bool has_unseen_scopes;   /* alloca, setjmp or cleanup functions */
    bool is_external, never_returns;
    bool can_move;          /* to another thread, with its parameters saved */
    StringList saved_types; /* of those, in C; null for a pointer */
} ComputeFunction;

/* A direct call of a compute function, outside any macro. */
typedef struct {
    TextRange text;
    Span span;
    const char *callee;
    bool has_value;
} CallSite;

typedef struct Program {
    SourceFile *source;
    LIST(ForcedHeader) forced_headers;
    LIST(ComputeFunction *) functions;
    LIST(CallSite) call_sites;
    StringList assumptions;  /* conditions for #if that held when the kernels were made */
    bool has_non_ascii_text; /* in a literal that kernels may use */
    StringList dependencies; /* every file that was read */
    /* Finds a function of devlib by its full name. */
    Function *(*library_function)(const struct Program *program, const char *name);
    struct Front *front;
} Program;

#endif
