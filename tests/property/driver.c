/* Makes each call that a file lists twice, as plain C and translated, and prints one line for it:
 *
 *     PROGRAM CALL VERDICT THREADS DEVICE [DETAIL]
 *
 * The first two words are flushed before the call, so that a crash can be laid at its door. */
#include "driver.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SECONDS_FOR_A_CALL = 120 };

/* A pointer argument lies `shift` bytes into the array of argument `owner`, which may be itself. */
typedef struct {
    long contents, element_size, owner, shift;
} Argument;

typedef struct {
    long program, number, seed, keeps, scalar_count, array_count;
    long scalars[MAX_SCALARS];
    Argument arguments[MAX_ARRAYS];
} Call;

static char refusal[1024];

static void note_refusal(kiln_status status, const char *message, void *user) {
    (void)status, (void)user;
    snprintf(refusal, sizeof refusal, "%s", message);
}

static long next_number(char **text) { return strtol(*text, text, 10); }

static bool read_call(FILE *file, Call *call) {
    char line[2048], *rest = line;
    if (!fgets(line, sizeof line, file))
        return false;
    long *heading[] = {&call->program, &call->number,       &call->seed,
                       &call->keeps,   &call->scalar_count, &call->array_count};
    for (size_t i = 0; i < sizeof heading / sizeof *heading; i++)
        *heading[i] = next_number(&rest);
    if (call->scalar_count > MAX_SCALARS || call->array_count > MAX_ARRAYS)
        return false;
    for (int i = 0; i < call->scalar_count; i++)
        call->scalars[i] = next_number(&rest);
    for (int i = 0; i < call->array_count; i++) {
        Argument *argument = &call->arguments[i];
        argument->contents = next_number(&rest);
        argument->element_size = next_number(&rest);
        argument->owner = next_number(&rest);
        argument->shift = next_number(&rest);
    }
    return true;
}

static unsigned long dice_of(const Call *call, int array) {
    return scramble((unsigned long)call->seed * MAX_ARRAYS + (unsigned long)array);
}

static bool run_plain(const Call *call, unsigned long *value) {
    char *origins[MAX_ARRAYS], *pointers[MAX_ARRAYS];
    for (int i = 0; i < call->array_count; i++)
        origins[i] = observe_prepare(i, (Contents)call->arguments[i].contents, dice_of(call, i) >> 8);
    for (int i = 0; i < call->array_count; i++)
        pointers[i] = origins[call->arguments[i].owner] + call->arguments[i].shift;
    return observe_call(plain_entries[call->program], call->scalars, pointers, value);
}

/* C's arrays hold whole elements, and the pointers into them. */
static void complete_ranges(const Call *call) {
    for (int i = 0; i < call->array_count; i++) {
        const Argument *argument = &call->arguments[i];
        Observation *observed = observation_of((int)argument->owner);
        long size = argument->element_size, end = observed->end > argument->shift ? observed->end : argument->shift;
        observed->begin = -((size - 1 - observed->begin) / size * size);
        observed->end = (end + size - 1) / size * size;
    }
}

static kiln_status run_translated(const Call *call, const Guarded *arrays, unsigned long *value,
                                  kiln_call_stats *stats) {
    char *pointers[MAX_ARRAYS], *kept[MAX_ARRAYS] = {0};
    for (int i = 0; i < call->array_count; i++) {
        int owner = (int)call->arguments[i].owner;
        const Observation *observed = observation_of(owner);
        bool is_null = !observed->touched && dice_of(call, i) & 4;
        pointers[i] = is_null ? NULL : arrays[owner].origin + call->arguments[i].shift;
        if (call->keeps && owner == i && observed->touched && dice_of(call, i) & 24) {
            kept[i] = arrays[i].origin + observed->begin;
            kiln_keep(kept[i], (size_t)(observed->end - observed->begin));
        }
    }
    kiln_status status = KILN_LAUNCH(*value = translated_entries[call->program](call->scalars, pointers));
    *stats = kiln_last_call();
    for (int i = 0; i < call->array_count; i++)
        if (kept[i])
            kiln_release(kept[i]);
    return status;
}

static const char *judge_arrays(const Call *call, const Guarded *arrays, char *detail, size_t room) {
    for (int i = 0; i < call->array_count; i++) {
        const Observation *observed = observation_of(i);
        long offset;
        if (guarded_matches(&arrays[i], observed, &offset))
            continue;
        snprintf(detail, room, "array %d differs at byte %ld of [%ld, %ld)", i, offset, observed->begin, observed->end);
        return offset >= observed->begin && offset < observed->end && observed->written[offset] ? "wrong" : "stray";
    }
    return "ok";
}

static void compare(const Call *call, unsigned long expected) {
    Guarded arrays[MAX_ARRAYS];
    for (int i = 0; i < call->array_count; i++)
        arrays[i] = guarded_place(observation_of(i), (Placement){dice_of(call, i) % 3 != 0, dice_of(call, i) & 32});
    unsigned long value = 0;
    kiln_call_stats stats;
    char detail[sizeof refusal] = "";
    const char *verdict = "wrong";
    if (run_translated(call, arrays, &value, &stats) != KILN_OK) {
        verdict = "refused";
        snprintf(detail, sizeof detail, "%s", refusal);
    } else if (value != expected) {
        snprintf(detail, sizeof detail, "returns %lu, not %lu", value, expected);
    } else {
        verdict = judge_arrays(call, arrays, detail, sizeof detail);
    }
    printf("%s %lld %s %s\n", verdict, stats.threads, stats.device, detail);
    for (int i = 0; i < call->array_count; i++)
        guarded_free(&arrays[i]);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        fputs("usage: driver FILE-OF-CALLS\n", stderr);
        return 2;
    }
    observe_setup();
    kiln_on_error(note_refusal, NULL);
    kiln_collect_stats(1);
    for (Call call; read_call(file, &call);) {
        printf("%ld %ld ", call.program, call.number);
        fflush(stdout);
        alarm(SECONDS_FOR_A_CALL);
        unsigned long expected = 0;
        if (run_plain(&call, &expected)) {
            complete_ranges(&call);
            compare(&call, expected);
        } else {
            puts("undefined 0 none ");
        }
    }
    fclose(file);
    return 0;
}
