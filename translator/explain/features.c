/* The optional Vulkan features that a kernel needs, and the lines that need them. The SPIR-V says which; the IR says
 * why. */
#include "explain/findings.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

enum { HEADER_WORDS = 5, OP_CAPABILITY = 17, MOST_CAUSES = 4 };

typedef enum { BY_VALUE, BY_ACCESS, BY_ATOMIC, BY_BARRIER, BY_SUBGROUP } Trigger;

typedef struct {
    uint32_t first, last; /* SPIR-V's capabilities */
    const char *name, *serves;
    Trigger trigger;
    TypeKind kind;
    int64_t size;
} Need;

/* Every device has the basic subgroup operations, which are capability 61. */
static const Need needs[] = {
    {10, 10, "shaderFloat64", "double", BY_VALUE, TYPE_FLOAT, 8},
    {9, 9, "shaderFloat16", "_Float16", BY_VALUE, TYPE_FLOAT, 2},
    {22, 22, "shaderInt16", "16-bit integers", BY_VALUE, TYPE_INTEGER, 2},
    {39, 39, "shaderInt8", "8-bit integers", BY_VALUE, TYPE_INTEGER, 1},
    {4433, 4435, "storageBuffer16BitAccess", "16-bit data", BY_ACCESS, TYPE_INTEGER, 2},
    {4448, 4450, "storageBuffer8BitAccess", "8-bit data", BY_ACCESS, TYPE_INTEGER, 1},
    {12, 12, "shaderBufferInt64Atomics", "64-bit atomics", BY_ATOMIC, TYPE_INTEGER, 8},
    {5345, 5346, "vulkanMemoryModel", "barriers and atomics", BY_BARRIER, TYPE_INTEGER, 0},
    {62, 68, "subgroupSupportedOperations", "subgroup operations", BY_SUBGROUP, TYPE_INTEGER, 0},
};

typedef struct {
    const Need *need;
    Table visited, library_needs; /* by Function */
    RemarkList data, variables, strays, others;
} Search;

static bool holds_type(const Need *need, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return holds_type(need, type->element);
    FOR_EACH (field, type->fields)
        if (holds_type(need, field.type))
            return true;
    return !is_aggregate(type) && type->size == need->size && (need->trigger == BY_ACCESS || type->kind == need->kind);
}

static bool is_trigger(const Need *need, const Stmt *stmt) {
    if (stmt->kind == STMT_UPDATE)
        return need->trigger == BY_ATOMIC && stmt->target->type->size == need->size;
    if (stmt->kind != STMT_DEVICE)
        return false;
    if (stmt->device == DEVICE_ATOMIC && need->trigger == BY_ATOMIC)
        return stmt->arguments.items[0]->type->size == need->size;
    if (stmt->device == DEVICE_SUBGROUP)
        return need->trigger == BY_SUBGROUP;
    return need->trigger == BY_BARRIER &&
           (stmt->device == DEVICE_BARRIER || stmt->device == DEVICE_ATOMIC || stmt->device == DEVICE_FENCE);
}

static bool library_needs(Search *s, const Function *function) {
    if (!map_get(&s->library_needs, function)) {
        bool *answer = NEW(bool, false);
        map_set(&s->library_needs, function, answer);
        ExprList all = all_expressions(function->body);
        FOR_EACH (expr, all)
            *answer = *answer || holds_type(s->need, expr->type) || (expr->callee && library_needs(s, expr->callee));
    }
    return *(bool *)map_get(&s->library_needs, function);
}

static bool is_on_line_of(Remark cause, Span span) {
    return cause.span.line == span.line && equal(cause.span.file, span.file);
}

/* One for each name and each line is enough to show where the need comes from. */
static void add_cause(RemarkList *causes, Span span, const char *text) {
    FOR_EACH (cause, *causes)
        if (equal(cause.text, text) || is_on_line_of(cause, span))
            return;
    if (causes->count < MOST_CAUSES)
        PUSH(*causes, (Remark){"needed", text, span});
}

/* These are all listed, since the need goes only with the last of them. */
static void add_stray(RemarkList *causes, Span span, const char *text) {
    FOR_EACH (cause, *causes)
        if (equal(cause.text, text) && is_on_line_of(cause, span))
            return;
    PUSH(*causes, (Remark){"needed", text, span});
}

static bool is_widened_float(const Expr *expr) {
    return expr->kind == EXPR_CONVERT && expr->type == float_type(8) && operand(expr, 0)->type == float_type(4);
}

