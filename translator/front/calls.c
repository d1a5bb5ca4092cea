/* Calls: of helpers, of what devlib stands in for, and of functions that only the host can run. */
#include "front/lower.h"
#include "ir/walk.h"

#include <string.h>

enum { LARGEST_ASSIGNED = 1024 }; /* beyond this, memset and memcpy stay loops */

/* These touch none of the user's arrays unless they are handed a pointer to one. */
static const char harmless[] = "printf fprintf puts fputs putchar putc fputc fflush perror malloc aligned_alloc "
                               "rand srand random srandom drand48 srand48 lrand48 clock time difftime usleep sleep "
                               "omp_get_wtime omp_get_max_threads omp_get_num_procs __assert_fail __errno_location";
/* And these only fill the object that each pointer points to. */
static const char filling[] = "clock_gettime gettimeofday timespec_get";
static const char system_bound[] = "fopen fclose fread fwrite fgets fscanf scanf getchar read write open close system "
                                   "rand srand random drand48 malloc calloc realloc free exit setjmp _setjmp longjmp";
static const char constants[] = "inf inff huge_val huge_valf nan nanf constant_p classify_type";
static const char type_generic[] = "isnan isinf isinf_sign isfinite isnormal signbit fpclassify isgreater "
                                   "isgreaterequal isless islessequal islessgreater isunordered";

/* From right to left, as gcc does; C leaves the order open. */
static ExprList lower_arguments(Lowering *l, CXCursor cursor) {
    int count = clang_Cursor_getNumArguments(cursor);
    ExprList values = {NEW_ARRAY(const Expr *, count), count, count};
    for (int i = count - 1; i >= 0; i--)
        values.items[i] = lower_value(l, clang_Cursor_getArgument(cursor, (unsigned)i));
    return values;
}

const Expr *call_function(Lowering *l, Function *callee, ExprList arguments, Span span) {
    FOR_EACH (argument, arguments)
        arguments.items[argument_at] = convert_value(l, argument, callee->parameters.items[argument_at]->type);
    if (callee->is_closed)
        return call(callee, arguments, span);
    const Expr *result =
        callee->result ? new_local(l, format("%s_result", callee->name), callee->result->type, span) : NULL;
    emit(l, NEW(Stmt, .kind = STMT_CALL, .span = span, .target = result, .callee = callee, .arguments = arguments));
    return result ? result : zero_of(int32_type());
}

static bool is_literal_or_stream(CXCursor argument, const Expr *value) {
    const Var *var = value->kind == EXPR_ADDRESS ? root_variable(operand(value, 0)) : NULL;
    return !value->type->holds_pointers || value->kind == EXPR_CONSTANT || (var && var->value) ||
           strstr(take_string(clang_getTypeSpelling(type_of_cursor(argument))), "_FILE *");
}

static Effect library_effect(CXCursor cursor, const char *name, ExprList arguments) {
    if (equal(name, "free") && arguments.count == 1)
        return EFFECT_FREES;
    if (equal(name, "calloc"))
        return EFFECT_CLEARS;
    bool takes_no_arrays = true;
    FOR_EACH (argument, arguments)
        takes_no_arrays &= is_literal_or_stream(clang_Cursor_getArgument(cursor, (unsigned)argument_at), argument);
    return is_among(name, filling) || (is_among(name, harmless) && takes_no_arrays) ? EFFECT_NONE : EFFECT_ANYTHING;
}

static void emit_fills(Lowering *l, CXCursor cursor, const Stmt *call_stmt) {
    FOR_EACH (argument, call_stmt->arguments) {
        CXType type = type_of_cursor(clang_Cursor_getArgument(cursor, (unsigned)argument_at));
        if (!is_pointer_value(type) || argument->kind == EXPR_CONSTANT)
            continue;
        Stmt *fill = copy_stmt(call_stmt);
        fill->target = deref(argument, object_type(l->front, pointee_of(type)), 1, NULL);
        emit(l, fill);
    }
}

