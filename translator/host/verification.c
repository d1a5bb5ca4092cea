/* Tells the runtime the types of a nest's results, and on what grounds they may differ from the plain loop's. */
#include "host/verification.h"

#include "ir/device.h"

enum { LONGEST_LAYOUT = 500 }; /* C89's strings hold little more */

static char letter_of(const Type *scalar) {
    int width = __builtin_ctzll((uint64_t)scalar->size);
    if (scalar->kind == TYPE_POINTER)
        return 'p';
    return (scalar->kind == TYPE_FLOAT ? "-hfd" : scalar->is_signed ? "bsil" : "BSIL")[width];
}

static const char *layout_of(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return layout_of(type->element);
    if (!is_aggregate(type))
        return format("\"%c\"", letter_of(type));
    if (type->size > LONGEST_LAYOUT)
        return "\"BB\"";
    Text text = {0};
    int64_t end = 0;
    FieldList leaves = leaves_of(type);
    FOR_EACH (leaf, leaves) {
        for (; end < leaf.offset; end++)
            text_add(&text, "-");
        text_add(&text, format("%c", letter_of(leaf.type)));
        end += leaf.type->size;
    }
    for (; end < type->size; end++)
        text_add(&text, "-");
    return quoted(text_string(&text));
}

static int64_t element_size_of(const Expr *access) {
    int64_t size = access->type->size;
    for (const Expr *step = access->operands.items[0]; step->kind == EXPR_OFFSET; step = step->operands.items[0])
        size = step->record ? step->record->size : size;
    return size;
}

static bool is_float(const Expr *expr) { return expr && expr->type->kind == TYPE_FLOAT; }

static bool rounds(const Function *function, FunctionList *seen) {
    if (!function || CONTAINS(*seen, function))
        return false;
    PUSH(*seen, (Function *)function);
    if (function->is_library && function->result && function->result->type->kind == TYPE_FLOAT)
        return true;
    ExprList expressions = all_expressions(function->body);
    FOR_EACH (expr, expressions)
        if ((expr->kind == EXPR_BINARY && is_float(expr)) || rounds(expr->callee, seen))
            return true;
    Block statements = all_statements(function->body);
    FOR_EACH (stmt, statements)
        if (rounds(stmt->callee, seen))
            return true;
    return false;
}

static bool reorders(const Nest *nest) {
    FOR_EACH (fold, nest->folds)
        if (fold.kind == FOLD_OPERATOR && fold.var->type->kind == TYPE_FLOAT)
            return true;
    FOR_EACH (box, nest->footprint.boxes)
        if ((box->access->bins || box->access->expr->is_atomic) && is_float(box->access->expr))
            return true;
    return false;
}

static bool sees_order(const Nest *nest) {
    FOR_EACH (box, nest->footprint.boxes) {
        const Stmt *stmt = box->access->stmt;
        if (box->access->expr->is_atomic && (stmt->target || stmt->variant >= ATOMIC_EXCHANGE))
            return true;
    }
    return false;
}

static bool is_asserted(const Nest *nest) {
    FOR_EACH (loop, nest->parallel)
        if (loop->stmt && loop->stmt->is_asserted)
            return true;
    return false;
}

static const char *flags_text(const Nest *nest) {
    return format("0%s%s%s",
                  reorders(nest)                                       ? " | KILN_RT_ROUNDS | KILN_RT_REORDERS"
                  : rounds(nest->kernel.iteration, &(FunctionList){0}) ? " | KILN_RT_ROUNDS"
                                                                       : "",
                  is_asserted(nest) ? " | KILN_RT_ASSERTED" : "", sees_order(nest) ? " | KILN_RT_SEES_ORDER" : "");
}

static const char *write_table(HostWriter *h, const char *type, const char *stem, StringList rows) {
    if (!rows.count)
        return "0";
    const char *name = global_name(&h->file, NULL, stem);
    text_line(&h->file.text, "static const %s %s[] = {%s};", type, name, join(rows, ", "));
    return name;
}

const char *write_types(HostWriter *h, Frame *frame, const char *finish) {
    const Nest *nest = frame->nest;
    StringList accesses = {0}, results = {0};
    FOR_EACH (box, nest->footprint.boxes)
        PUSH(accesses, format("{%s, %ld}", layout_of(box->access->expr->type), element_size_of(box->access->expr)));
    FOR_EACH (output, nest->outputs)
        PUSH(results, format("{%s, %s, __builtin_offsetof(%s, %s)}", quoted(output.var->name),
                             layout_of(output.var->type), frame->type, frame_field(frame, output.var)));
    const char *types = write_table(h, "kiln_rt_access_type", format("%s_access_types", nest->name), accesses);
    const char *listed = write_table(h, "kiln_rt_result", format("%s_results", nest->name), results);
    const char *name = global_name(&h->file, NULL, format("%s_types", nest->name));
    text_line(&h->file.text, "static const kiln_rt_types %s = {%s, sizeof(%s), %s, %d, %s, %s};", name,
              flags_text(nest), frame->type, types, results.count, listed, finish ? finish : "0");
    return format("&%s", name);
}

/* A variable that the loop may leave unset cannot be read. Each is copied, since its address would slow the loop. */
const char *verification_text(HostWriter *h, const Nest *nest) {
    if (nest->grid)
        return "";
    Text text = {0};
    FOR_EACH (output, nest->outputs)
        if (!output.condition && !is_aggregate(output.var->type))
            text_add(&text, format("{ %s kiln_plain = %s; kiln_rt_expect(%d, &kiln_plain); } ",
                                   c_type(&h->file, output.var->type), read_from_user(h, output.var), output_at));
    return format(" if (kiln_outcome == KILN_RT_TO_VERIFY) { %sif (!kiln_rt_verify()) { %s } }", text_string(&text),
                  failure_return(h));
}
