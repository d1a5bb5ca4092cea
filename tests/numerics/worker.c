/* Workers are forks, so a function has the same address in each. */
#include "worker.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    void (*work)(void *job);
    size_t size;
} request;

static void require(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

static void assign(const char *assignments) {
    char *words = strdup(assignments);
    require(words, "out of memory");
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) {
        char *value = strchr(word, '=');
        require(value, "a column is made of NAME=VALUE words");
        *value++ = 0;
        setenv(word, value, 1);
    }
    free(words);
}

static void serve(worker self) {
    for (request next; fread(&next, sizeof next, 1, self.requests) == 1;) {
        void *job = malloc(next.size);
        require(job && fread(job, next.size, 1, self.requests) == 1, "a worker cannot read its job");
        next.work(job);
        require(fwrite(job, next.size, 1, self.replies) == 1 && fflush(self.replies) == 0, "a worker cannot reply");
        free(job);
    }
}

worker start_worker(const char *assignments) {
    int requests[2], replies[2];
    require(pipe(requests) == 0 && pipe(replies) == 0, "cannot make a pipe");
    pid_t child = fork();
    require(child >= 0, "cannot start a worker");
    int mine = child != 0;
    close(requests[!mine]);
    close(replies[mine]);
    worker ends = {fdopen(requests[mine], mine ? "w" : "r"), fdopen(replies[!mine], mine ? "r" : "w")};
    require(ends.requests && ends.replies, "out of memory");
    if (child)
        return ends;
    assign(assignments);
    serve(ends);
    exit(0);
}

void run_in_worker(const worker *there, void (*work)(void *job), void *job, size_t size) {
    request next = {work, size};
    require(fwrite(&next, sizeof next, 1, there->requests) == 1 && fwrite(job, size, 1, there->requests) == 1 &&
                fflush(there->requests) == 0 && fread(job, size, 1, there->replies) == 1,
            "a worker has died");
}
