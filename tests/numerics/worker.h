/* A child process with an environment of its own, because the runtime and the Vulkan loader read theirs only once. */
#ifndef WORKER_H
#define WORKER_H

#include <stdio.h>

typedef struct {
    FILE *requests, *replies;
} worker;

/* `assignments` is NAME=VALUE words between spaces. Call it before this process has used Kiln. */
worker start_worker(const char *assignments);

/* Calls work(job) there, on a copy of the job's bytes, and brings these back. Exits if the worker has died. */
void run_in_worker(const worker *there, void (*work)(void *job), void *job, size_t size);

#endif
