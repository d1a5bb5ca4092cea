/* Makes libclang read the user's files as the user's compiler does.
 *
 * System headers must go on seeing libclang for what it is, or they would use what only gcc has. So __GNUC__ and its
 * kin are not redefined. In the user's own files they get other names of the same length, which have the compiler's
 * values. */
#ifndef KILN_FRONT_DIALECT_H
#define KILN_FRONT_DIALECT_H

#include "front/unit.h"

/* Those that define the other names, and that stand in for gcc's own types and headers. */
void add_dialect_flags(const FrontOptions *options, StringList *flags);
/* Whether the file is the one that those flags force in. */
bool is_dialect_header(CXFile file);

/* Replaces the unit's syntax tree, unless its files use no such macro or libclang cannot read what they then choose. */
void parse_as_compiler(Front *front, Unit *unit, const char *path, StringList flags, unsigned options);
/* For parsing the unit again with some of its files replaced. */
UnsavedList with_renamed_files(const Unit *unit, UnsavedList replaced);
void restore_macro_names(char *text);

/* Whether it is a predefined macro on which compilers, or their flags, differ. */
bool depends_on_compiler(const char *name);
/* What the unit's own files call it. */
const char *macro_name_in(const Unit *unit, const char *name);

#endif
