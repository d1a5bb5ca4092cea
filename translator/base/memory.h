/* The arena that holds everything one translation makes, and growable lists in it. It is for one thread at a time. */
#ifndef KILN_BASE_MEMORY_H
#define KILN_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed memory that lasts until release_all_memory. Ends the program if there is none. */
__attribute__((returns_nonnull, malloc)) void *allocate(size_t size);
__attribute__((returns_nonnull)) void *duplicate(const void *bytes, size_t size);
void release_all_memory(void);

#define NEW(T, ...) ((T *)duplicate(&(T){__VA_ARGS__}, sizeof(T)))
#define NEW_ARRAY(T, count) ((T *)allocate(sizeof(T) * (size_t)(count)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* A zeroed list is empty. Copies share their items, so only one of them may grow. */
#define LIST(T)                                                                                                        \
    struct {                                                                                                           \
        T *items;                                                                                                      \
        int count, capacity;                                                                                           \
    }

__attribute__((returns_nonnull)) void *list_with_room(void *items, int count, int *capacity, size_t item_size);

#define PUSH(list, ...)                                                                                                \
    do {                                                                                                               \
        __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                                             \
        (list).items =                                                                                                 \
            list_with_room((void *)(list).items, (list).count, &(list).capacity, sizeof(__typeof__(pushed_)[1]));      \
        (list).items[(list).count++] = pushed_;                                                                        \
    } while (0)

#define LAST(list) ((list).items[(list).count - 1])

/* Declares `item`, and its index as `item_at`. The list may grow meanwhile; break and continue work. */
#define FOR_EACH(item, list)                                                                                           \
    for (int item##_at = 0, item##_go = 1; item##_go && item##_at < (list).count; item##_go = !item##_go, item##_at++) \
        for (__typeof__(*(list).items) item = (list).items[item##_at]; item##_go; item##_go = !item##_go)

#define FOR_EACH_REVERSED(item, list)                                                                                  \
    for (int item##_at = (list).count - 1, item##_go = 1; item##_go && item##_at >= 0;                                 \
         item##_go = !item##_go, item##_at--)                                                                          \
        for (__typeof__(*(list).items) item = (list).items[item##_at]; item##_go; item##_go = !item##_go)

/* For lists of pointers: the index of `item`, or -1. */
#define INDEX_OF(list, item) index_of_pointer((const void *)(list).items, (list).count, (item))
#define CONTAINS(list, item) (INDEX_OF(list, item) >= 0)
#define ADD_ONCE(list, item)                                                                                           \
    do {                                                                                                               \
        if (!CONTAINS(list, item))                                                                                     \
            PUSH(list, item);                                                                                          \
    } while (0)

int index_of_pointer(const void *items, int count, const void *item);

typedef LIST(const char *) StringList;

#endif