static const char *library_name(const Function *function) {
    return function->name + (starts_with(function->name, "kiln_dev_") ? strlen("kiln_dev_") : 0);
}

static const char *literal_text(double value) {
    const char *digits = format("%.9g", value);
    return strpbrk(digits, ".en") ? digits : format("%s.0", digits);
}

/* A float that is widened only to meet a double constant or function. */
static const char *stray_double(const Expr *expr) {
    const Expr *literal = NULL;
    bool widens = false;
    FOR_EACH (each, expr->operands) {
        widens |= is_widened_float(each);
        literal = each->kind == EXPR_CONSTANT && each->type == float_type(8) ? each : literal;
    }
    if (widens && expr->kind == EXPR_CALL && expr->callee->builtin)
        return format("'%s' takes a double; write '%sf' to stay in float", library_name(expr->callee),
                      library_name(expr->callee));
    if (literal && (widens || (expr->kind == EXPR_BINARY &&
                               (operand(expr, 0)->kind == EXPR_CONVERT || operand(expr, 1)->kind == EXPR_CONVERT))))
        return format("the constant %s is a double; write %sf to stay in float", literal_text(literal->real),
                      literal_text(literal->real));
    return NULL;
}

static void search_function(Search *s, const Function *function, Span call);

static void search_expr(Search *s, const Expr *expr, Span span) {
    span = is_users(expr->span) ? expr->span : span;
    FOR_EACH (each, expr->operands)
        search_expr(s, each, span);
    if (expr->callee && !expr->callee->is_library)
        search_function(s, expr->callee, span);
    if (!span.file || s->need->trigger > BY_ACCESS)
        return;
    bool holds = holds_type(s->need, expr->type);
    if (s->need->kind == TYPE_FLOAT && s->need->size == 8 && stray_double(expr))
        add_stray(&s->strays, span, stray_double(expr));
    if (holds && expr->kind == EXPR_DEREF)
        add_cause(&s->data, span, format("%s holds such values", expr->name ? format("'%s'", expr->name) : "memory"));
    else if (s->need->trigger == BY_ACCESS)
        return;
    else if (holds && expr->kind == EXPR_VARIABLE && !expr->var->is_temporary)
        add_cause(&s->variables, span, format("'%s' is such a value", expr->var->name));
    else if (expr->callee && expr->callee->is_library && library_needs(s, expr->callee))
        add_cause(&s->others, span, format("'%s' works with such values", library_name(expr->callee)));
    else if (holds)
        add_cause(&s->others, span, "this works with such a value");
}

/* What lies in Kiln's own headers is put down to the user's call. */
static void search_function(Search *s, const Function *function, Span call) {
    if (!function || map_get(&s->visited, function))
        return;
    map_set(&s->visited, function, function);
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all) {
        Span span = is_users(stmt->span) ? stmt->span : call;
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own)
            search_expr(s, expr, span);
        if (span.file && is_trigger(s->need, stmt))
            add_cause(&s->data, span, "this is such an operation");
    }
}

static bool declares(const Need *need, const uint32_t *words, int count) {
    for (int at = HEADER_WORDS; at + 1 < count && (words[at] & 0xffff) == OP_CAPABILITY; at += 2)
        if (words[at + 1] >= need->first && words[at + 1] <= need->last)
            return true;
    return false;
}

static Feature *feature_for(FeatureList *features, const Need *need) {
    for (int i = 0; i < features->count; i++)
        if (features->items[i].name == need->name)
            return &features->items[i];
    PUSH(*features, (Feature){.name = need->name, .serves = need->serves});
    return &LAST(*features);
}

/* With double data, a float that meets a double is no slip. */
static void add_causes(RemarkList *causes, const Search *s, Span nest) {
    RemarkList strays = s->data.count ? (RemarkList){0} : s->strays;
    RemarkList named = s->data.count ? s->data : s->variables.count || strays.count ? s->variables : s->others;
    FOR_EACH (cause, named)
        add_cause(causes, cause.span, cause.text);
    FOR_EACH (stray, strays)
        add_stray(causes, stray.span, stray.text);
    if (!named.count && !strays.count)
        add_cause(causes, nest, "the code that Kiln adds to this kernel needs it");
}

void add_features(FeatureList *features, const Nest *nest, const Kernel *kernel, const uint32_t *words, int count) {
    for (const Need *need = needs; need < needs + COUNT_OF(needs); need++) {
        if (!declares(need, words, count))
            continue;
        Search s = {.need = need};
        search_function(&s, kernel->iteration, nest->span);
        add_causes(&feature_for(features, need)->causes, &s, nest->span);
    }
}
