/* The grammar of device settings, and the KILN_* environment variables. */
#ifndef KILN_SETTINGS_H
#define KILN_SETTINGS_H

#include "base/base.h"

#include <stdatomic.h>

typedef enum { TARGET_AUTO, TARGET_SERIAL, TARGET_CPU, TARGET_VULKAN } TargetKind;

enum { BEST_DEVICE = -1, MAX_TARGETS = 8 };

typedef struct {
    TargetKind kind;
    int index;  /* of a Vulkan device, or BEST_DEVICE */
    bool joins; /* it shares each nest with the target before it */
} Target;

/* The devices to try, in order. */
typedef struct {
    int count;
    Target targets[MAX_TARGETS];
} Setting;

/* `source` tells the user where a bad text came from. */
kiln_status kiln_parse_setting(const char *text, const char *source, Setting *setting);
kiln_status kiln_parse_bytes(const char *text, const char *source, uint64_t *bytes);

/* As KILN_SCHEDULE and the trace spell it. */
const char *kiln_schedule_name(kiln_rt_schedule schedule);

typedef struct {
    bool trace, copy_memory, distrusts_driver;
    bool forces_schedule;
    kiln_rt_schedule schedule;
    uint64_t memory_limit;
    uint64_t stack_bytes, cpu_cache_bytes, slices; /* 0 if not set */
    Setting setting;
    /* KILN_DEVICE can be overridden, so a mistake there is kept apart from one in the others. */
    kiln_status status;
    Failure setting_failure, failure;
} Environment;

extern _Atomic(const Environment *) kiln_known_environment;
const Environment *kiln_read_environment(void);

/* Read once, at the first use. */
static inline const Environment *kiln_environment(void) {
    const Environment *known = atomic_load_explicit(&kiln_known_environment, memory_order_acquire);
    return known ? known : kiln_read_environment();
}

#endif
