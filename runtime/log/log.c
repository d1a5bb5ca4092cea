/* Puts the records in order, prints them, and turns a failure into an error that names its thread. */
#include "log/log.h"

#include "log/print.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PLACE_BYTES = 256, WORDS_BYTES = 480 };

bool kiln_prints(const kiln_rt_nest *nest) {
    for (int i = 0; has_messages(nest) && i < nest->message_count; i++)
        if (is_printed(nest->messages[i].kind))
            return true;
    return false;
}

const kiln_rt_message *kiln_message_of(const kiln_rt_nest *nest, const kiln_rt_record *record) {
    bool is_message = record->kind == KILN_RT_LOG_MESSAGE && record->value < (uint64_t)nest->message_count;
    return is_message ? &nest->messages[record->value] : NULL;
}

bool kiln_log_has(const Log *log, const kiln_rt_nest *nest, kiln_rt_message_kind kind) {
    for (size_t i = 0; i < log->count; i++) {
        const kiln_rt_message *message = kiln_message_of(nest, &log->at[i]);
        if (message && message->kind == kind)
            return true;
    }
    return false;
}

/* ---- Sorting ---- */

enum { KIND_BITS = 8 };

static int by_iteration_then_kind(const void *a, const void *b) {
    const kiln_rt_record *x = a, *y = b;
    if (x->iteration != y->iteration)
        return x->iteration < y->iteration ? -1 : 1;
    return (x->kind > y->kind) - (x->kind < y->kind);
}

/* qsort need not be stable, so each record carries its place above its kind meanwhile. */
static void sort(Log *log) {
    const uint64_t kind_mask = (1 << KIND_BITS) - 1;
    for (size_t i = 0; i < log->count; i++)
        log->at[i].kind = (uint64_t)i << KIND_BITS | (log->at[i].kind & kind_mask);
    if (log->count)
        qsort(log->at, log->count, sizeof *log->at, by_iteration_then_kind);
    for (size_t i = 0; i < log->count; i++)
        log->at[i].kind &= kind_mask;
}

/* ---- Failures ---- */

static void write_coordinates(char text[64], uint64_t index, const int *counts) {
    uint64_t x = counts[0] > 0 ? (uint64_t)counts[0] : 1, y = counts[1] > 0 ? (uint64_t)counts[1] : 1;
    if (counts[2] > 1)
        snprintf(text, 64, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", index % x, index / x % y, index / x / y);
    else if (y > 1)
        snprintf(text, 64, "(%" PRIu64 ", %" PRIu64 ")", index % x, index / x);
    else
        snprintf(text, 64, "%" PRIu64, index);
}

static void write_place(char text[PLACE_BYTES], const LogSource *source, uint64_t iteration) {
    const kiln_rt_shape *shape = source->shape;
    uint64_t inner = (uint64_t)shape->iterations / max_u64((uint64_t)shape->outer_iterations, 1);
    if (source->nest->flags & KILN_RT_IS_GRID) {
        char group[64], thread[64];
        write_coordinates(group, iteration / (uint64_t)shape->group_threads, source->groups);
        write_coordinates(thread, iteration % (uint64_t)shape->group_threads, source->threads);
        snprintf(text, PLACE_BYTES, "thread %s of group %s", thread, group);
    } else if (inner > 1) {
        snprintf(text, PLACE_BYTES, "iteration %" PRIu64 " of the loop at line %d and %" PRIu64 " of those within it",
                 iteration / inner, source->nest->line, iteration % inner);
    } else {
        snprintf(text, PLACE_BYTES, "iteration %" PRIu64 " of the loop at line %d", iteration, source->nest->line);
    }
}

/* The place goes before the advice, which follows the last semicolon. */
static kiln_status fail_at(const LogSource *source, const kiln_rt_record *record, const char *words) {
    const kiln_rt_message *message = kiln_message_of(source->nest, record);
    char place[PLACE_BYTES];
    write_place(place, source, record->iteration);
    const char *advice = strrchr(words, ';');
    if (!advice || strpbrk(advice, "\"'"))
        advice = words + strlen(words);
    kiln_describe_failure("%.*s, in %s%s", (int)(advice - words), words, place, advice);
    kiln_failure()->file = message->file;
    kiln_failure()->line = message->line;
    return KILN_ERROR_KERNEL;
}

static void write_own_words(char words[WORDS_BYTES], const kiln_rt_message *message, const kiln_rt_record *values,
                            size_t count) {
    FILE *stream = fmemopen(words, WORDS_BYTES - 1, "w");
    if (stream) {
        kiln_print_records(stream, message->format, values, count);
        fclose(stream);
    }
    if (!*words)
        snprintf(words, WORDS_BYTES, "%s", message->format ? message->format : "the kernel failed");
}

/* `values` are followed by their message. */
static kiln_status play(const LogSource *source, const kiln_rt_record *values, size_t count) {
    const kiln_rt_message *message = kiln_message_of(source->nest, values + count);
    FILE *stream = message->kind == KILN_RT_PRINTS_ERR ? stderr : stdout;
    if (is_printed(message->kind) &&
        (source->is_silent || kiln_print_records(stream, message->format, values, count) == KILN_OK))
        return KILN_OK;
    char words[WORDS_BYTES] = {0};
    switch (message->kind) {
    case KILN_RT_PRINTS_OUT:
    case KILN_RT_PRINTS_ERR: memcpy(words, kiln_failure()->text, sizeof words - 1); break;
    case KILN_RT_STRAYS:
    case KILN_RT_FAILS: write_own_words(words, message, values, count); break;
    case KILN_RT_STACK_FULL:
        snprintf(words, sizeof words,
                 "stack overflow: the thread's %" PRIu64 " bytes are used up; end the recursion sooner, or raise the "
                 "size with KILN_STACK_SIZE or kiln_set_stack_size",
                 source->stack_bytes);
        break;
    }
    fflush(stdout);
    return fail_at(source, values + count, words);
}

kiln_status kiln_play_log(Log *log, const LogSource *source) {
    sort(log);
    for (size_t first = 0, i = 0; i < log->count; i++) {
        if (log->at[i].iteration != log->at[first].iteration) /* it stopped within a message */
            first = i;
        if (kiln_message_of(source->nest, &log->at[i])) {
            TRY(play(source, log->at + first, i - first));
            first = i + 1;
        }
    }
    return KILN_OK;
}
