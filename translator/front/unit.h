/* The parsed files: the source, the files of helpers and devlib's. */
#ifndef KILN_FRONT_UNIT_H
#define KILN_FRONT_UNIT_H

#include "front/cursor.h"
#include "front/front.h"

typedef enum { UNIT_SOURCE, UNIT_HELPERS, UNIT_LIBRARY } UnitKind;

typedef LIST(struct CXUnsavedFile) UnsavedList;

typedef struct {
    UnitKind kind;
    CXTranslationUnit clang;   /* null if the file has errors */
    Table definitions;         /* of external functions: CXCursor by name */
    Table *changed;            /* the variables that it does more than read; found on demand */
    Table *weak;               /* the names of its weak symbols; found on demand */
    UnsavedList renamed_files; /* see dialect.h */
} Unit;

typedef struct Front {
    const FrontOptions *options;
    Diagnostics *diagnostics;
    Program *program;
    CXIndex index;
    Unit *source;
    LIST(Unit *) units;
    UnsavedList replaced_files; /* the user's, with macros written out */
    Table units_by_path, helper_texts, library_index, call_sites, marked_definitions;
    Table files;                                      /* SourceFile by CXFile */
    Table functions, variables, records, array_sizes; /* by declaration */
    Table compute_functions;                          /* ComputeFunction by Function */
    struct Candidates *candidates;                    /* for calls through pointers; found on demand */
} Front;

/* Reports the source's errors, and is null after one. */
Unit *parse_source(Front *front);
/* With the replaced files. Reports nothing. */
Unit *parse_source_again(Front *front);
/* Not a warning, nor a complaint about a flag or an attribute that is right for gcc. */
bool is_real_error(CXDiagnostic diagnostic);
Unit *unit_of(const Front *front, CXCursor cursor);

/* Each gives a null cursor if there is no such function. */
CXCursor find_in_helper_files(Front *front, const char *name);
CXCursor definition_anywhere(Front *front, CXCursor callee); /* in its own file, or in those */
CXCursor find_in_library(Front *front, const char *name);

/* limits.c: reports the code that is past them. */
bool is_within_limits(Front *front);

/* weak.c: whether the linker may replace this definition of a function or variable by another. */
bool is_weak(const Front *front, CXCursor definition);
/* agreement.c: finds what the user's compiler must see as libclang did, and what libclang cannot see. */
void find_agreements(Front *front, CursorList top_level);

/* Null for a file that stays outside the generated C: a system header, or one of Kiln's. */
SourceFile *source_file(Front *front, CXFile file);
int times_read(const Front *front, CXFile file);
typedef struct {
    unsigned begin, end;
} Skipped;
typedef LIST(Skipped) SkippedList;
/* What #if leaves out, in all readings of the file. */
SkippedList skipped_in(const Front *front, CXFile file);
/* How often the text between the two offsets is left out. */
int times_skipped(SkippedList skipped, size_t from, size_t to);
/* Whether the preprocessor comes to this text only once. */
bool is_read_once(const Front *front, CXSourceLocation location);
void find_inclusions(Front *front, CursorList top_level);
/* Records the rewritable calls in a function, and reports launches that cannot be made. */
void find_call_sites(Front *front, CXCursor function);

#endif
