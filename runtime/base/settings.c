/* Parses device settings and sizes, and reads the environment. */
#include "base/settings.h"

#include <ctype.h>
#include <pthread.h>

#include <stdlib.h>
#include <string.h>

static bool take(const char **text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool take_number(const char **text, uint64_t most, uint64_t *number) {
    const char *first = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text) {
        uint64_t digit = (uint64_t)(**text - '0');
        if (*number > (most - digit) / 10)
            return false;
        *number = *number * 10 + digit;
    }
    return *text != first;
}

static bool take_target(const char **text, Target *target) {
    static const char *const names[] = {
        [TARGET_AUTO] = "auto", [TARGET_SERIAL] = "serial", [TARGET_CPU] = "cpu", [TARGET_VULKAN] = "vulkan"};
    *text += strspn(*text, " ");
    size_t kind = 0;
    while (kind < COUNT_OF(names) && !take(text, names[kind]))
        kind++;
    if (kind == COUNT_OF(names))
        return false;
    *target = (Target){.kind = (TargetKind)kind, .index = BEST_DEVICE};
    if (kind == TARGET_VULKAN && take(text, ":")) {
        uint64_t index;
        if (!take_number(text, INT32_MAX, &index))
            return false;
        target->index = (int)index;
    }
    *text += strspn(*text, " ");
    return true;
}

/* Only devices can share a nest, and the CPU is one device. */
static bool has_sound_sums(const Setting *setting) {
    int cpus = 0;
    for (int i = 0; i < setting->count; i++) {
        Target target = setting->targets[i];
        bool is_in_sum = target.joins || (i + 1 < setting->count && setting->targets[i + 1].joins);
        cpus = (target.joins ? cpus : 0) + (target.kind == TARGET_CPU);
        if (is_in_sum && (cpus > 1 || target.kind == TARGET_AUTO || target.kind == TARGET_SERIAL))
            return false;
    }
    return true;
}

kiln_status kiln_parse_setting(const char *text, const char *source, Setting *setting) {
    Setting parsed = {0};
    const char *rest = text;
    bool understood, joins = false;
    do {
        if (parsed.count == MAX_TARGETS)
            return FAIL(KILN_ERROR_SETTING, "%s is '%.100s', which lists more than %d devices; shorten it", source,
                        text, MAX_TARGETS);
        understood = take_target(&rest, &parsed.targets[parsed.count]);
        parsed.targets[parsed.count++].joins = joins;
        joins = *rest == '+';
    } while (understood && (take(&rest, ",") || take(&rest, "+")));
    if (!understood || *rest)
        return FAIL(KILN_ERROR_SETTING,
                    "%s is '%.100s', which is not a device setting; use auto, serial, cpu, vulkan, vulkan:N, a list "
                    "such as vulkan,cpu, or a sum such as vulkan+cpu",
                    source, text);
    if (!has_sound_sums(&parsed))
        return FAIL(KILN_ERROR_SETTING,
                    "%s is '%.100s', but '+' joins only Vulkan devices and cpu, once; write a sum such as "
                    "vulkan:0+vulkan:1+cpu",
                    source, text);
    *setting = parsed;
    return KILN_OK;
}

static unsigned take_unit(const char **text) {
    static const char units[] = "KMGT";
    const char *unit = **text ? strchr(units, toupper((unsigned char)**text)) : NULL;
    if (unit) {
        ++*text;
        take(text, "i");
    }
    take(text, "B");
    return unit ? 10 * (unsigned)(unit - units + 1) : 0;
}

kiln_status kiln_parse_bytes(const char *text, const char *source, uint64_t *bytes) {
    const char *rest = text;
    uint64_t number;
    bool understood = take_number(&rest, ADDRESS_END, &number);
    unsigned shift = take_unit(&rest);
    if (!understood || *rest || number == 0 || number > ADDRESS_END >> shift)
        return FAIL(
            KILN_ERROR_SETTING,
            "%s is '%.100s', which is not a size; give a positive whole number of bytes, or one such as 512K, 64M "
            "or 2G",
            source, text);
    *bytes = number << shift;
    return KILN_OK;
}

static Environment environment;
_Atomic(const Environment *) kiln_known_environment;

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static kiln_status read_slices(void) {
    const char *text = variable("KILN_SLICES", "0"), *rest = text;
    if (take_number(&rest, 1 << 16, &environment.slices) && !*rest)
        return KILN_OK;
    return FAIL(KILN_ERROR_SETTING, "KILN_SLICES is '%.100s', which is not a count; give one from 0 to 65536", text);
}

const char *kiln_schedule_name(kiln_rt_schedule schedule) {
    static const char *const names[] = {
        [KILN_RT_PLAINLY] = "plain", [KILN_RT_IN_TILES] = "tiles", [KILN_RT_IN_ROWS] = "rows"};
    return names[schedule];
}

static kiln_status read_schedule(void) {
    const char *text = variable("KILN_SCHEDULE", "auto");
    for (int schedule = KILN_RT_PLAINLY; schedule <= KILN_RT_IN_ROWS; schedule++)
        if (strcmp(text, kiln_schedule_name(schedule)) == 0) {
            environment.forces_schedule = true;
            environment.schedule = schedule;
        }
    if (environment.forces_schedule || strcmp(text, "auto") == 0)
        return KILN_OK;
    return FAIL(KILN_ERROR_SETTING,
                "KILN_SCHEDULE is '%.100s', which is not a schedule; use auto, plain, tiles or rows", text);
}

static kiln_status read_memory_variables(void) {
    const char *memory = variable("KILN_MEMORY", "auto"), *limit = variable("KILN_MEMORY_LIMIT", NULL);
    environment.copy_memory = strcmp(memory, "copy") == 0;
    environment.memory_limit = UINT64_MAX;
    if (!environment.copy_memory && strcmp(memory, "auto") != 0)
        return FAIL(KILN_ERROR_SETTING, "KILN_MEMORY is '%.100s', which is not a memory setting; use copy or auto",
                    memory);
    const char *stack = variable("KILN_STACK_SIZE", NULL);
    if (stack)
        TRY(kiln_parse_bytes(stack, "KILN_STACK_SIZE", &environment.stack_bytes));
    const char *cache = variable("KILN_CPU_CACHE", NULL);
    if (cache)
        TRY(kiln_parse_bytes(cache, "KILN_CPU_CACHE", &environment.cpu_cache_bytes));
    return limit ? kiln_parse_bytes(limit, "KILN_MEMORY_LIMIT", &environment.memory_limit) : KILN_OK;
}

static void read_environment(void) {
    environment.trace = strcmp(variable("KILN_TRACE", "0"), "0") != 0;
    environment.distrusts_driver = strcmp(variable("KILN_INEXACT_DRIVER", "0"), "0") != 0;
    /* After a mistake the setting has no targets. */
    kiln_parse_setting(variable("KILN_DEVICE", "auto"), "KILN_DEVICE", &environment.setting);
    environment.setting_failure = *kiln_failure();
    environment.status = read_slices();
    if (environment.status == KILN_OK)
        environment.status = read_schedule();
    if (environment.status == KILN_OK)
        environment.status = read_memory_variables();
    environment.failure = *kiln_failure();
    atomic_store_explicit(&kiln_known_environment, &environment, memory_order_release);
}

const Environment *kiln_read_environment(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_environment);
    return &environment;
}
