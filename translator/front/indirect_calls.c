/* Function pointers. No device has them, so a call compares the pointer with each function that it may lead to. */
#include "front/calls.h"
#include "ir/device.h"

typedef struct {
    CXCursor function;
    bool is_addressed; /* else it is only external, and another file may take its address */
} Candidate;

typedef struct Candidates {
    LIST(Candidate *) list;
    Table by_name;
} Candidates;

static void add_candidate(Candidates *all, CXCursor function, bool is_addressed) {
    Candidate **slot = (Candidate **)string_slot(&all->by_name, name_of(function));
    if (!*slot)
        PUSH(all->list, *slot = NEW(Candidate, function, false));
    (*slot)->is_addressed |= is_addressed;
}

static void add_addressed(Candidates *all, CXCursor declaration, bool only_external) {
    CursorList inside = descendants_of(declaration);
    const void *called = NULL;
    FOR_EACH (each, inside) {
        if (each.kind == CXCursor_CallExpr && !clang_Cursor_isNull(called_function(each)))
            called = bare(operands_of(each).items[0]).data[1];
        CXCursor named = each.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(each) : clang_getNullCursor();
        if (named.kind == CXCursor_FunctionDecl && each.data[1] != called &&
            (!only_external || clang_getCursorLinkage(named) == CXLinkage_External))
            add_candidate(all, named, true);
    }
}

static bool is_linked(CXCursor cursor) {
    return cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor) &&
           clang_getCursorLinkage(cursor) == CXLinkage_External && !clang_Cursor_isFunctionInlined(cursor) &&
           !equal(name_of(cursor), "main");
}

