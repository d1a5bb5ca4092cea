/* Lowers a whole function, once, and learns what it may touch. */
#include "front/lower.h"
#include "front/parameters.h"
#include "front/source_text.h"
#include "ir/verify.h"
#include "ir/walk.h"

#include <string.h>

bool may_be_in_kernel(const Lowering *l) {
    return l->on_continue || !l->function->is_compute || l->function->is_kernel;
}

void emit(Lowering *l, const Stmt *stmt) { PUSH(*l->out, stmt); }

const Expr *new_local(Lowering *l, const char *name, const Type *type, Span span) {
    const Var *var = new_temporary(name, type, span);
    emit(l, declare(var));
    return variable(var);
}

const Expr *snapshot(Lowering *l, const Expr *value, const char *name) {
    if (value->kind == EXPR_CONSTANT)
        return value;
    const Expr *copy = new_local(l, name, value->type, value->span);
    emit(l, assign(copy, value));
    return copy;
}

static bool is_cheap(const Expr *value) {
    bool is_indexed = value->kind == EXPR_ELEMENT || value->kind == EXPR_OFFSET;
    if (value->kind == EXPR_DEREF || value->kind == EXPR_CALL || value->kind == EXPR_UNARY ||
        value->kind == EXPR_BINARY || value->kind == EXPR_SELECT ||
        (is_indexed && operand(value, 1)->kind != EXPR_CONSTANT))
        return false;
    FOR_EACH (each, value->operands)
        if (!is_cheap(each))
            return false;
    return true;
}

const Expr *settled(Lowering *l, const Expr *value) { return is_cheap(value) ? value : snapshot(l, value, "value"); }

const Expr *in_parts(Lowering *l, const Expr *value) { return value->kind == EXPR_COMPOSE ? value : settled(l, value); }

const Expr *unsupported(Lowering *l, CXCursor cursor, const char *reason, ...) {
    va_list arguments;
    va_start(arguments, reason);
    Stmt *stmt = NEW(Stmt, .kind = STMT_OPAQUE, .span = span_of(cursor), .effect = EFFECT_ANYTHING,
                     .reason = format_list(reason, arguments));
    va_end(arguments);
    /* It may do anything to the variables that it names, as if it had their addresses. */
    CursorList inside = descendants_of(cursor);
    PUSH(inside, cursor);
    FOR_EACH (each, inside) {
        const Var *var = each.kind == CXCursor_DeclRefExpr
                             ? *cursor_slot(&l->front->variables, clang_getCursorReferenced(each))
                             : NULL;
        if (var && var->storage == STORAGE_LOCAL)
            PUSH(stmt->arguments, var->is_sized_array ? variable(var) : address_of(variable(var)));
        l->has_jumps |= clang_isStatement(each.kind) && each.kind != CXCursor_GCCAsmStmt;
    }
    stmt->target = new_local(l, "unknown", value_type(l->front, type_of_cursor(cursor)), stmt->span);
    emit(l, stmt);
    return stmt->target;
}

static bool expr_reaches_out(const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE)
        return expr->var->storage == STORAGE_GLOBAL;
    if (expr->kind == EXPR_CONVERT)
        return expr->type == pointer_type();
    return expr->kind == EXPR_DEREF && expr->type->holds_pointers;
}

static bool stmt_reaches_out(const Function *function, const Stmt *stmt) {
    /* A callee with no body is still being lowered, so the call is recursive, and needs the stack. */
    if (stmt->kind == STMT_CALL)
        return stmt->callee->reaches_out || !stmt->callee->body.count || stmt->callee == function;
    return stmt->kind == STMT_DEVICE || (stmt->kind == STMT_OPAQUE && !stmt->jump);
}

/* devlib's div, ldiv and their kin. */
static bool divides_for_the_user(const Function *function) { return ends_with(function->name, "div"); }

static bool moves_long_values(const Function *function) {
    FOR_EACH (parameter, function->parameters)
        if (leaf_count(parameter->type) > LONG_MOVE)
            return true;
    return function->result && leaf_count(function->result->type) > LONG_MOVE;
}

static void learn_effects(const Front *front, Function *function) {
    ExprList expressions = all_expressions(function->body);
    FOR_EACH (expr, expressions)
        function->reaches_out |= expr_reaches_out(expr);
    Block statements = all_statements(function->body);
    FOR_EACH (stmt, statements) {
        function->reaches_out |= stmt_reaches_out(function, stmt);
        function->asks_thread |= stmt->callee && stmt->callee->asks_thread;
    }
    bool by_value = function->result && !function->result->type->holds_pointers;
    FOR_EACH (parameter, function->parameters)
        by_value &= !parameter->type->holds_pointers;
    by_value &= !moves_long_values(function) || function->glsl;
    /* Checks need the iteration's number, which only a kernel's own body has. */
    by_value &= !front->options->check || (function->is_library && !divides_for_the_user(function)) || function->glsl;
    /* A GLSL body is the user's word that the C body is only arithmetic, whatever it calls. */
    function->is_closed = by_value && (!function->reaches_out || (function->glsl && function->is_library));
}

static void mark_addressed_locals(const Function *function) {
    VarList addressed = addressed_variables(function->body);
    FOR_EACH (var, addressed)
        if (var->storage == STORAGE_LOCAL)
            ((Var *)var)->is_addressed = true;
}

