/* glibc's ctype.h macros index the current locale's tables. A kernel works the entries out, for the "C" locale. */
#include "front/lower.h"

const Expr *lower_ctype_entry(Lowering *l, CXCursor subscript) {
    CursorList sides = operands_of(subscript);
    CXCursor table = bare(sides.items[0]);
    CXCursor getter = table.kind == CXCursor_UnaryOperator ? bare(last_operand(table)) : table;
    const char *name = getter.kind == CXCursor_CallExpr ? name_of(called_function(getter)) : "";
    const char *function = equal(name, "__ctype_b_loc")         ? "kiln_op_character_classes"
                           : equal(name, "__ctype_tolower_loc") ? "kiln_lib_tolower"
                           : equal(name, "__ctype_toupper_loc") ? "kiln_lib_toupper"
                                                                : NULL;
    return function ? call_library(l, function, EXPRS(lower_value(l, sides.items[1])), span_of(subscript)) : NULL;
}
