/* Times kilnc and clang, each as a whole process, on the FFT sample. The build defines the paths. */
#include "measure.h"
#include "support/common.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_command(const void *context) {
    char *const *words = context;
    pid_t child;
    int status;
    if (posix_spawn(&child, words[0], NULL, NULL, words, environ) != 0 || waitpid(child, &status, 0) < 0 || status != 0)
        fail("%s failed", words[0]);
}

bool can_translate(void) { return access(BENCH_KILNC, X_OK) == 0 && access(BENCH_CLANG, X_OK) == 0; }

Figures measure_translation(bool quick) {
    char sample[] = BENCH_CHECKOUT "/samples/fft.c", headers[] = "-I" BENCH_CHECKOUT "/include";
    char translation[] = BENCH_SCRATCH "/timed-fft.c", object[] = BENCH_SCRATCH "/timed-fft.o";
    char *kilnc[] = {BENCH_KILNC, sample, "-o", translation, NULL};
    char *clang[] = {BENCH_CLANG, "-O2", "-c", headers, sample, "-o", object, NULL};
    return time_side_by_side((Contender){run_command, kilnc}, (Contender){run_command, clang}, quick);
}
