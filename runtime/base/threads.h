/* Starting the runtime's own threads. */
#ifndef KILN_THREADS_H
#define KILN_THREADS_H

#include <pthread.h>

/* As pthread_create, with a stack as large as the main thread's. The program's signals stay with its own threads. */
int kiln_start_thread(pthread_t *thread, void *(*run)(void *), void *context);

/* What debuggers and the profile call this thread. At most 15 characters. */
void kiln_name_thread(const char *name);

#endif
