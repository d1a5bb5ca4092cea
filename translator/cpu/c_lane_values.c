/* One gang's value of an expression. */
#include "cpu/c_lanes.h"
#include "lanes/library.h"

const char *lane_name(const LaneWriter *w, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *rest = format_list(pattern, arguments);
    va_end(arguments);
    return format("kiln_v%d_%s", w->width, rest);
}

const char *lane_kind(const Type *type) {
    if (type->kind == TYPE_FLOAT)
        return type->size == 8 ? "f64" : "f32";
    return type == bool_type() ? "mask" : type->size == 8 ? "i64" : "i32";
}

/* The same where the sign matters. Narrow integers are extended, and so may all count as signed. */
static const char *signed_kind(const Type *type) {
    if (!is_whole_number(type) || type->is_signed || type->size < 4)
        return lane_kind(type);
    return type->size == 8 ? "u64" : "u32";
}

const char *gang_copy(LaneWriter *w, const Var *var, int gang) {
    void **thing = string_slot(&w->copies, format("%p %d", (const void *)var, gang));
    return name_for(&w->scalar.names, (const void *)thing, format("%s_v%d", var->name, gang));
}

const char *mask_text(const LaneWriter *w, Mask mask, int gang) {
    return mask ? format("%s%d", mask, gang) : lane_name(w, "splat_mask(1)");
}

static const char *splat_text(LaneWriter *w, const Expr *expr) {
    return lane_name(w, "splat_%s(%s%s)", lane_kind(expr->type), expr->type == pointer_type() ? "(kiln_u64)" : "",
                     format(expr->type == pointer_type() ? "(%s)" : "%s", c_expr(&w->scalar, expr)));
}

static const char *ramp_text(LaneWriter *w, const Expr *expr, int gang) {
    const Expr *stride = lane_stride(w->gangs->shapes, expr), *first = as_i64(first_lane(w->gangs->shapes, expr));
    if (gang)
        first = wrapping(OP_ADD, first, wrapping(OP_MULTIPLY, stride, number((int64_t)gang * w->width)));
    const char *from = c_expr(&w->scalar, first);
    return lane_name(w, "ramp_%s(%s, %s)", lane_kind(expr->type), from, c_expr(&w->scalar, stride));
}

static const char *narrowed(const LaneWriter *w, const Type *type, const char *value) {
    int spare_bits = 32 - 8 * (int)type->size;
    if (spare_bits <= 0)
        return value;
    return type->is_signed ? lane_name(w, "shift_right_i32_by(%s << %d, %d)", value, spare_bits, spare_bits)
                           : format("(%s & %ldu)", value, integer_max(type));
}

static const char *nonzero(const LaneWriter *w, const char *kind, const char *value) {
    return format("(~%s)", lane_name(w, "equal_%s(%s, %s)", kind, value, lane_name(w, "splat_%s(0)", kind)));
}

static const char *from_mask(const LaneWriter *w, const char *kind, const char *mask) {
    return lane_name(w, "select_%s(%s, %s, %s)", kind, mask, lane_name(w, "splat_%s(1)", kind),
                     lane_name(w, "splat_%s(0)", kind));
}

const char *from_bits_text(const LaneWriter *w, const Type *type, const char *bits) {
    if (type->kind == TYPE_FLOAT)
        return lane_name(w, "from_bits_%s(%s)", lane_kind(type), bits);
    if (type->size >= 4)
        return bits;
    const char *value = lane_name(w, "raw%ld_to_%s(%s)", 8 * type->size, type->is_signed ? "i32" : "u32", bits);
    return type == bool_type() ? nonzero(w, "i32", value) : value;
}

const char *to_bits_text(const LaneWriter *w, const Type *type, const char *value) {
    if (type->kind == TYPE_FLOAT)
        return lane_name(w, "bits_%s(%s)", lane_kind(type), value);
    if (type->size >= 4)
        return value;
    return lane_name(w, "i32_to_raw%ld(%s)", 8 * type->size, type == bool_type() ? from_mask(w, "i32", value) : value);
}

static const char *conversion_text(const LaneWriter *w, const Type *from, const Type *to, const char *value) {
    if (from == bool_type() || to == bool_type())
        return to == bool_type() ? nonzero(w, lane_kind(from), value) : from_mask(w, lane_kind(to), value);
    if (from->kind == TYPE_FLOAT || to->kind == TYPE_FLOAT)
        return narrowed(w, to, lane_name(w, "%s_to_%s(%s)", signed_kind(from), signed_kind(to), value));
    if (to->size == 8)
        return from->size == 8 ? value : lane_name(w, "%s_to_i64(%s)", signed_kind(from), value);
    if (from->size == 8)
        return narrowed(w, to, lane_name(w, "i64_to_i32(%s)", value));
    return holds_all_of(to, from) ? value : narrowed(w, to, value);
}

static const char *comparison_text(LaneWriter *w, const Expr *expr, int gang) {
    bool is_mirrored = expr->op == OP_GREATER || expr->op == OP_GREATER_EQUAL;
    const Expr *a = operand(expr, is_mirrored), *b = operand(expr, !is_mirrored);
    const Type *type = a->type == bool_type() ? int32_type() : a->type;
    const char *left = lanes_text(w, convert(a, type), gang), *right = lanes_text(w, convert(b, type), gang);
    const char *name = expr->op == OP_EQUAL || expr->op == OP_NOT_EQUAL ? "equal"
                       : expr->op == OP_LESS || expr->op == OP_GREATER  ? "less"
                                                                        : "at_most";
    const char *text = lane_name(w, "%s_%s(%s, %s)", name, signed_kind(type), left, right);
    return expr->op == OP_NOT_EQUAL ? format("(~%s)", text) : text;
}

