/* What every part of the runtime uses: addresses, growing arrays and the failure on its way to the user. */
#ifndef KILN_BASE_H
#define KILN_BASE_H

#include <kiln/abi.h>
#include <kiln/control.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Host and device addresses are numbers here: most of them are compared and shifted, never followed. */
typedef uint64_t Address;
#define ADDRESS_END ((Address)1 << 62) /* above every address, with room to add to it */

KILN_ADDRESS_ONLY static inline Address address_of(const volatile void *pointer) { return (uintptr_t)pointer; }
static inline char *pointer_to(Address address) { return (char *)(uintptr_t)address; }

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }
static inline uint64_t round_up(uint64_t a, uint64_t unit) { return divide_up(a, unit) * unit; }
static inline uint64_t round_down(uint64_t a, uint64_t unit) { return a - a % unit; }

static inline uint64_t hash_in(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* Start with a hash of 0. */
uint64_t kiln_hash(uint64_t hash, const void *bytes, size_t size);

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* These two serve bookkeeping, which cannot be left half done: they exit with an error if the host has no memory. */
void *kiln_zeroed(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *kiln_grown(void *items, size_t *room, size_t wanted, size_t size) __attribute__((returns_nonnull));

/* For a failure that nothing can return. Locks may be held, lists half changed and other threads waiting for this one,
 * so exit handlers, which may call the runtime or wait for it, do not run. */
_Noreturn void kiln_end_at_once(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* For that error: null, or gives the file and line of the thread's call, if it is in one. */
extern const char *(*kiln_find_site)(int *line);

/* A growing array. All zeros is empty; free `at` when done. */
#define VECTOR(type)                                                                                                   \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t count, room;                                                                                            \
    }
/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers */
#define RESERVE(vector, wanted)                                                                                        \
    (!(vector).at || (wanted) > (vector).room                                                                          \
         ? (void)((vector).at = kiln_grown((vector).at, &(vector).room, wanted, sizeof *(vector).at))                  \
         : (void)0)
#define PUSH(vector, ...) (RESERVE(vector, (vector).count + 1), (void)((vector).at[(vector).count++] = (__VA_ARGS__)))
/* Turns `removed` items at `index` into `added` ones, which the caller fills. */
#define SPLICE(vector, index, removed, added)                                                                          \
    (RESERVE(vector, (vector).count - (removed) + (added)),                                                            \
     __builtin_memmove((vector).at + (index) + (added), (vector).at + (index) + (removed),                             \
                       ((vector).count - (index) - (removed)) * sizeof *(vector).at),                                  \
     (void)((vector).count = (vector).count - (removed) + (added)))
/* NOLINTEND(bugprone-sizeof-expression) */

/* A failure travels up as a status. Its words wait with the thread until a public function reports them. */
typedef struct {
    const char *file; /* null, unless the failure has a better place than the call's site */
    int line;
    char text[768];
} Failure;

Failure *kiln_failure(void);
void kiln_describe_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FAIL(status, ...) (kiln_describe_failure(__VA_ARGS__), status)

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        kiln_status tried = (call);                                                                                    \
        if (tried != KILN_OK)                                                                                          \
            return tried;                                                                                              \
    } while (0)

/* For a run of steps that must all be taken. */
static inline kiln_status first_failure(kiln_status earlier, kiln_status later) { return earlier ? earlier : later; }

#endif
