/* Variables and their declarations. */
#include "front/lower.h"
#include "front/source_text.h"
#include "ir/device.h"
#include "ir/walk.h"

#include <stdlib.h>
#include <string.h>

enum { GENEROUS_ALIGNMENT = 64 }; /* for one that is not written as a number */
enum { STACK_ALIGNMENT = 16 };    /* of what DEVICE_ALLOCATE gives */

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

/* Notes what a global starts as, and which others it points to. */
static void read_initialiser(const Lowering *outer, Var *var, CXCursor definition) {
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(definition);
    if (clang_Cursor_isNull(initialiser) || is_weak(outer->front, definition))
        return;
    Block code = {0};
    Lowering l = {.front = outer->front, .unit = outer->unit, .definition = definition, .out = &code};
    const Expr *value = lower_initialiser(&l, initialiser, type_of_cursor(definition));
    var->initial = code.count ? NULL : value;
    var->has_known_targets = !find_stmt(code, STMT_OPAQUE);
    PUSH(code, assign(variable(var), value));
    VarList addressed = addressed_variables(code);
    FOR_EACH (target, addressed) {
        if (target->storage != STORAGE_LOCAL)
            PUSH(var->targets, target);
        /* A compound literal has no declaration under which its own targets could be found. */
        Block contents =
            target->is_temporary && target->initial ? block_of(assign(variable(target), target->initial)) : (Block){0};
        VarList further = addressed_variables(contents);
        FOR_EACH (each, further)
            ADD_ONCE(addressed, each);
    }
}

/* The declaration statement that a function's static variable stands in, if text can be put after it. */
static const TextRange *declaration_text(const Lowering *l, CXCursor declaration) {
    if (l->unit->kind != UNIT_SOURCE || clang_getCursorTLSKind(declaration) != CXTLS_None)
        return NULL;
    CursorList all = descendants_of(clang_getCursorLexicalParent(declaration));
    FOR_EACH (statement, all) {
        CursorList declared = statement.kind == CXCursor_DeclStmt ? children_of(statement) : (CursorList){0};
        FOR_EACH (each, declared) {
            TextRange text = clang_equalLocations(clang_getCursorLocation(each), clang_getCursorLocation(declaration))
                                 ? text_of(l->front, statement)
                                 : (TextRange){0};
            if (text.file && is_read_once(l->front, clang_getCursorLocation(each)) &&
                text.file->bytes[text.end - 1] == ';')
                return duplicate(&text, sizeof text);
        }
    }
    return NULL;
}

static Naming naming_of(const Lowering *l, CXCursor declaration) {
    bool is_in_function = clang_getCursorLexicalParent(declaration).kind == CXCursor_FunctionDecl;
    if (l->unit->kind == UNIT_SOURCE && !is_in_function)
        return NAMED_IN_FILE;
    if (clang_getCursorLinkage(declaration) == CXLinkage_External && l->unit->kind != UNIT_LIBRARY &&
        clang_getCursorTLSKind(declaration) == CXTLS_None)
        return NAMED_BY_LINKER;
    return l->unit->kind == UNIT_SOURCE && l->function && l->function->is_compute && !l->function->is_kernel &&
                   !l->on_continue
               ? NAMED_IN_FUNCTION
               : NAMED_NOWHERE;
}

/* Such a table is seldom declared const, but the addresses of labels mean nothing outside their function. */
static bool holds_labels(CXCursor definition) {
    CursorList all = descendants_of(definition);
    FOR_EACH (each, all)
        if (each.kind == CXCursor_AddrLabelExpr)
            return true;
    return false;
}

static bool has_flexible_member(CXType type) {
    CursorList fields = type.kind == CXType_Record ? fields_of(type) : (CursorList){0};
    return fields.count && type_of_cursor(LAST(fields)).kind == CXType_IncompleteArray;
}

