/* Writes events as they come, so that memory stays flat. The format lets the closing bracket be missing, so a program
 * that crashes still leaves all but its last events. Numbers are printed as integers, which no locale changes. */
#include "base/timeline.h"

#include "base/cancelling.h"
#include "base/stats.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MOST_EVENTS = 1000000, /* viewers take little more */
    LONGEST_TEXT = 1000,
    LONGEST_EVENT = 32 * LONGEST_TEXT,
    MOST_DEVICES = 64,
    FIRST_DEVICE_TRACK = 1 << 30, /* above every thread's track */
    THREAD_ID_BITS = 22
};

bool kiln_is_profiling;

static struct {
    pthread_mutex_t lock;
    int file, error;
    char path[PATH_MAX];
    double started;
    long events;
    const char *devices[MOST_DEVICES];
    size_t used;
    char buffer[4 * LONGEST_EVENT];
} timeline = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void flush(void) {
    NO_CANCELLING;
    for (size_t done = 0; done < timeline.used && !timeline.error;) {
        ssize_t size = write(timeline.file, timeline.buffer + done, timeline.used - done);
        if (size >= 0)
            done += (size_t)size;
        else if (errno != EINTR)
            timeline.error = errno;
    }
    timeline.used = 0;
}

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...) {
    va_list values;
    va_start(values, format);
    timeline.used +=
        (size_t)vsnprintf(timeline.buffer + timeline.used, sizeof timeline.buffer - timeline.used, format, values);
    va_end(values);
}

/* Of the well-formed UTF-8 character that starts here, or 0. */
static int character_length(const unsigned char *text) {
    int length = text[0] < 0xc2 || text[0] > 0xf4 ? 0 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    unsigned least = text[0] == 0xe0 ? 0xa0 : text[0] == 0xf0 ? 0x90 : 0x80;
    unsigned most = text[0] == 0xed ? 0x9f : text[0] == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (text[i] < least || text[i] > most)
            return 0;
    return length;
}

/* Within a string. A byte that is not UTF-8 is taken for Latin-1. */
static void put_text(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at && (const char *)at < text + LONGEST_TEXT;) {
        int length = *at >= ' ' && *at < 0x7f && *at != '"' && *at != '\\' ? 1 : character_length(at);
        if (length)
            memcpy(timeline.buffer + timeline.used, at, (size_t)length);
        else
            put("\\u%04x", *at);
        timeline.used += (size_t)length;
        at += length ? length : 1;
    }
}

static void put_microseconds(const char *key, int64_t nanoseconds) {
    put(",\"%s\":%" PRId64 ".%03" PRId64, key, nanoseconds / 1000, nanoseconds % 1000);
}

static int64_t nanoseconds_at(double seconds) {
    return seconds > timeline.started ? (int64_t)((seconds - timeline.started) * 1e9) : 0;
}

static void name_track(int track, const char *name) {
    put(",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"", getpid(), track);
    put_text(name);
    put("\"}}");
}

static _Thread_local int helpers_track;

void kiln_share_helpers_track(pid_t helped, int helper) { helpers_track = (helper + 1) << THREAD_ID_BITS | helped; }

static int thread_track(void) {
    static _Thread_local bool is_named;
    int track = helpers_track ? helpers_track : gettid();
    char name[16];
    if (!is_named && pthread_getname_np(pthread_self(), name, sizeof name) == 0)
        name_track(track, name);
    is_named = true;
    return track;
}

static int device_track(const char *device) {
    int i = 0;
    while (i < MOST_DEVICES - 1 && timeline.devices[i] && timeline.devices[i] != device)
        i++;
    if (!timeline.devices[i])
        name_track(FIRST_DEVICE_TRACK + i, timeline.devices[i] = device);
    return FIRST_DEVICE_TRACK + i;
}

static void put_happening(const Happening *happening) {
    int track = happening->device ? device_track(happening->device) : thread_track();
    put(",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"cat\":\"%s\",\"name\":\"", getpid(), track, happening->category);
    put_text(happening->name);
    put("\"");
    int64_t begin = nanoseconds_at(happening->begin), end = nanoseconds_at(happening->end);
    put_microseconds("ts", begin);
    put_microseconds("dur", end > begin ? end - begin : 0);
    put(",\"args\":{\"bytes\":%" PRIu64, happening->bytes);
    if (happening->ran_on)
        put(",\"device\":\"%s\"", happening->ran_on);
    if (happening->file) {
        put(",\"site\":\"");
        put_text(happening->file);
        put(":%d\"", happening->line);
    }
    put("}}");
}

void kiln_add_to_timeline(const Happening *happening) {
    int users_errno = errno;
    pthread_mutex_lock(&timeline.lock);
    if (timeline.file >= 0 && timeline.events++ < MOST_EVENTS)
        put_happening(happening);
    if (timeline.used > sizeof timeline.buffer - LONGEST_EVENT)
        flush();
    pthread_mutex_unlock(&timeline.lock);
    errno = users_errno;
}

void kiln_mark_phase(const char *name, double begin, uint64_t bytes) {
    if (kiln_is_profiling)
        kiln_add_to_timeline(
            &(Happening){.name = name, .category = "phase", .begin = begin, .end = kiln_now(), .bytes = bytes});
}

/* False if another process, such as a second rank, is writing it. */
static bool open_own(void) {
    timeline.file = open(timeline.path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (timeline.file >= 0 && flock(timeline.file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(timeline.file);
        timeline.file = -1;
        return false;
    }
    return true;
}

static void stop_in_child(void) {
    if (timeline.file >= 0)
        close(timeline.file);
    kiln_is_profiling = false;
}

kiln_status kiln_open_timeline(const char *path) {
    size_t length = strlen(path), stem = length > 5 && strcmp(path + length - 5, ".json") == 0 ? length - 5 : length;
    if (length + 16 > sizeof timeline.path)
        return FAIL(KILN_ERROR_SETTING, "KILN_PROFILE is too long for a file's name; shorten it");
    memcpy(timeline.path, path, length + 1);
    if (!open_own()) {
        snprintf(timeline.path + stem, sizeof timeline.path - stem, ".%d%s", getpid(), path + stem);
        open_own();
    }
    /* A pipe or a terminal cannot be emptied, and need not be. */
    if (timeline.file < 0 || (ftruncate(timeline.file, 0) != 0 && errno != EINVAL))
        return FAIL(KILN_ERROR_SETTING, "KILN_PROFILE is '%.300s', which cannot be written: %s; name another file",
                    path, strerror(errno));
    timeline.started = kiln_now();
    put("[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"", getpid());
    put_text(program_invocation_short_name);
    put("\"}}");
    pthread_atfork(NULL, NULL, stop_in_child);
    kiln_is_profiling = true;
    return KILN_OK;
}

const char *kiln_close_timeline(void) {
    pthread_mutex_lock(&timeline.lock);
    put("]\n");
    flush();
    if (close(timeline.file) != 0 && !timeline.error)
        timeline.error = errno;
    timeline.file = -1;
    if (timeline.error)
        fprintf(stderr, "kiln: warning: the timeline in %s is cut short: %s\n", timeline.path,
                strerror(timeline.error));
    else if (timeline.events > MOST_EVENTS)
        fprintf(stderr, "kiln: warning: the timeline has only the first %d of %ld events; the summary counts all\n",
                MOST_EVENTS, timeline.events);
    const char *path = timeline.error ? NULL : timeline.path;
    pthread_mutex_unlock(&timeline.lock);
    return path;
}
