/* Finds the static variables that are only ever read. People seldom declare a table of pointers const. */
#include "front/lower.h"

/* The variable that a value is loaded from, through members and subscripts alone; else a null cursor. */
static CXCursor name_read_by(CXCursor load) {
    CXCursor place = unwrapped_expression(last_operand(load));
    if (is_array(type_of_cursor(place)))
        return clang_getNullCursor();
    while (place.kind == CXCursor_MemberRefExpr || place.kind == CXCursor_ArraySubscriptExpr) {
        CursorList operands = operands_of(place);
        CXCursor whole = operands.count ? bare(operands.items[0]) : clang_getNullCursor();
        if (place.kind == CXCursor_MemberRefExpr ? is_pointer_value(type_of_cursor(whole))
                                                 : !is_array(type_of_cursor(whole)))
            return clang_getNullCursor();
        place = whole;
    }
    return place;
}

static void note_uses(Table *changed, CXCursor declaration) {
    CursorList all = descendants_of(declaration);
    Table reads = {0};
    FOR_EACH (each, all) {
        if (is_implicit_cast(each))
            map_set(&reads, name_read_by(each).data[1], &reads);
        else if (each.kind == CXCursor_UnaryExpr && !clang_Cursor_isNull(last_operand(each)))
            map_set(&reads, bare(last_operand(each)).data[1], &reads);
        else if (each.kind == CXCursor_DeclRefExpr && !map_get(&reads, each.data[1]))
            *cursor_slot(changed, clang_getCursorReferenced(each)) = changed;
    }
}

bool is_only_read(Unit *unit, CXCursor variable) {
    if (clang_getCursorLinkage(variable) == CXLinkage_External || clang_Cursor_hasAttrs(variable) ||
        clang_isVolatileQualifiedType(type_of_cursor(variable)))
        return false;
    if (!unit->changed) {
        unit->changed = NEW(Table, 0);
        CursorList top_level = children_of(clang_getTranslationUnitCursor(unit->clang));
        FOR_EACH (cursor, top_level)
            if (clang_isDeclaration(cursor.kind) && !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
                note_uses(unit->changed, cursor);
    }
    return !*cursor_slot(unit->changed, variable);
}
