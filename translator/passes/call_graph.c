#include "passes/call_graph.h"

#include "ir/walk.h"

typedef struct {
    FunctionList callees, cycle;
    bool knows_cycle, is_opaque;
} Node;

static Node *node_of(const Function *function) {
    static Table nodes;
    Node *node = map_get(&nodes, function);
    if (node)
        return node;
    map_set(&nodes, function, node = NEW(Node, .is_opaque = false));
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all) {
        if (stmt->kind == STMT_CALL)
            ADD_ONCE(node->callees, stmt->callee);
        node->is_opaque |= stmt->kind == STMT_OPAQUE && !stmt->jump && !stmt->is_caution;
    }
    return node;
}

static FunctionList all_callees(const Function *function) {
    FunctionList reached = {0};
    for (int next = -1; next < reached.count; next++) {
        FunctionList callees = node_of(next < 0 ? function : reached.items[next])->callees;
        FOR_EACH (callee, callees)
            ADD_ONCE(reached, callee);
    }
    return reached;
}

FunctionList cycle_of(Function *function) {
    Node *node = node_of(function);
    if (node->knows_cycle)
        return node->cycle;
    node->knows_cycle = true;
    FunctionList reached = all_callees(function);
    if (!CONTAINS(reached, function))
        return node->cycle;
    PUSH(node->cycle, function);
    FOR_EACH (other, reached) {
        FunctionList back = all_callees(other);
        if (other != function && CONTAINS(back, function))
            PUSH(node->cycle, other);
    }
    return node->cycle;
}

static bool needs_the_host_unless_seen(Function *function, FunctionList *seen) {
    if (CONTAINS(*seen, function))
        return false;
    PUSH(*seen, function);
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_CALL && !stmt->is_optional && needs_the_host_unless_seen(stmt->callee, seen))
            return true;
    return node_of(function)->is_opaque;
}

bool needs_the_host(Function *function) { return needs_the_host_unless_seen(function, &(FunctionList){0}); }
