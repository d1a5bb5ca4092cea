/* The parsed files: the source, the files of helpers and devlib's. */
#ifndef KILN_FRONT_UNIT_H
#define KILN_FRONT_UNIT_H

#include "front/cursor.h"
#include "front/front.h"

typedef enum { UNIT_SOURCE, UNIT_HELPERS, UNIT_LIBRARY } UnitKind;

typedef struct {
    UnitKind kind;
    CXTranslationUnit clang; /* null if the file has errors */
    Table definitions;       /* of external functions: CXCursor by name */
    Table *changed;          /* the variables that it does more than read; found on demand */
} Unit;

typedef LIST(struct CXUnsavedFile) UnsavedList;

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
Unit *unit_of(const Front *front, CXCursor cursor);

/* Each gives a null cursor if there is no such function. */
CXCursor find_in_helper_files(Front *front, const char *name);
CXCursor definition_anywhere(Front *front, CXCursor callee); /* in its own file, or in those */
CXCursor find_in_library(Front *front, const char *name);

/* limits.c: reports the code that is past them. */
bool is_within_limits(Front *front);

/* Null for a file that stays outside the generated C: a system header, or one of Kiln's. */
SourceFile *source_file(Front *front, CXFile file);
/* Whether the preprocessor comes to this text only once. */
bool is_read_once(const Front *front, CXSourceLocation location);
void find_inclusions(Front *front, CursorList top_level);
/* Records the rewritable calls in a function, and reports launches that cannot be made. */
void find_call_sites(Front *front, CXCursor function);

#endif
