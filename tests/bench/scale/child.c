/* A child writes its answer into a pipe. */
#include "child.h"

#include "support/common.h"

#include <errno.h>
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Gives each side its end of the pipe. */
static pid_t fork_with_pipe(int *end) {
    int ends[2];
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail("cannot start a process: %s", strerror(errno));
    close(ends[child != 0]);
    *end = ends[child == 0];
    return child;
}

static size_t collect(pid_t child, int end, void *answer, size_t size, const char *name) {
    size_t length = 0;
    for (ssize_t count; length < size && (count = read(end, (char *)answer + length, size - length)) > 0;)
        length += (size_t)count;
    close(end);
    int status;
    if (waitpid(child, &status, 0) != child || status != 0)
        fail("the run of %s failed", name);
    return length;
}

Measurement measure_in_child(Setup setup, Experiment *experiment, int64_t size) {
    Measurement measurement = {0};
    int end;
    pid_t child = fork_with_pipe(&end);
    if (child == 0) {
        setenv("KILN_DEVICE", setup.device, 1);
        setenv("KILN_MEMORY", setup.memory, 1);
        setenv("KILN_MEMORY_LIMIT", setup.limit, 1);
        measurement = experiment(size);
        exit(write(end, &measurement, sizeof measurement) != sizeof measurement);
    }
    collect(child, end, &measurement, sizeof measurement, setup.name);
    return measurement;
}

void read_command(char *const *words, char *output, size_t size) {
    int end;
    pid_t child = fork_with_pipe(&end);
    if (child == 0) {
        dup2(end, STDOUT_FILENO);
        execv(words[0], words);
        fail("cannot run %s: %s", words[0], strerror(errno));
    }
    output[collect(child, end, output, size - 1, words[0])] = 0;
}

double resident_mib(void) {
    char line[256], *second;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || !(second = strchr(line, ' ')))
        fail("cannot read /proc/self/statm");
    fclose(file);
    return strtod(second, NULL) * getpagesize() / MIB;
}

double peak_resident_mib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

void check_device(void) {
    kiln_call_stats call = kiln_last_call();
    const char *wanted = getenv("KILN_DEVICE");
    if (!wanted || call.kernels == 0 || !strstr(call.device, wanted))
        fail("the work ran on %s", call.device);
}