static const Expr *call_on_host(Lowering *l, CXCursor cursor, CXCursor function, bool is_standard) {
    const char *name = name_of(function);
    Stmt *stmt = NEW(Stmt, .kind = STMT_OPAQUE, .span = span_of(cursor), .arguments = lower_arguments(l, cursor));
    stmt->effect = is_standard ? library_effect(cursor, name, stmt->arguments) : EFFECT_ANYTHING;
    stmt->reason =
        is_standard
            ? format("it calls '%s', which kernels cannot", equal(name, "__assert_fail") ? "assert" : name)
            : format("it calls '%s', whose body is not visible; define it in a header, or pass its file with --with",
                     name);
    stmt->is_impossible = !is_standard || is_among(name, system_bound);
    if (is_compute_function(function))
        stmt->callee = NEW(Function, .name = name, .is_compute = true);
    if (is_standard && is_among(name, filling))
        emit_fills(l, cursor, stmt);
    if (l->function && is_among(name, "omp_get_thread_num omp_get_num_threads"))
        l->function->asks_thread = true;
    /* These leave or enter scopes in ways that the outline does not show. */
    l->has_unseen_scopes |= strstr(name, "setjmp") || strstr(name, "alloca");
    stmt->target = new_local(l, format("%s_result", name), value_type(l->front, type_of_cursor(cursor)), stmt->span);
    emit(l, stmt);
    return stmt->target;
}

/* The type of what a pointer argument names before it becomes `void *`: a whole array, if it has this size. */
static const Type *addressed_type(const Lowering *l, CXCursor argument, int64_t size) {
    CXType type = type_of_cursor(bare(argument));
    if (type.kind == CXType_ConstantArray && clang_Type_getSizeOf(type) == size && size <= LARGEST_ASSIGNED)
        return object_type(l->front, type);
    return is_pointer_value(type) ? object_type(l->front, pointee_of(type)) : NULL;
}

static const Expr *constant_argument(CXCursor call_cursor, unsigned index) {
    CXCursor argument = bare(clang_Cursor_getArgument(call_cursor, index));
    return argument.kind == CXCursor_UnaryExpr || argument.kind == CXCursor_IntegerLiteral
               ? evaluate_constant(argument, int64_type())
               : NULL;
}

/* A memset of one whole object to zero is an assignment. Else returns null. */
static const Expr *lower_object_clear(Lowering *l, CXCursor cursor) {
    const Expr *value = constant_argument(cursor, 1), *size = constant_argument(cursor, 2);
    const Type *type = size ? addressed_type(l, clang_Cursor_getArgument(cursor, 0), size->integer) : NULL;
    if (!type || !value || value->integer || type->size != size->integer || type->size > LARGEST_ASSIGNED ||
        has_padding(type))
        return NULL;
    const Expr *pointer = lower_arguments(l, cursor).items[0];
    emit(l, assign(at(span_of(cursor), deref(pointer, type, type->align, NULL)), zero_of(type)));
    return pointer;
}

static const Type *scalar_of_size(const Type *type, int64_t size) {
    return type && !is_aggregate(type) && type != bool_type() && type->size == size ? type : NULL;
}

/* A memcpy of one whole object is an assignment, or the way to see a number's bits. Else returns null. */
static const Expr *lower_object_copy(Lowering *l, CXCursor cursor) {
    const Expr *size = constant_argument(cursor, 2);
    if (!size || size->integer > LARGEST_ASSIGNED)
        return NULL;
    const Type *to = addressed_type(l, clang_Cursor_getArgument(cursor, 0), size->integer);
    const Type *from = addressed_type(l, clang_Cursor_getArgument(cursor, 1), size->integer);
    if (!(to && to == from && to->size == size->integer && !has_padding(to))) {
        to = scalar_of_size(to, size->integer);
        from = scalar_of_size(from, size->integer);
    }
    if (!to && !from)
        return NULL;
    ExprList arguments = lower_arguments(l, cursor);
    const Type *target = to ? to : from, *source = from ? from : to;
    const Expr *value = at(span_of(cursor), deref(arguments.items[1], source, from ? from->align : 1, NULL));
    emit(l, assign(at(span_of(cursor), deref(arguments.items[0], target, to ? to->align : 1, NULL)),
                   source == target ? value : bitcast(value, target)));
    return arguments.items[0];
}

/* Returns null if the function is none of those that need no body. */
static const Expr *lower_built_in(Lowering *l, CXCursor cursor, const char *name) {
    int count = clang_Cursor_getNumArguments(cursor);
    const Type *type = value_type(l->front, type_of_cursor(cursor));
    if (is_among(name, constants))
        return evaluate_constant(cursor, type);
    if (equal(name, "memcpy") && count == 3)
        return lower_object_copy(l, cursor);
    if (equal(name, "memset") && count == 3)
        return lower_object_clear(l, cursor);
    if (equal(name, "complex"))
        return compose(type, lower_arguments(l, cursor));
    if (is_among(name, "expect expect_with_probability assume_aligned") && count > 0)
        return convert_value(l, lower_arguments(l, cursor).items[0], type);
    if (is_among(name, "prefetch unreachable assume")) {
        lower_arguments(l, cursor);
        return zero_of(type);
    }
    return NULL;
}

