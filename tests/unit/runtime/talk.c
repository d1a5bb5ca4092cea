/* The descriptors of talk.h's nest, and its C twin. */
#include "talk.h"

#include "support.h"

#include <stddef.h>
#include <stdio.h>
#include <unistd.h>

#include "talk_spirv.h"

enum { PRINTS, FAILS, OVERFLOWS };

Talk talk_on(uint32_t *words, uint32_t count) {
    return (Talk){.words = words, .count = count, .lines = 1, .fail_from = UINT32_MAX};
}

static uint32_t lines_of(const Talk *talk, uint32_t i) {
    return talk->print_every && i % talk->print_every == 0 ? talk->lines : 0;
}

char *talk_in_plain_c(Talk talk) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (uint32_t i = 0; i < talk.count && i <= talk.fail_from; i++) {
        for (uint32_t line = 0; line < lines_of(&talk, i); line++)
            fprintf(stream, "%u %u\n", i, talk.words[i] + line);
        talk.words[i] = talk.words[i] * 3 + talk.salt + talk.threads;
    }
    fclose(stream);
    return text;
}

static void run_thread(const Talk *talk, uint32_t i) {
    uint32_t value = talk->words[i];
    for (uint32_t line = 0; line < lines_of(talk, i); line++) {
        kiln_rt_log(i, KILN_RT_LOG_NUMBER, i);
        kiln_rt_log(i, KILN_RT_LOG_NUMBER, value + line);
        kiln_rt_log(i, KILN_RT_LOG_MESSAGE, PRINTS);
    }
    if (i >= talk->fail_from) {
        kiln_rt_log(i, KILN_RT_LOG_NUMBER, i);
        kiln_rt_log(i, KILN_RT_LOG_MESSAGE, FAILS);
    } else if (talk->depth > kiln_rt_stack_bytes()) {
        kiln_rt_log(i, KILN_RT_LOG_MESSAGE, OVERFLOWS);
    } else {
        if (talk->depth)
            ((volatile char *)kiln_rt_thread_memory(kiln_rt_stack_bytes()))[talk->depth - 1] = 1;
        if (talk->has_workspace)
            value += ((uint32_t *)kiln_rt_workspace())[i]++;
        talk->words[i] = value * 3 + talk->salt + talk->threads;
    }
}

static uint32_t unit_of(const Talk *talk) { return talk->threads ? talk->threads : 1; }

/* Backwards, since the threads of a part may run in any order. */
static void run_part(const void *args, kiln_i64 first, kiln_i64 end, void *state UNUSED, const void *prefix UNUSED) {
    for (kiln_i64 i = end * unit_of(args); i-- > first * unit_of(args);)
        run_thread(args, (uint32_t)i);
}

static int measure(void *args, kiln_rt_shape *shape) {
    const Talk *talk = args;
    shape->iterations = shape->outer_iterations = talk->count / unit_of(talk);
    shape->work = 10;
    shape->group_threads = talk->threads;
    shape->shared_bytes = talk->shared_bytes;
    shape->constants[0] = talk->salt;
    return 1;
}

static int derive(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes) {
    const Talk *talk = args;
    boxes[0] = box_of(KILN_RT_EXACTLY, talk->words, 4, 1);
    boxes[0].axes[1] = (kiln_rt_axis){4, first * unit_of(talk), (last + 1) * unit_of(talk) - 1};
    return !talk->wraps;
}

static kiln_u64 workspace(const void *args) { return 4 * (kiln_u64)((const Talk *)args)->count; }

static const kiln_rt_access accesses[] = {{"words", 6, KILN_RT_READ | KILN_RT_WRITE, 0, -1}};
static const kiln_rt_relocation relocations[] = {{0, 0, KILN_RT_MOVE_POINTER}};
static const kiln_rt_message messages[] = {[PRINTS] = {KILN_RT_PRINTS_OUT, "talk.c", 8, "%u %u\n"},
                                           [FAILS] = {KILN_RT_FAILS, "talk.c", 9, "%d is too large; use less"},
                                           [OVERFLOWS] = {KILN_RT_STACK_FULL, "talk.c", 10, NULL}};

#define TALK_NEST(...)                                                                                                 \
    {.version = KILN_ABI_VERSION,                                                                                      \
     .file = "talk.c",                                                                                                 \
     .line = 5,                                                                                                        \
     .device_args_size = sizeof(Talk),                                                                                 \
     .measure = measure,                                                                                               \
     .kernel = {{1, 1, 0, accesses, NULL, derive},                                                                     \
                .run_on_cpu = run_part,                                                                                \
                .spirv = talk_spirv,                                                                                   \
                .spirv_words = sizeof talk_spirv / 4,                                                                  \
                .relocation_count = 1,                                                                                 \
                .relocations = relocations},                                                                           \
     .cache = &(void *){0},                                                                                            \
     .message_count = 3,                                                                                               \
     .messages = messages,                                                                                             \
     __VA_ARGS__}
#define STACKS (KILN_RT_HAS_STACKS | KILN_RT_STACKS_GROW)

/* By whether it is a grid, and then whether it has stacks. */
static const kiln_rt_nest nests[2][2] = {
    {TALK_NEST(), TALK_NEST(.flags = STACKS)},
    {TALK_NEST(.flags = KILN_RT_IS_GRID), TALK_NEST(.flags = KILN_RT_IS_GRID | STACKS)}};
static const kiln_rt_nest nest_with_workspace = TALK_NEST(.workspace = workspace);

static void call_talk(Talk talk) {
    COMPUTE_BODY("talk");
    const kiln_rt_nest *nest = talk.has_workspace ? &nest_with_workspace : &nests[talk.threads != 0][talk.depth != 0];
    kiln_i32 groups[3], threads[3];
    if (talk.threads && !kiln_rt_launch_shape(groups, threads))
        return;
    assert_true(call.refused || kiln_rt_run(nest, &talk) != KILN_RT_ON_HOST);
}

kiln_status launch_talk(Talk talk, const char *device, char **printed) {
    FILE *file = tmpfile();
    int original = dup(STDOUT_FILENO);
    assert_true(file && original >= 0 && fflush(stdout) == 0 && dup2(fileno(file), STDOUT_FILENO) >= 0);
    kiln_status status = KILN_LAUNCH(call_talk(talk), .groups = {(int)(talk.count / unit_of(&talk))},
                                     .threads = {(int)talk.threads}, .device = device);
    assert_true(fflush(stdout) == 0 && dup2(original, STDOUT_FILENO) >= 0 && close(original) == 0);
    size_t size = (size_t)lseek(fileno(file), 0, SEEK_END);
    *printed = calloc(size + 1, 1);
    assert_true(*printed && pread(fileno(file), *printed, size, 0) == (ssize_t)size);
    fclose(file);
    return status;
}
