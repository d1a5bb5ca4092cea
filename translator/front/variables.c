/* Variables and their declarations. */
#include "front/lower.h"
#include "ir/walk.h"

#include <string.h>

/* Larger tables stay in memory, since a kernel's own may take up registers in every thread. */
enum { LARGEST_CONSTANT = 1024 };

static bool never_changes(CXType type) {
    bool is_const = clang_isConstQualifiedType(type), is_volatile = clang_isVolatileQualifiedType(type);
    return !is_volatile && (is_const || (is_array(type) && never_changes(pointee_of(type))));
}

static bool is_all_constant(const Expr *value) {
    FOR_EACH (each, value->operands)
        if (!is_all_constant(each))
            return false;
    return value->kind == EXPR_CONSTANT || value->kind == EXPR_COMPOSE || value->kind == EXPR_CONVERT;
}

static const Expr *constant_contents(const Lowering *outer, CXCursor definition) {
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(definition);
    if (clang_Cursor_isNull(initialiser))
        return NULL;
    Block effects = {0};
    Lowering l = {.front = outer->front, .unit = outer->unit, .definition = definition, .out = &effects};
    const Expr *value = lower_initialiser(&l, initialiser, type_of_cursor(definition));
    return !effects.count && is_all_constant(value) ? value : NULL;
}

static Naming naming_of(const Lowering *l, CXCursor declaration) {
    bool is_in_function = clang_getCursorLexicalParent(declaration).kind == CXCursor_FunctionDecl;
    if (l->unit->kind == UNIT_SOURCE && !is_in_function)
        return NAMED_IN_FILE;
    if (clang_getCursorLinkage(declaration) == CXLinkage_External && l->unit->kind != UNIT_LIBRARY &&
        clang_getCursorTLSKind(declaration) == CXTLS_None)
        return NAMED_BY_LINKER;
    return l->unit->kind == UNIT_SOURCE && l->function && l->function->is_compute ? NAMED_IN_FUNCTION : NAMED_NOWHERE;
}

static void describe_global(const Lowering *l, Var *var, CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    declaration = clang_Cursor_isNull(definition) ? declaration : definition;
    var->type = object_type(l->front, type_of_cursor(declaration));
    var->storage = STORAGE_GLOBAL;
    var->naming = naming_of(l, declaration);
    bool is_small = var->type->size <= LARGEST_CONSTANT || l->unit->kind == UNIT_LIBRARY;
    bool is_nameable = var->naming == NAMED_IN_FILE || var->naming == NAMED_BY_LINKER;
    if (never_changes(type_of_cursor(declaration)) && !var->type->holds_pointers && (is_small || !is_nameable))
        var->value = constant_contents(l, declaration);
    if (var->value && is_small)
        var->storage = STORAGE_CONSTANT;
}

static void describe_local(const Lowering *l, Var *var, CXCursor declaration) {
    CXType type = type_of_cursor(declaration);
    var->is_sized_array = declaration.kind == CXCursor_VarDecl && has_variable_size(type);
    bool is_pointer = declaration.kind == CXCursor_ParmDecl || var->is_sized_array;
    var->type = is_pointer ? value_type(l->front, type) : object_type(l->front, type);
    if (is_pointer_value(type) && var->type == pointer_type() && !has_variable_size(pointee_of(type)) &&
        !why_not_computable(pointee_of(type)))
        var->pointee_size = clang_Type_getSizeOf(pointee_of(type)) > 0 && !is_pointer_value(pointee_of(type))
                                ? clang_Type_getSizeOf(pointee_of(type))
                                : 0;
    var->is_restrict = clang_isRestrictQualifiedType(type);
}

const Var *variable_for(Lowering *l, CXCursor declaration) {
    Var **slot = (Var **)cursor_slot(&l->front->variables, declaration);
    if (*slot)
        return *slot;
    Var *var = *slot = new_var(name_of(declaration), NULL, span_of(declaration));
    if (declaration.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(declaration))
        describe_global(l, var, declaration);
    else
        describe_local(l, var, declaration);
    return var;
}

static bool has_cleanup(CXCursor declaration) {
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    return strstr(take_string(clang_getCursorPrettyPrinted(declaration, NULL)), "cleanup(") != NULL;
}

static void lower_sized_array(Lowering *l, const Var *var, CXType type, const Expr *bytes) {
    while (is_array(type))
        type = pointee_of(type);
    const Type *item = object_type(l->front, type);
    bool may_be_in_kernel = l->on_continue || !l->function->is_compute;
    if (may_be_in_kernel && bytes && bytes->kind == EXPR_CONSTANT && bytes->integer > 0 && item->size > 0) {
        const Expr *storage = new_local(l, var->name, array_type(item, bytes->integer / item->size), var->span);
        emit(l, assign(variable(var), address_of(storage)));
        return;
    }
    emit(l, NEW(Stmt, .kind = STMT_OPAQUE, .span = var->span, .target = variable(var), .effect = EFFECT_NONE,
                .reason = format("the local array '%s' has a variable length, which kernels do not support yet; "
                                 "give it a constant one",
                                 var->name)));
}

static void lower_local(Lowering *l, CXCursor declaration) {
    const Var *var = variable_for(l, declaration);
    const Expr *bytes = lower_array_bounds(l, declaration);
    emit(l, declare(var));
    if (var->is_sized_array)
        lower_sized_array(l, var, type_of_cursor(declaration), bytes);
    if (has_cleanup(declaration)) {
        unsupported(l, declaration, "'%s' has a cleanup function, which kernels do not support", var->name);
        l->has_unseen_scopes = true;
    }
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    if (clang_Cursor_isNull(initialiser) || var->is_sized_array)
        return;
    int before = l->out->count;
    const Expr *value = lower_initialiser(l, initialiser, type_of_cursor(declaration));
    outline_value(l, initialiser, value, before);
    emit(l, assign(variable(var), value));
}

void lower_declaration(Lowering *l, CXCursor declaration) {
    if (declaration.kind == CXCursor_TypedefDecl)
        lower_array_bounds(l, declaration);
    if (declaration.kind != CXCursor_VarDecl)
        return;
    if (l->in_region)
        PUSH(l->per_thread, name_of(declaration));
    if (!clang_Cursor_hasVarDeclGlobalStorage(declaration))
        lower_local(l, declaration);
    else if (variable_for(l, declaration)->naming == NAMED_IN_FUNCTION &&
             variable_for(l, declaration)->storage == STORAGE_GLOBAL)
        emit(l, declare(variable_for(l, declaration))); /* shows from where on it can be named */
}
