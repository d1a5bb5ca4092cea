#include "front/hidden.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_KNOWN_VERSION = 17, LAST_KNOWN_VERSION = 21 };

/* Every expression starts with its class and flags, and its type. */
typedef struct {
    uint64_t flags;
    const void *type;
    union {
        struct {
            unsigned count : 15, selected : 15;
        } generic;
        void *const *operand; /* a node, or a written type, which starts with the type itself */
    };
} Node;

static const Node *node_of(CXCursor cursor) {
    const char *version = strstr(take_string(clang_getClangVersion()), "clang version ");
    long major = version ? strtol(version + strlen("clang version "), NULL, 10) : 0;
    const Node *node = major >= FIRST_KNOWN_VERSION && major <= LAST_KNOWN_VERSION ? cursor.data[1] : NULL;
    return node && node->type == clang_getCursorType(cursor).data[0] ? node : NULL;
}

int hidden_selection(CXCursor generic, int count) {
    const Node *node = node_of(generic);
    return node && node->generic.count == count && node->generic.selected < count ? node->generic.selected : -1;
}

CXType hidden_operand_type(CXCursor size) {
    const Node *node = node_of(size);
    if (!node || (const void *)node->operand == last_operand(size).data[1])
        return (CXType){CXType_Invalid, {NULL, NULL}};
    CXType type = clang_getCursorType(size);
    type.data[0] = *node->operand;
    return clang_getUnqualifiedType(type); /* which also works out its kind */
}
