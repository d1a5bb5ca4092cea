/* Numbers a kernel's messages, tells each record its iteration, and ends the thread after a failure. */
#include "ir/device.h"
#include "passes/passes.h"
#include "plan/assembly.h"

static bool same_text(const char *a, const char *b) { return a == b || (a && b && equal(a, b)); }

static int message_number(Nest *nest, const Stmt *stmt) {
    FOR_EACH (known, nest->messages)
        if (known->variant == stmt->variant && same_text(known->format, stmt->format) &&
            known->span.line == stmt->span.line && same_text(known->span.file, stmt->span.file))
            return known_at;
    PUSH(nest->messages, stmt);
    return nest->messages.count - 1;
}

static void log_with_iteration(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Assembly *a = context;
    const Expr *iteration = convert(a->iteration, integer_type(8, false));
    if (is_device(stmt, DEVICE_MESSAGE)) {
        const Expr *number = integer_constant(iteration->type, message_number(a->nest, stmt));
        PUSH(*out, device_stmt(DEVICE_LOG, KILN_RT_LOG_MESSAGE, NULL, EXPRS(number, iteration), stmt->span));
        if (is_failure(stmt))
            PUSH(*out, exit_block(a->failed, stmt->span));
    } else if (is_device(stmt, DEVICE_LOG) && stmt->arguments.count == 1) {
        PUSH(*out,
             device_stmt(DEVICE_LOG, stmt->variant, NULL, EXPRS(stmt->arguments.items[0], iteration), stmt->span));
    } else {
        PUSH(*out, stmt);
    }
}

Block with_logs(Assembly *a, Block body) { return rewrite_block(&(Rewriter){a, NULL, log_with_iteration}, body); }

bool prints(Block code) {
    FOR_EACH (stmt, code)
        if ((is_device(stmt, DEVICE_MESSAGE) && !is_failure(stmt)) || prints(stmt->body) || prints(stmt->other))
            return true;
    return false;
}