static void read_glsl_body(Lowering *l) {
    CXCursor mark = annotation_of(l->definition, "glsl:");
    if (clang_Cursor_isNull(mark))
        return;
    l->function->glsl = name_of(mark) + strlen("glsl:");
    l->function->glsl_span = span_of(mark);
}

static void check_glsl_body(const Lowering *l) {
    if (l->function->glsl && !l->function->is_closed)
        report(l->front->diagnostics, SEVERITY_ERROR, l->function->glsl_span,
               "'%s' has a GLSL body, so it must take and return plain values, and its C body must use no pointer from "
               "outside, no variable of the file and no unknown function",
               l->function->name);
}

/* `p[static 1]` is how people say that a pointer is not null. */
static bool is_merely_not_null(CXCursor parameter) {
    return strstr(take_string(clang_getTypeSpelling(clang_getCursorType(parameter))), "static 1]");
}

static Block lower_parameters(Lowering *l) {
    Block extents = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(l->definition); i++) {
        CXCursor cursor = clang_Cursor_getArgument(l->definition, (unsigned)i);
        const Var *parameter = variable_for(l, cursor);
        PUSH(l->function->parameters, parameter);
        const Expr *bytes = lower_array_bounds(l, cursor);
        if (bytes && !is_merely_not_null(cursor))
            PUSH(extents, NEW(Stmt, .kind = STMT_EXTENT, .span = parameter->span,
                              .arguments = EXPRS(variable(parameter), bytes)));
    }
    if (is_variadic(type_of_cursor(l->definition)) && !l->function->is_compute)
        PUSH(l->function->parameters, new_temporary("arguments", pointer_type(), l->function->span));
    append_block(l->out, extents);
    return extents;
}

/* libclang has no cursor for the attribute, but prints it. */
static bool never_returns(CXCursor definition) {
    const char *heading = format(" %s ", printed_heading(definition));
    const char *type = take_string(clang_getTypeSpelling(clang_getCursorType(definition)));
    return strstr(heading, " _Noreturn ") || strstr(heading, "[[noreturn]]") || ends_with(type, "((noreturn))");
}

static ComputeFunction *start_compute_function(Lowering *l, CXCursor body) {
    CXType result = clang_getCursorResultType(l->definition);
    ComputeFunction *compute =
        NEW(ComputeFunction, .function = l->function,
            .is_external = clang_getCursorLinkage(l->definition) == CXLinkage_External &&
                           !clang_Cursor_isFunctionInlined(l->definition) && !is_weak(l->front, l->definition));
    compute->never_returns = never_returns(l->definition);
    find_saved_types(compute, l->definition);
    if (l->function->result)
        compute->result_type = take_string(clang_getTypeSpelling(result));
    map_set(&l->front->compute_functions, l->function, compute);
    l->outline = NEW(Outline, .kind = OUTLINE_STATEMENT);

    TextRange text = text_of(l->front, body);
    if (!text.file || text.file->bytes[text.begin] != '{' || text.file->bytes[text.end - 1] != '}')
        compute->unspliceable = "its braces come from a macro";
    else
        l->pragmas = find_pragmas(l->front, body, text);
    FOR_EACH (pragma, l->pragmas)
        PUSH(compute->pragmas, pragma.text);
    return compute;
}

static void lower_body(Lowering *l) {
    CursorList children = children_of(l->definition);
    CXCursor body = l->definition;
    FOR_EACH (child, children)
        if (child.kind == CXCursor_CompoundStmt)
            body = child;
    Block statements = {0};
    l->out = &statements;
    l->on_return = NEW(Label, .reason = "'return' ends it early");
    Block extents = lower_parameters(l);
    ComputeFunction *compute =
        l->function->is_compute && l->unit->kind == UNIT_SOURCE ? start_compute_function(l, body) : NULL;
    lower_statement(l, body);
    l->function->body = block_of(labelled_block(l->on_return, statements));
    l->out = NULL;
    if (!compute)
        return;
    compute->extents = extents;
    compute->has_jumps = l->has_jumps || l->has_unseen_scopes;
    compute->has_unseen_scopes = l->has_unseen_scopes;
    compute->outline = l->outline->children.items[0];
    if (!compute->unspliceable)
        find_spliceable(compute->outline);
}

Function *lower_function(Front *front, CXCursor definition) {
    Function **slot = (Function **)cursor_slot(&front->functions, definition);
    if (*slot)
        return *slot;
    Lowering l = {.front = front, .unit = unit_of(front, definition), .definition = definition};
    Function *function = *slot = l.function =
        NEW(Function, .name = name_of(definition), .span = span_of(definition),
            .is_compute = is_compute_function(definition), .is_kernel = is_grid_kernel(definition),
            .is_library = l.unit->kind == UNIT_LIBRARY);
    CXType result = clang_getCanonicalType(clang_getCursorResultType(definition));
    if (result.kind != CXType_Void)
        function->result = new_temporary("result", value_type(front, result), function->span);
    if (function->is_library && starts_with(function->name, "kiln_dev_"))
        function->builtin = format("__builtin_%s", function->name + strlen("kiln_dev_"));
    read_glsl_body(&l);
    lower_body(&l);
    verify(function->body, "lowering");
    mark_addressed_locals(function);
    learn_effects(front, function);
    check_glsl_body(&l);
    return function;
}