static void add_candidates_of(Candidates *all, const Unit *unit) {
    CursorList top_level = unit->clang ? children_of(clang_getTranslationUnitCursor(unit->clang)) : (CursorList){0};
    FOR_EACH (cursor, top_level) {
        if (!clang_isDeclaration(cursor.kind) || clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            continue;
        if (is_linked(cursor))
            add_candidate(all, cursor, false);
        add_addressed(all, cursor, unit->kind != UNIT_SOURCE);
    }
}

static const Candidates *all_candidates(Front *front) {
    if (front->candidates)
        return front->candidates;
    front->candidates = NEW(Candidates, .by_name = {0});
    add_candidates_of(front->candidates, front->source);
    find_in_helper_files(front, ""); /* parses them all */
    FOR_EACH (unit, front->units)
        if (unit->kind == UNIT_HELPERS)
            add_candidates_of(front->candidates, unit);
    return front->candidates;
}

const Expr *function_address(Lowering *l, CXCursor cursor) {
    CXCursor function = clang_getCursorReferenced(cursor);
    const Var *object = function_object(l, function);
    return object
               ? address_of(variable(object))
               : unsupported(l, cursor, "the address of '%s' cannot be named outside its file; do not make it static",
                             name_of(function));
}

typedef struct {
    Lowering *l;
    CXCursor cursor;
    CXType signature;
    const Expr *pointer, *result;
    ExprList arguments;
    bool value_is_used;
    int arms_with_a_body;
} IndirectCall;

static const char *spelling_of(CXType type) { return take_string(clang_getTypeSpelling(type)); }

/* People cast among pointer types, as for qsort, so a function whose address is taken need only pass the same bits. */
static bool may_be_called(const IndirectCall *c, const Candidate *candidate) {
    CXType type = type_of_cursor(candidate->function);
    if (!candidate->is_addressed)
        return equal(spelling_of(type), spelling_of(c->signature));
    CXType result = clang_getResultType(type);
    if ((result.kind == CXType_Void) != !c->result || (c->result && value_type(c->l->front, result) != c->result->type))
        return false;
    int count = clang_getNumArgTypes(type);
    if (type.kind == CXType_FunctionNoProto)
        return true;
    if (is_variadic(type) != is_variadic(c->signature) || count > c->arguments.count ||
        (!is_variadic(type) && count < c->arguments.count))
        return false;
    for (int i = 0; i < count; i++)
        if (value_type(c->l->front, clang_getArgType(type, (unsigned)i)) != c->arguments.items[i]->type)
            return false;
    return true;
}

/* A function that only calls another. A body that has a stand-in on some device must not be written out in its caller,
 * and a compute function shares its caller's data only when it is called by name. */
static Function *forwarder_to(const Lowering *outer, Function *callee) {
    Function *forwarder = NEW(Function, .name = callee->name, .span = callee->span, .reaches_out = callee->reaches_out,
                              .asks_thread = callee->asks_thread);
    Lowering l = {.front = outer->front, .unit = outer->unit, .out = &forwarder->body};
    ExprList arguments = {0};
    FOR_EACH (parameter, callee->parameters) {
        PUSH(forwarder->parameters, new_var(parameter->name, parameter->type, parameter->span));
        PUSH(arguments, variable(LAST(forwarder->parameters)));
    }
    const Expr *value = call_function(&l, callee, arguments, callee->span);
    if (callee->result) {
        forwarder->result = new_temporary("result", value->type, callee->span);
        emit(&l, assign(variable(forwarder->result), value));
    }
    return forwarder;
}

static const Stmt *stray(const IndirectCall *c, const Expr *argument, const char *text) {
    Stmt *stmt = duplicate(message_stmt(KILN_RT_STRAYS, text, span_of(c->cursor)), sizeof(Stmt));
    stmt->arguments = EXPRS(argument);
    return stmt;
}

static bool emit_printing(const IndirectCall *c, CXCursor function) {
    const Expr *value = is_standard_function(c->l, function) && is_printing(standard_name(function))
                            ? lower_printing(c->l, c->cursor, standard_name(function), c->arguments, c->value_is_used)
                            : NULL;
    if (value && c->result)
        emit(c->l, assign(c->result, convert_value(c->l, value, c->result->type)));
    return value != NULL;
}

static bool emit_call(const IndirectCall *c, CXCursor function, const Expr *condition) {
    Lowering owner = {.front = c->l->front, .unit = unit_of(c->l->front, function)};
    CXCursor definition = definition_for(&owner, function);
    ExprList arguments = c->arguments;
    if (clang_Cursor_isNull(definition) || !fit_arguments(c->l, definition, &arguments, span_of(c->cursor)))
        return emit_printing(c, function);
    Function *callee = as_called_at(lower_function(c->l->front, definition), span_of(c->cursor));
    if (callee->is_compute || (callee->is_closed && (callee->is_library || callee->glsl)))
        callee = forwarder_to(c->l, callee);
    FOR_EACH (argument, arguments)
        arguments.items[argument_at] = convert_value(c->l, argument, callee->parameters.items[argument_at]->type);
    bool gives_result = c->result && callee->result && callee->result->type == c->result->type;
    if (c->result && !gives_result)
        return false;
    emit(c->l, NEW(Stmt, .kind = STMT_CALL, .span = span_of(c->cursor), .target = c->result, .callee = callee,
                   .arguments = arguments, .is_optional = true, .value = condition));
    return true;
}

static Block with_arm(IndirectCall *c, CXCursor function, Block otherwise) {
    Lowering owner = {.front = c->l->front, .unit = unit_of(c->l->front, function)};
    const Var *object = function_object(&owner, function);
    const Expr *condition = object ? binary(OP_EQUAL, c->pointer, address_of(variable(object))) : zero_of(bool_type());
    if (is_constant(condition, false))
        return otherwise;
    Block arm = {0}, *out = c->l->out;
    c->l->out = &arm;
    if (emit_call(c, function, condition))
        c->arms_with_a_body++;
    else
        emit(c->l, stray(c, condition,
                         format("this call leads to '%s', which no device can run; call it outside the kernel",
                                name_of(function))));
    c->l->out = out;
    return block_of(if_else(at(span_of(c->cursor), condition), arm, otherwise));
}

const Expr *lower_indirect_call(Lowering *l, CXCursor cursor, bool value_is_used) {
    CXCursor callee = operands_of(cursor).items[0];
    CXType type = type_of_cursor(callee);
    IndirectCall c = {l, cursor, type.kind == CXType_Pointer ? pointee_of(type) : type, .value_is_used = value_is_used};
    c.pointer = settled(l, lower_value(l, callee));
    c.arguments = settled_arguments(l, cursor);
    const Expr *result = new_local(l, "result", value_type(l->front, type_of_cursor(cursor)), span_of(cursor));
    c.result = type_of_cursor(cursor).kind == CXType_Void ? NULL : result;
    Block chain = block_of(
        stray(&c, c.pointer,
              "this call goes through a pointer that is null or leads to a function that the kernel does not hold; "
              "define the function and take its address in the translated file"));
    const Candidates *candidates = all_candidates(l->front);
    FOR_EACH_REVERSED (candidate, candidates->list)
        if (may_be_called(&c, candidate))
            chain = with_arm(&c, candidate->function, chain);
    if (c.arms_with_a_body) {
        append_block(l->out, chain);
        return c.result ? result : zero_of(int32_type());
    }
    PUSH(c.arguments, c.pointer);
    emit(l, NEW(Stmt, .kind = STMT_OPAQUE, .span = span_of(cursor), .target = result, .arguments = c.arguments,
                .effect = EFFECT_ANYTHING,
                .reason = "it calls through a pointer, and no function of that type has a visible body; define one in "
                          "this file, or pass its file with --with"));
    return result;
}
