/* Choosing devices, handling errors, keeping data on a device, and measuring calls.
 *
 * With KILN_RUNTIME or __KILN__ these are the library's functions, and any thread may call them. Otherwise they are
 * inline, do nothing and need no library. */
#ifndef KILN_CONTROL_H
#define KILN_CONTROL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    KILN_OK = 0,
    KILN_ERROR_SETTING,       /* a device setting or an environment variable makes no sense */
    KILN_ERROR_NO_DEVICE,     /* no driver, or no such device */
    KILN_ERROR_UNSUPPORTED,   /* the device lacks a feature that the kernel needs */
    KILN_ERROR_LIMIT,         /* the call meets one of the device's limits */
    KILN_ERROR_OUT_OF_MEMORY, /* on the device or on the host */
    KILN_ERROR_RANGE,         /* a pointer leads outside the known ranges, or a kept range is misused */
    KILN_ERROR_DEVICE,        /* the driver failed */
    KILN_ERROR_KERNEL,        /* a kernel failed an assertion or a check, or ran out of stack */
    KILN_ERROR_USAGE          /* a launch's shape makes no sense, or an event is not one that can be waited for */
} kiln_status;

/* The message reads "FILE:LINE: what, why, what to do", and lasts until the handler returns. */
typedef void (*kiln_error_handler)(kiln_status status, const char *message, void *user);

/* C++ warns of members left out of an initialiser unless they have defaults. */
#if defined(__cplusplus) && __cplusplus >= 201402L
#define KILN_ZERO_BY_DEFAULT = {}
#else
#define KILN_ZERO_BY_DEFAULT
#endif

/* The options of KILN_LAUNCH. Zero means the default. */
typedef struct kiln_launch_options {
    int version KILN_ZERO_BY_DEFAULT;    /* set by the macro */
    int groups[3] KILN_ZERO_BY_DEFAULT;  /* of a grid kernel; 0 in dimension 1 or 2 means 1 */
    int threads[3] KILN_ZERO_BY_DEFAULT; /* in each group; likewise */
    const char *device KILN_ZERO_BY_DEFAULT;
    const char *spelled KILN_ZERO_BY_DEFAULT; /* set by the macro since version 2: tells a zero from an omission */
} kiln_launch_options;

/* What the trace says of one outermost call. */
__extension__ typedef struct kiln_call_stats {
    char device[64];
    long long kernels, threads, up_bytes, down_bytes, peak_bytes, pipelines, allocations;
    double total_ms, setup_ms, upload_ms, compute_ms, download_ms;
} kiln_call_stats;

/* An asynchronous call. All zeros is one that has succeeded. */
__extension__ typedef struct kiln_event {
    unsigned long long id;
} kiln_event;

/* Makes a call with options, as in KILN_LAUNCH(f(n, x), .device = "cpu"), and gives its kiln_status. */
#define KILN_LAUNCH(...) KILN_LAUNCH_WITH(__VA_ARGS__, )
#define KILN_LAUNCH_WITH(call, ...)                                                                                    \
    (kiln_launch_begin(KILN_LAUNCH_OPTIONS(__VA_ARGS__), __FILE__, __LINE__), (void)(call), kiln_launch_end())
/* The same without waiting; it gives a kiln_event. The arguments' values are taken at once. Calls that touch the same
 * data run in the order made, and the program leaves that data alone until kiln_wait. */