static void describe_global(const Lowering *l, Var *var, CXCursor declaration) {
    CXCursor definition = clang_getCursorDefinition(declaration);
    declaration = clang_Cursor_isNull(definition) ? declaration : definition;
    var->type = object_type(l->front, type_of_cursor(declaration));
    var->storage = STORAGE_GLOBAL;
    var->is_open_ended = has_flexible_member(type_of_cursor(declaration));
    var->filled_size = var->is_open_ended ? filled_size(l, declaration) : 0;
    var->naming = naming_of(l, declaration);
    /* Generated C cannot reach another file's static variable, but a copy will do for one that never changes. */
    bool is_foreign = l->unit->kind == UNIT_HELPERS && var->naming == NAMED_NOWHERE;
    var->never_changes = never_changes(type_of_cursor(declaration)) ||
                         ((var->type->holds_pointers || is_foreign) && is_only_read(l->unit, declaration));
    bool is_small = var->type->size <= LARGEST_CONSTANT || l->unit->kind == UNIT_LIBRARY;
    bool is_nameable = var->naming == NAMED_IN_FILE || var->naming == NAMED_BY_LINKER;
    bool is_table =
        var->type->holds_pointers ? holds_labels(declaration) : var->never_changes && (is_small || !is_nameable);
    if (is_table || var->type->holds_pointers)
        read_initialiser(l, var, declaration);
    if (is_table && var->initial && is_all_constant(var->initial))
        var->value = var->initial;
    if (var->value && (is_small || var->type->holds_pointers))
        var->storage = STORAGE_CONSTANT;
    else if (!var->value && !is_nameable && (var->declaration = declaration_text(l, declaration)) &&
             var->naming == NAMED_NOWHERE)
        var->naming = NAMED_BY_SECTION;
}

/* libclang has no function for a declaration's own alignment, but prints it. */
static int declared_alignment(CXCursor declaration) {
    long align = clang_Type_getAlignOf(clang_getCursorType(declaration));
    const char *text = printed_attributes(declaration);
    const char *written = strstr(text, "lignas(") ? strstr(text, "lignas(") : strstr(text, "aligned(");
    char *end = NULL;
    long asked = written ? strtol(strchr(written, '(') + 1, &end, 10) : 0;
    asked = written && *end != ')' ? GENEROUS_ALIGNMENT : asked;
    return (int)(asked > align ? asked : align);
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
    var->points_to_pointers = var->pointee_size ? object_type(l->front, pointee_of(type))->holds_pointers
                                                : is_pointer_value(type) && pointee_of(type).kind == CXType_Pointer;
    if (!var->is_sized_array && is_shared(declaration))
        var->storage = STORAGE_SHARED;
    var->align = is_pointer ? 0 : declared_alignment(declaration);
    var->is_restrict = clang_isRestrictQualifiedType(type);
}

const Var *variable_for(Lowering *l, CXCursor declaration) {
    Var **slot = (Var **)cursor_slot(&l->front->variables, declaration);
    if (*slot)
        return *slot;
    Var *var = *slot = new_var(name_of(declaration), NULL, span_of(declaration));
    if (declaration.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(declaration) &&
        !is_shared(declaration))
        describe_global(l, var, declaration);
    else
        describe_local(l, var, declaration);
    return var;
}

const Var *function_object(Lowering *l, CXCursor function) {
    bool is_external = clang_getCursorLinkage(function) == CXLinkage_External;
    bool is_in_file = l->unit->kind == UNIT_SOURCE &&
                      clang_getCursorLexicalParent(clang_getCanonicalCursor(function)).kind != CXCursor_FunctionDecl;
    if (!is_in_file && !is_external)
        return NULL;
    const char *name = name_of(function);
    Var **slot = (Var **)string_slot(&l->front->variables, format("function %s", name));
    if (!*slot)
        *slot = NEW(Var, .name = name, .type = blob_type("function", 0, 1), .span = span_of(function),
                    .storage = STORAGE_GLOBAL, .naming = is_in_file ? NAMED_IN_FILE : NAMED_BY_LINKER,
                    .is_function = true, .never_changes = true);
    return *slot;
}

static const Type *innermost_element(const Lowering *l, CXType type) {
    while (is_array(type))
        type = pointee_of(type);
    return object_type(l->front, type);
}

