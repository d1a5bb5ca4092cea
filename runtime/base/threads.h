/* Starting the runtime's own threads. */
#ifndef KILN_THREADS_H
#define KILN_THREADS_H

#include <pthread.h>

/* As pthread_create, but the program's signals stay with the program's threads. */
int kiln_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context);

/* What debuggers and the profile call this thread. At most 15 characters. */
void kiln_name_thread(const char *name);

#endif
