#include "front/lower.h"
#include "front/macros.h"

static Function *library_function(const Program *program, const char *name) {
    CXCursor definition = find_in_library(program->front, name);
    if (clang_Cursor_isNull(definition))
        internal_error((Span){0}, "the device library has no '%s'", name);
    return lower_function(program->front, definition);
}

static void warn_of_late_mark(Front *front, CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(definition) && !is_compute_function(definition))
        warn(front->diagnostics, WARNING_LATE_MARK, span_of(declaration),
             "KILN_COMPUTE comes after the definition of '%s' and has no effect; put it on the definition",
             name_of(declaration));
}

static void read_function(Front *front, CXCursor function) {
    bool is_compute = is_compute_function(function);
    if (!clang_isCursorDefinition(function)) {
        if (is_compute)
            warn_of_late_mark(front, function);
        return;
    }
    if (is_compute)
        PUSH(front->program->functions, map_get(&front->compute_functions, lower_function(front, function)));
    find_call_sites(front, function);
}

/* A header that is included twice, with other macros, has one text for several functions. */
static void find_shared_texts(const Program *program) {
    Table owners = {0};
    FOR_EACH (compute, program->functions) {
        TextRange text = compute->outline->text;
        ComputeFunction **owner = (ComputeFunction **)table_slot(
            &owners, (uintptr_t[]){(uintptr_t)text.file, text.begin}, 2 * sizeof(uintptr_t));
        if (*owner && !compute->unspliceable)
            compute->unspliceable = (*owner)->unspliceable = "its header is included more than once";
        *owner = compute;
    }
}

Program *open_program(const FrontOptions *options, Diagnostics *diagnostics) {
    Front *front = NEW(Front, .options = options, .diagnostics = diagnostics, .index = clang_createIndex(0, 0));
    Program *program = front->program = NEW(Program, .library_function = library_function, .front = front);
    front->source = parse_source(front);
    if (front->source && front->source->clang) {
        write_out_macros(front);
        CursorList top_level = children_of(clang_getTranslationUnitCursor(front->source->clang));
        find_inclusions(front, top_level);
        FOR_EACH (cursor, top_level)
            if (cursor.kind == CXCursor_FunctionDecl &&
                !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
                read_function(front, cursor);
        find_shared_texts(program);
        check_grid_uses(front, top_level);
        find_agreements(front, top_level);
    }
    if (front->source && front->source->clang && program->source)
        return program;
    close_program(program);
    return NULL;
}

void close_program(Program *program) {
    FOR_EACH (unit, program->front->units)
        if (unit->clang)
            clang_disposeTranslationUnit(unit->clang);
    clang_disposeIndex(program->front->index);
}