static void allocate_aligned(Lowering *l, const Var *var, const Expr *bytes, int align) {
    const Expr *room = new_local(l, "room", pointer_type(), var->span),
               *low_bits = integer_constant(int64_type(), align - 1);
    emit(l, device_stmt(DEVICE_ALLOCATE, 0, room, EXPRS(binary(OP_ADD, bytes, low_bits)), var->span));
    const Expr *gap = binary(OP_BIT_AND, unary(OP_NEGATE, convert(room, int64_type())), low_bits);
    emit(l, assign(variable(var), offset(room, gap, 1)));
}

static void lower_sized_array(Lowering *l, const Var *var, CXCursor declaration, const Expr *bytes) {
    const Type *item = innermost_element(l, type_of_cursor(declaration));
    int align = declared_alignment(declaration);
    if (!may_be_in_kernel(l) || !bytes) {
        emit(l, NEW(Stmt, .kind = STMT_OPAQUE, .span = var->span, .target = variable(var), .effect = EFFECT_NONE,
                    .reason = format("the length of the local array '%s' cannot be worked out here", var->name)));
    } else if (align > STACK_ALIGNMENT) {
        allocate_aligned(l, var, bytes, align);
    } else if (bytes->kind == EXPR_CONSTANT && bytes->integer > 0 && item->size > 0) {
        const Expr *storage = new_local(l, var->name, array_type(item, bytes->integer / item->size), var->span);
        emit(l, assign(variable(var), address_of(storage)));
    } else {
        emit(l, device_stmt(DEVICE_ALLOCATE, 0, variable(var), EXPRS(bytes), var->span));
    }
}

static void lower_shared(Lowering *l, CXCursor declaration) {
    const Var *var = variable_for(l, declaration), *storage = var;
    const Expr *bytes = lower_array_bounds(l, declaration);
    const Type *item = innermost_element(l, type_of_cursor(declaration));
    if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration)))
        report(l->front->diagnostics, SEVERITY_ERROR, var->span,
               "the shared variable '%s' cannot have an initialiser; let one thread set it, then call kiln_barrier()",
               var->name);
    if (var->is_sized_array && bytes && item->size > 0) {
        int64_t length = bytes->kind == EXPR_CONSTANT ? bytes->integer / item->size : LENGTH_AT_LAUNCH;
        storage =
            NEW(Var, .name = var->name, .type = array_type(item, length), .span = var->span, .storage = STORAGE_SHARED);
        emit(l, declare(var));
        emit(l, assign(variable(var), address_of(variable(storage))));
    } else if (var->is_sized_array) {
        unsupported(l, declaration, "the size of the shared array '%s' cannot be worked out", var->name);
        return;
    } else {
        bytes = integer_constant(int64_type(), var->type->size);
    }
    emit(l, device_stmt(DEVICE_SHARE, 0, NULL, EXPRS(variable(storage), bytes), var->span));
}

static void initialise(Lowering *l, const Var *var, CXCursor declaration) {
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);
    if (clang_Cursor_isNull(initialiser))
        return;
    int before = l->out->count;
    const Expr *value = lower_initialiser(l, initialiser, type_of_cursor(declaration));
    outline_value(l, initialiser, value, before);
    emit(l, assign(variable(var), value));
}

static void lower_local(Lowering *l, CXCursor declaration) {
    const Var *var = variable_for(l, declaration);
    const Expr *bytes = lower_array_bounds(l, declaration);
    emit(l, declare(var));
    if (var->is_sized_array)
        lower_sized_array(l, var, declaration, bytes);
    else
        initialise(l, var, declaration);
    add_cleanup(l, declaration);
}

void lower_declaration(Lowering *l, CXCursor declaration) {
    if (declaration.kind == CXCursor_TypedefDecl)
        lower_array_bounds(l, declaration);
    if (declaration.kind != CXCursor_VarDecl)
        return;
    if (l->in_region)
        PUSH(l->per_thread, name_of(declaration));
    if (is_shared(declaration))
        lower_shared(l, declaration);
    else if (!clang_Cursor_hasVarDeclGlobalStorage(declaration))
        lower_local(l, declaration);
    else if (variable_for(l, declaration)->naming == NAMED_IN_FUNCTION &&
             variable_for(l, declaration)->storage == STORAGE_GLOBAL)
        emit(l, declare(variable_for(l, declaration))); /* shows from where on it can be named */
}