#define KILN_ASYNC(...) KILN_ASYNC_WITH(__VA_ARGS__, )
#define KILN_ASYNC_WITH(call, ...)                                                                                     \
    (kiln_async_begin(KILN_LAUNCH_OPTIONS(__VA_ARGS__), #call, __FILE__, __LINE__), (void)(call), kiln_async_end())
#ifdef __cplusplus
#define KILN_LAUNCH_OPTIONS(...)                                                                                       \
    (&static_cast<const kiln_launch_options &>(kiln_launch_options{.version = 2, __VA_ARGS__.spelled = #__VA_ARGS__}))
#else
#define KILN_LAUNCH_OPTIONS(...)                                                                                       \
    (__extension__ & (kiln_launch_options){.version = 2, __VA_ARGS__.spelled = #__VA_ARGS__})
#endif

/* Without this, gcc takes a pointer to const for a read, and warns where an output array is kept before it is filled.
 */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define KILN_ADDRESS_ONLY __attribute__((__access__(__none__, 1)))
#else
#define KILN_ADDRESS_ONLY
#endif

#if defined(KILN_RUNTIME) || defined(__KILN__)

/* Sets this thread's device, in KILN_DEVICE's grammar. Null goes back to KILN_DEVICE. */
kiln_status kiln_use_device(const char *setting);
/* Sets the handler for all threads. Null goes back to printing the error and exiting. */
void kiln_on_error(kiln_error_handler handler, void *user);

/* The range stays on a device between calls. Release or discard it before it is freed. */
KILN_ADDRESS_ONLY kiln_status kiln_keep(const void *pointer, size_t bytes);
/* The host is about to read this part. */
kiln_status kiln_fetch(void *pointer, size_t bytes);
/* The host has written this part. */
KILN_ADDRESS_ONLY kiln_status kiln_changed(const void *pointer, size_t bytes);
/* Fetches what is newer in the kept range that holds the pointer, then forgets the range. */
KILN_ADDRESS_ONLY kiln_status kiln_release(const void *pointer);
/* Forgets it without fetching. */
KILN_ADDRESS_ONLY kiln_status kiln_discard(const void *pointer);

/* Whether kiln_wait would return at once. */
int kiln_done(kiln_event event);
/* Waits for the call and gives its status. Call it once for each event, from any thread. */
kiln_status kiln_wait(kiln_event event);

/* Turns this thread's measuring on or off. While it is on, each phase of a call is waited for, so as to time it. */
void kiln_collect_stats(int on);
/* This thread's latest outermost call, data function or awaited call while measuring was on. */
kiln_call_stats kiln_last_call(void);

/* The macros' own. They give errors the caller's file and line. */
void kiln_launch_begin(const kiln_launch_options *options, const char *file, int line);
kiln_status kiln_launch_end(void);
void kiln_async_begin(const kiln_launch_options *options, const char *call, const char *file, int line);
kiln_event kiln_async_end(void);
kiln_status kiln_wait_at(kiln_event event, const char *file, int line);
kiln_status kiln_use_device_at(const char *setting, const char *file, int line);
KILN_ADDRESS_ONLY kiln_status kiln_keep_at(const void *pointer, size_t bytes, const char *file, int line);
kiln_status kiln_fetch_at(void *pointer, size_t bytes, const char *file, int line);
KILN_ADDRESS_ONLY kiln_status kiln_changed_at(const void *pointer, size_t bytes, const char *file, int line);
KILN_ADDRESS_ONLY kiln_status kiln_release_at(const void *pointer, const char *file, int line);
KILN_ADDRESS_ONLY kiln_status kiln_discard_at(const void *pointer, const char *file, int line);

#define kiln_wait(...) kiln_wait_at(__VA_ARGS__, __FILE__, __LINE__)
#define kiln_use_device(setting) kiln_use_device_at(setting, __FILE__, __LINE__)
#define kiln_keep(pointer, bytes) kiln_keep_at(pointer, bytes, __FILE__, __LINE__)
#define kiln_fetch(pointer, bytes) kiln_fetch_at(pointer, bytes, __FILE__, __LINE__)
#define kiln_changed(pointer, bytes) kiln_changed_at(pointer, bytes, __FILE__, __LINE__)
#define kiln_release(pointer) kiln_release_at(pointer, __FILE__, __LINE__)
#define kiln_discard(pointer) kiln_discard_at(pointer, __FILE__, __LINE__)

#else

static __inline__ kiln_status kiln_use_device(const char *setting) { return (void)setting, KILN_OK; }
static __inline__ void kiln_on_error(kiln_error_handler handler, void *user) { (void)handler, (void)user; }

KILN_ADDRESS_ONLY static __inline__ kiln_status kiln_keep(const void *pointer, size_t bytes) {
    return (void)pointer, (void)bytes, KILN_OK;
}
static __inline__ kiln_status kiln_fetch(void *pointer, size_t bytes) { return (void)pointer, (void)bytes, KILN_OK; }
KILN_ADDRESS_ONLY static __inline__ kiln_status kiln_changed(const void *pointer, size_t bytes) {
    return (void)pointer, (void)bytes, KILN_OK;
}
KILN_ADDRESS_ONLY static __inline__ kiln_status kiln_release(const void *pointer) { return (void)pointer, KILN_OK; }
KILN_ADDRESS_ONLY static __inline__ kiln_status kiln_discard(const void *pointer) { return (void)pointer, KILN_OK; }

static __inline__ void kiln_collect_stats(int on) { (void)on; }
static __inline__ kiln_call_stats kiln_last_call(void) {
    kiln_call_stats stats = {"serial", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    return stats;
}

static __inline__ void kiln_launch_begin(const kiln_launch_options *options, const char *file, int line) {
    (void)options, (void)file, (void)line;
}
static __inline__ kiln_status kiln_launch_end(void) { return KILN_OK; }

static __inline__ void kiln_async_begin(const kiln_launch_options *options, const char *call, const char *file,
                                        int line) {
    (void)options, (void)call, (void)file, (void)line;
}
static __inline__ kiln_event kiln_async_end(void) {
    kiln_event event = {0};
    return event;
}
static __inline__ int kiln_done(kiln_event event) { return (void)event, 1; }
static __inline__ kiln_status kiln_wait(kiln_event event) { return (void)event, KILN_OK; }

#endif

#ifdef __cplusplus
}
#endif

#endif
