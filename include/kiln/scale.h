/* For deep and long kernels: the size of their stacks, and reports of their progress.
 *
 * With KILN_RUNTIME or __KILN__ these are the library's functions, and any thread may call them. Otherwise they are
 * inline, do nothing and need no library. */
#ifndef KILN_SCALE_H
#define KILN_SCALE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of one loop nest or grid kernel. */
__extension__ typedef struct kiln_progress {
    const char *file;
    int line;
    long long done, total; /* iterations, or a grid's groups */
} kiln_progress;

/* It runs in the middle of a kernel, so it must return, and must neither call Kiln nor touch the kernel's data. */
typedef void (*kiln_progress_handler)(const kiln_progress *progress, void *user);

#if defined(KILN_RUNTIME) || defined(__KILN__)

/* Sets the stack of each thread of a recursive kernel, on every device. 0 goes back to KILN_STACK_SIZE, or without that
 * to stacks that grow as needed. */
void kiln_set_stack_size(size_t bytes);

/* Sets the handler for all threads; null removes it. A nest that runs for over 100 ms calls it about that often, on the
 * thread that runs the compute function, and last with `done` equal to `total`. */
void kiln_on_progress(kiln_progress_handler handler, void *user);

#else

static __inline__ void kiln_set_stack_size(size_t bytes) { (void)bytes; }
static __inline__ void kiln_on_progress(kiln_progress_handler handler, void *user) { (void)handler, (void)user; }

#endif

#ifdef __cplusplus
}
#endif

#endif