/* Shifts and divisions of integers, which have a quicker form for some right operands. */
static const char *by_text(LaneWriter *w, const Expr *expr, int gang) {
    const Expr *right = operand(expr, 1);
    bool shifts = expr->op == OP_SHIFT_LEFT || expr->op == OP_SHIFT_RIGHT;
    bool is_scalar = shifts ? is_uniform(w->gangs->shapes, right) : !is_risky_division(expr);
    const char *name = expr->op == OP_SHIFT_LEFT    ? "shift_left"
                       : expr->op == OP_SHIFT_RIGHT ? "shift_right"
                       : expr->op == OP_DIVIDE      ? "divide"
                                                    : "remainder";
    const char *left = lanes_text(w, operand(expr, 0), gang);
    return lane_name(w, "%s_%s%s(%s, %s)", name, (expr->op == OP_SHIFT_LEFT ? lane_kind : signed_kind)(expr->type),
                     is_scalar ? "_by" : "", left,
                     is_scalar ? c_expr(&w->scalar, right) : lanes_text(w, convert(right, expr->type), gang));
}

static const char *const wide_names[OP_OR + 1] = {
    [OP_NEGATE] = "negate", [OP_COMPLEMENT] = "complement", [OP_MULTIPLY] = "multiply", [OP_DIVIDE] = "divide",
    [OP_ADD] = "add",       [OP_SUBTRACT] = "subtract",     [OP_BIT_AND] = "and",       [OP_BIT_XOR] = "xor",
    [OP_BIT_OR] = "or"};

static const char *operator_in_lanes(LaneWriter *w, const Expr *expr, int gang) {
    Op op = expr->op;
    if (is_comparison(op))
        return comparison_text(w, expr, gang);
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT || op == OP_REMAINDER ||
        (op == OP_DIVIDE && expr->type->kind != TYPE_FLOAT))
        return by_text(w, expr, gang);
    const char *left = lanes_text(w, operand(expr, 0), gang),
               *right = expr->kind == EXPR_BINARY ? lanes_text(w, operand(expr, 1), gang) : NULL;
    if (expr->type->size == 8)
        return lane_name(w, "%s_%s(%s%s%s)", wide_names[op], lane_kind(expr->type), left, right ? ", " : "",
                         right ? right : "");
    const char *spelling = op_spelling(op == OP_NOT   ? OP_COMPLEMENT
                                       : op == OP_AND ? OP_BIT_AND
                                       : op == OP_OR  ? OP_BIT_OR
                                                      : op);
    return right ? format("(%s %s %s)", left, spelling, right) : format("(%s%s)", spelling, left);
}

static const char *selection_text(LaneWriter *w, const Expr *expr, int gang) {
    const char *then = lanes_text(w, operand(expr, 1), gang), *otherwise = lanes_text(w, operand(expr, 2), gang);
    if (is_uniform(w->gangs->shapes, operand(expr, 0)))
        return format("((%s) ? %s : %s)", c_expr(&w->scalar, operand(expr, 0)), then, otherwise);
    return lane_name(w, "select_%s(%s, %s, %s)", lane_kind(expr->type), lanes_text(w, operand(expr, 0), gang), then,
                     otherwise);
}

static const char *call_text(LaneWriter *w, const Expr *expr, int gang) {
    StringList arguments = {0};
    FOR_EACH (each, expr->operands)
        PUSH(arguments, lanes_text(w, each, gang));
    if (arguments.count && is_unwrapped(expr))
        return arguments.items[0];
    const char *operation = is_rounded(expr) ? "rounded" : lane_operation(expr->callee, w->width);
    return format("%s(%s)",
                  operation ? lane_name(w, "%s_%s", operation, lane_kind(expr->type))
                            : library_name_in_lanes(w->scalar.file, expr->callee, w->width),
                  join(arguments, ", "));
}

static const char *offset_text(LaneWriter *w, const Expr *expr, int gang) {
    const char *pointer = lanes_text(w, operand(expr, 0), gang);
    const Expr *bytes = wrapping(OP_MULTIPLY, as_i64(operand(expr, 1)), number(expr->integer));
    return lane_name(w, "add_i64(%s, %s)", pointer, lanes_text(w, bytes, gang));
}

static const char *bitcast_text(LaneWriter *w, const Expr *expr, int gang) {
    return from_bits_text(w, expr->type,
                          to_bits_text(w, operand(expr, 0)->type, lanes_text(w, operand(expr, 0), gang)));
}

const char *lanes_text(LaneWriter *w, const Expr *expr, int gang) {
    ShapeKind shape = shape_of(w->gangs->shapes, expr).kind;
    if (shape != SHAPE_VARYING)
        return shape == SHAPE_UNIFORM ? splat_text(w, expr) : ramp_text(w, expr, gang);
    switch (expr->kind) {
    case EXPR_VARIABLE: return gang_copy(w, expr->var, gang);
    case EXPR_OFFSET: return offset_text(w, expr, gang);
    case EXPR_UNARY:
    case EXPR_BINARY: return operator_in_lanes(w, expr, gang);
    case EXPR_SELECT: return selection_text(w, expr, gang);
    case EXPR_CONVERT:
        return conversion_text(w, operand(expr, 0)->type, expr->type, lanes_text(w, operand(expr, 0), gang));
    case EXPR_BITCAST: return bitcast_text(w, expr, gang);
    case EXPR_CALL: return call_text(w, expr, gang);
    case EXPR_CONSTANT:
    case EXPR_MEMBER:
    case EXPR_ELEMENT:
    case EXPR_DEREF:
    case EXPR_ADDRESS:
    case EXPR_COMPOSE: break;
    }
    internal_error(expr->span, "lanes need prepared code");
}
