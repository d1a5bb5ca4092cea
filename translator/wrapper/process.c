#include "wrapper/process.h"

#include "base/diagnostics.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 100000, OPEN_FOLDERS = 8, KILLED = 128 };

static char *scratch;
static volatile sig_atomic_t child, caught;

static void pass_signal_on(int number) {
    caught = number;
    if (child)
        kill(child, number);
}

static void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], pass_signal_on) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void finish(int status) {
    if (scratch)
        nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    release_all_memory();
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
    exit(status);
}

void fail(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    report(&(Diagnostics){.program = "kiln-cc"}, SEVERITY_ERROR, (Span){0}, "%s", format_list(pattern, arguments));
    va_end(arguments);
    finish(1);
}

const char *scratch_folder(void) {
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    if (!scratch && !(scratch = mkdtemp(format("%s/kiln-cc-XXXXXX", parent))))
        fail("cannot make a folder in '%s': %s; set TMPDIR to a place that can be written", parent, strerror(errno));
    return scratch;
}

const char *scratch_path(const char *name) {
    static int count;
    const char *folder = format("%s/%d", scratch_folder(), count++);
    if (mkdir(folder, S_IRWXU) != 0)
        fail("cannot make '%s': %s", folder, strerror(errno));
    return format("%s/%s", folder, name);
}

void save_text(const char *path, const Text *text, const char *mode) {
    FILE *file = fopen(path, mode);
    bool is_written = file && fwrite(text_string(text), 1, text->size, file) == text->size;
    if (!file || fclose(file) != 0 || !is_written)
        fail("cannot write '%s': %s", path, strerror(errno));
}

/* Null-terminated. Arguments that came in a response file may be too many for a command line. */
static StringList whole_command(Process process) {
    StringList words = {0};
    Text text = {0};
    append_words(&words, process.program);
    text_add(&text, process.takes_lines ? join(process.arguments, "\n") : quote_words(process.arguments));
    if (text.size > LONGEST_COMMAND) {
        const char *path = scratch_path("arguments");
        save_text(path, &text, "wb");
        PUSH(words, format("@%s", path));
    } else {
        append_words(&words, process.arguments);
    }
    PUSH(words, NULL);
    return words;
}

static pid_t start(StringList words, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output >= 0) {
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    pid_t started = 0;
    int cause = posix_spawnp(&started, words.items[0], &actions, NULL, (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause)
        fail("cannot run '%s': %s; KILN_CC names the compiler", words.items[0], strerror(cause));
    return started;
}

static void read_all(int from, Text *text) {
    char block[1 << 16];
    for (ssize_t size = 0; (size = read(from, block, sizeof block)) > 0;)
        text_append(text, block, (size_t)size);
}

int run_process(Process process) {
    int ends[2] = {-1, -1}, status = 0;
    catch_signals();
    if (caught)
        finish(1);
    if (process.output && pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
    child = start(whole_command(process), ends[1]);
    if (process.output) {
        close(ends[1]);
        read_all(ends[0], process.output);
        close(ends[0]);
    }
    if (waitpid(child, &status, 0) < 0)
        fail("cannot wait for '%s': %s", process.program.items[0], strerror(errno));
    child = 0;
    if (caught)
        finish(1);
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
        fail("'%s' was ended by a signal: %s", process.program.items[0], strsignal(WTERMSIG(status)));
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}