static bool moves_whole_words(const Lowering *l, CXCursor cursor, int pointers) {
    for (int i = 0; i < pointers; i++) {
        const Type *type = addressed_type(l, clang_Cursor_getArgument(cursor, (unsigned)i), -1);
        if (!type || type->align < 4)
            return false;
    }
    CXCursor size = bare(clang_Cursor_getArgument(cursor, 2));
    bool is_product =
        size.kind == CXCursor_BinaryOperator && clang_getCursorBinaryOperatorKind(size) == CXBinaryOperator_Mul;
    CursorList factors = is_product ? operands_of(size) : (CursorList){&size, 1, 0};
    FOR_EACH (factor, factors) {
        const Expr *value =
            bare(factor).kind == CXCursor_UnaryExpr ? evaluate_constant(bare(factor), int64_type()) : NULL;
        if (value && value->integer % 4 == 0)
            return true;
    }
    return false;
}

static CXCursor library_stand_in(Lowering *l, CXCursor cursor, const char *name) {
    if (is_among(name, type_generic)) {
        CXCursor last = clang_Cursor_getArgument(cursor, (unsigned)clang_Cursor_getNumArguments(cursor) - 1);
        name = format("%s%s", name, value_type(l->front, type_of_cursor(last))->size <= 4 ? "f" : "");
    }
    if (is_among(name, "memcpy memset") && clang_Cursor_getNumArguments(cursor) == 3 &&
        moves_whole_words(l, cursor, 1 + equal(name, "memcpy")))
        name = format("%s_words", name);
    CXCursor definition = find_in_library(l->front, format("kiln_dev_%s", name));
    return clang_Cursor_isNull(definition) ? find_in_library(l->front, format("kiln_lib_%s", name)) : definition;
}

static const Expr *call_definition(Lowering *l, CXCursor cursor, CXCursor definition) {
    Function *callee = lower_function(l->front, definition);
    if (!callee)
        return unsupported(l, cursor, "'%s' is recursive, which kernels do not support yet", name_of(definition));
    if (clang_Cursor_getNumArguments(cursor) != callee->parameters.count)
        return unsupported(l, cursor, "'%s' takes a varying number of arguments, which kernels do not support yet",
                           callee->name);
    return call_function(l, callee, lower_arguments(l, cursor), span_of(cursor));
}

static const Expr *call_standard(Lowering *l, CXCursor cursor, CXCursor function) {
    const char *name = name_of(function);
    name += starts_with(name, "__builtin_") ? strlen("__builtin_") : 0;
    const Expr *value = lower_built_in(l, cursor, name);
    if (value)
        return value;
    CXCursor definition = library_stand_in(l, cursor, name);
    return clang_Cursor_isNull(definition) ? call_on_host(l, cursor, function, true)
                                           : call_definition(l, cursor, definition);
}

static bool is_standard_function(CXCursor function) {
    CXSourceLocation first = clang_getCursorLocation(clang_getCanonicalCursor(function));
    return starts_with(name_of(function), "__builtin_") || clang_Location_isInSystemHeader(first) ||
           clang_Location_isInSystemHeader(clang_getCursorLocation(function));
}

const Expr *lower_call(Lowering *l, CXCursor cursor) {
    CXCursor function = called_function(cursor);
    if (clang_Cursor_isNull(function))
        return unsupported(l, cursor, "calls through function pointers are not supported in kernels yet");
    const char *name = name_of(function);
    if (equal(name, "kiln_mark_extent")) {
        emit(l, NEW(Stmt, .kind = STMT_EXTENT, .span = span_of(cursor), .arguments = lower_arguments(l, cursor)));
        return zero_of(int32_type());
    }
    CXCursor definition = clang_getCursorDefinition(function);
    /* With _FORTIFY_SOURCE, glibc wraps its functions in inline ones of the same name. */
    bool is_wrapper = clang_Cursor_getStorageClass(definition) == CX_SC_Extern;
    if (is_standard_function(function) && (clang_Cursor_isNull(definition) || is_wrapper))
        return call_standard(l, cursor, function);
    if (clang_Cursor_isNull(definition))
        definition =
            l->unit->kind == UNIT_LIBRARY ? find_in_library(l->front, name) : find_in_helper_files(l->front, name);
    if (clang_Cursor_isNull(definition) &&
        clang_getCursorLinkage(function) == CXLinkage_External) /* math.h, declared by hand */
        definition = find_in_library(l->front, format("kiln_dev_%s", name));
    return clang_Cursor_isNull(definition) ? call_on_host(l, cursor, function, false)
                                           : call_definition(l, cursor, definition);
}
