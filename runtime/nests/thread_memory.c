/* Each CPU thread's memory for stacks and a group's variables. Pages cost nothing until a kernel touches them. */
#include "base/host_memory.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define SMALLEST_MAPPING (256 * KIB)

static _Thread_local struct {
    void *begin;
    uint64_t size;
} own;

static pthread_key_t exit_key;
static bool has_exit_key;

static void unmap(void *unused) {
    (void)unused;
    if (own.size)
        munmap(own.begin, own.size);
    own.size = 0;
}

static void make_exit_key(void) { has_exit_key = pthread_key_create(&exit_key, unmap) == 0; }

/* Kernels have no way to fail here, so this is like any other lack of bookkeeping memory. */
static _Noreturn void out_of_memory(uint64_t bytes) {
    kiln_end_at_once("out of host memory: a kernel's thread needs %" PRIu64
                     " bytes for stacks and shared memory (%s); lower KILN_STACK_SIZE, or use smaller groups or arrays",
                     bytes, strerror(errno));
}

void *kiln_rt_thread_memory(kiln_u64 bytes) {
    if (own.size && bytes <= own.size)
        return own.begin;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_exit_key);
    unmap(NULL);
    uint64_t size = max_u64(bytes, SMALLEST_MAPPING);
    own.begin = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (own.begin == MAP_FAILED)
        out_of_memory(bytes);
    own.size = size;
    int users_errno = errno;
    madvise(own.begin, size, MADV_NOHUGEPAGE); /* or each of a group's stacks would take a huge page */
    errno = users_errno;
    if (has_exit_key)
        pthread_setspecific(exit_key, &own);
    return own.begin;
}
