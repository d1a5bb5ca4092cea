/* Runs the plain build and records every byte that it touches.
 *
 * That build is compiled with -fsanitize=thread, which calls a hook before each access. The hooks are the ones below,
 * not the sanitizer's, so the very text that kilnc reads tells how large its arrays must be. */
#include "driver.h"

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>

enum { WINDOW = 2 * REACH, ROTATIONS = 4096, ACCESS_LIMIT = 4000000, STACK_REACH = 1 << 16, INDEX_LIMIT = 200 };

/* The gap turns an access just outside one window into a miss, not a hit in the next. */
static _Alignas(16) struct {
    char bytes[WINDOW], gap[8 * WINDOW];
} windows[MAX_ARRAYS];
static bool written[MAX_ARRAYS][WINDOW];
static uint64_t pools[CONTENTS_COUNT][WINDOW / 8 + ROTATIONS];
static Observation observations[MAX_ARRAYS];
static sigjmp_buf escape;
static long accesses;
static uintptr_t callers_stack;

/* Near a power of two, or its negative, more often than not. */
static uint64_t edge_value(uint64_t seed) {
    static const int powers[] = {0, 1, 7, 8, 15, 16, 31, 32, 63};
    uint64_t choice = scramble(seed), noise = scramble(choice);
    uint64_t value = choice % 3 ? (1UL << powers[noise % 9]) + (noise >> 8) % 4 - 2 : noise >> (choice >> 8) % 64;
    return choice >> 63 ? -value : value;
}

static void fill_pools(void) {
    int32_t offset = 0;
    for (size_t at = 0; at < sizeof pools[0] / 8; at++) {
        pools[RANDOM][at] = scramble(at);
        pools[SPARSE][at] = scramble(at) & 0x0000000300000003UL;
        pools[EDGES][at] = edge_value(at);
    }
    for (size_t at = 0; at < sizeof pools[0]; at += 4) {
        int32_t i = ((int32_t)at - REACH) / 4, index = (int32_t)(scramble(at) % INDEX_LIMIT);
        int32_t shuffled = (i & ~15) | ((i * 7 + 3) & 15);
        memcpy((char *)pools[INDEXES] + at, &index, 4);
        memcpy((char *)pools[PERMUTATION] + at, &shuffled, 4);
        memcpy((char *)pools[OFFSETS] + at, &offset, 4);
        offset += i >= 0 ? index % 5 : 0;
    }
}

static void give_up(int signal_number) { siglongjmp(escape, signal_number); }

void observe_setup(void) { fill_pools(); }

Observation *observation_of(int array) { return &observations[array]; }

char *observe_prepare(int array, Contents contents, unsigned long seed) {
    bool rotates = contents != PERMUTATION && contents != OFFSETS;
    const char *pool = (const char *)(pools[contents] + (rotates ? seed % ROTATIONS : 0));
    Observation *observed = &observations[array];
    memset(written[array] + REACH + observed->begin, 0, (size_t)(observed->end - observed->begin));
    memcpy(windows[array].bytes, pool, WINDOW);
    *observed = (Observation){pool + REACH, windows[array].bytes + REACH, written[array] + REACH, 0, 0, false};
    return windows[array].bytes + REACH;
}

bool observe_call(Entry *entry, const long *scalars, char *const *arrays, unsigned long *value) {
    /* Undefined behaviour traps. A wild update faults before its hook, which clang calls only for the store. */
    static const int signals[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGVTALRM};
    enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };
    struct sigaction previous[SIGNAL_COUNT];
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = give_up}, &previous[i]);
    accesses = 0;
    callers_stack = (uintptr_t)__builtin_frame_address(0);
    /* A counter that has wrapped may run for long without touching memory. */
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = 1}, NULL);
    if (sigsetjmp(escape, 1) == 0)
        *value = entry(scalars, arrays);
    else
        accesses = ACCESS_LIMIT + 1;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(signals[i], &previous[i], NULL);
    return accesses <= ACCESS_LIMIT;
}

static bool is_on_stack(const void *address) {
    return (uintptr_t)address - callers_stack + STACK_REACH < 2UL * STACK_REACH;
}

static void record(const void *address, long size, bool writes) {
    if (++accesses > ACCESS_LIMIT)
        give_up(1);
    if (is_on_stack(address))
        return;
    uintptr_t distance = (uintptr_t)address - (uintptr_t)windows, array = distance / sizeof windows[0];
    long at = (long)(distance % sizeof windows[0]) - REACH;
    if (array >= MAX_ARRAYS || at + size > REACH)
        give_up(1);
    Observation *observed = &observations[array];
    observed->touched = true;
    observed->begin = at < observed->begin ? at : observed->begin;
    observed->end = at + size > observed->end ? at + size : observed->end;
    if (writes)
        memset(written[array] + REACH + at, 1, (size_t)size);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names. */
#define HOOKS(size)                                                                                                    \
    void __tsan_read##size(void *address) { record(address, size, false); }                                            \
    void __tsan_write##size(void *address) { record(address, size, true); }
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
void __tsan_read_range(void *address, long size) { record(address, size, false); }
void __tsan_write_range(void *address, long size) { record(address, size, true); }
void *__tsan_memcpy(void *to, const void *from, size_t size) {
    /* An initialiser is copied from constant data. */
    if (!is_on_stack(to))
        record(from, (long)size, false);
    record(to, (long)size, true);
    return memmove(to, from, size);
}
void *__tsan_memset(void *to, int byte, size_t size) { return memset(to, byte, size); }
void __tsan_func_entry(void *caller) { (void)caller; }
void __tsan_func_exit(void) {}
void __tsan_init(void) {}
/* NOLINTEND(bugprone-reserved-identifier) */
