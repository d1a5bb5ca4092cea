/* The operations of STMT_DEVICE that the plan leaves for the CPU. */
#include "cpu/c_writer.h"
#include "ir/device.h"

static const char *const names[] = {
    [ATOMIC_ADD] = "add",           [ATOMIC_MIN] = "min",         [ATOMIC_MAX] = "max",
    [ATOMIC_AND] = "and",           [ATOMIC_OR] = "or",           [ATOMIC_XOR] = "xor",
    [ATOMIC_EXCHANGE] = "exchange", [ATOMIC_SWAP_IF] = "swap_if", [ATOMIC_LOAD] = "load"};

static bool is_built_in(AtomicOp op, const Type *type) {
    return type->kind == TYPE_INTEGER && (op == ATOMIC_ADD || op == ATOMIC_AND || op == ATOMIC_OR || op == ATOMIC_XOR);
}

static void write_swapping(CFile *file, Text *out, AtomicOp op, const Type *type, const char *order) {
    CWriter w = new_c_writer(file, out);
    const Expr *old = variable(new_temporary("old", type, (Span){0})),
               *value = variable(new_temporary("value", type, (Span){0}));
    const Expr *next = atomic_result(op, old, value, variable(new_temporary("expected", type, (Span){0})));
    text_line(out, "%s old, next;", c_type(file, type));
    text_line(out, "__atomic_load(at, &old, %s);", order);
    if (op != ATOMIC_LOAD) {
        text_line(out, "do");
        text_line(out, "    next = %s;", c_expr(&w, next));
        text_line(out, "while (__builtin_memcmp(&old, &next, sizeof old) &&");
        text_line(out, "       !__atomic_compare_exchange(at, &old, &next, 1, %s, %s));", order, order);
    }
    text_line(out, "return old;");
}

static const char *atomic_function(CFile *file, const Stmt *stmt) {
    AtomicOp op = (AtomicOp)stmt->variant;
    const Type *type = stmt->arguments.items[0]->type;
    const char *name = NULL, *value_type = c_type(file, type),
               *order = stmt->is_ordered ? "__ATOMIC_SEQ_CST" : "__ATOMIC_RELAXED";
    if (!claim_global(file, format("%s_%s_%s", stmt->is_ordered ? "ordered" : "atomic", names[op], type->name), NULL,
                      &name))
        return name;
    Text text = {0};
    text_open(&text, "static __inline__ %s %s(%s *at, %s value, %s expected)", value_type, name, value_type, value_type,
              value_type);
    if (is_built_in(op, type))
        text_line(&text, "return __atomic_fetch_%s(at, value, %s);", names[op], order);
    else
        write_swapping(file, &text, op, type, order);
    text_close(&text, "}");
    text_add(&file->text, text_string(&text));
    return name;
}

static const char *atomic_text(CWriter *w, const Stmt *stmt) {
    const Expr *place = stmt->arguments.items[0];
    const char *pointer = c_expr(w, operand(place, 0)), *value = c_expr(w, stmt->arguments.items[1]);
    const char *expected = stmt->arguments.count > 2 ? c_expr(w, stmt->arguments.items[2]) : "0";
    return format("%s((%s *)(%s), %s, %s)", atomic_function(w->file, stmt), c_type(w->file, place->type), pointer,
                  value, expected);
}

const char *c_operation(CWriter *w, const Stmt *stmt) {
    switch (stmt->device) {
    case DEVICE_ATOMIC: return atomic_text(w, stmt);
    case DEVICE_FENCE: return "__atomic_thread_fence(__ATOMIC_SEQ_CST)";
    case DEVICE_LOG: {
        const char *iteration = c_expr(w, stmt->arguments.items[1]);
        return format("kiln_rt_log(%s, %d, %s)", iteration, stmt->variant, c_expr(w, stmt->arguments.items[0]));
    }
    case DEVICE_STACK: return "(char *)kiln_rt_thread_memory(kiln_rt_stack_bytes())";
    case DEVICE_STACK_BYTES: return "(kiln_i64)kiln_rt_stack_bytes()";
    case DEVICE_OWN_MEMORY: return format("(char *)kiln_rt_thread_memory(%s)", c_expr(w, stmt->arguments.items[0]));
    case DEVICE_WORKSPACE: return "(char *)kiln_rt_workspace()";
    default: internal_error(stmt->span, "the operation '%s' is left in a kernel", device_op_name(stmt->device));
    }
}
