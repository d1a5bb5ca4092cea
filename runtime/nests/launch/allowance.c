/* A device's stacks and log start small. A kernel that runs short is undone and run again with more. */
#include "nests/hints.h"
#include "nests/stages.h"

#include <kiln/scale.h>

#define FIRST_STACK (16 * KIB)
#define LARGEST_FIRST_STACK (256 * KIB) /* more would slow the shallow calls that follow a deep one */
#define SMALLEST_STACK (1 * KIB)
#define LARGEST_LOG (24 * MIB)
enum { STACK_ALIGNMENT = 16, FIRST_RECORDS = 4096, GROWTH = 4 };

static _Atomic uint64_t set_stack_bytes;

void kiln_set_stack_size(size_t bytes) { atomic_store(&set_stack_bytes, bytes); }

uint64_t kiln_chosen_stack_bytes(void) {
    uint64_t bytes = atomic_load(&set_stack_bytes);
    return round_up(min_u64(bytes ? bytes : kiln_environment()->stack_bytes, ADDRESS_END >> 12), STACK_ALIGNMENT);
}

uint64_t kiln_most_log_records(const Device *device) {
    return max_u64(min_u64(LARGEST_LOG, device ? device->capacity / 8 : UINT64_MAX) / sizeof(kiln_rt_record), 1);
}

/* A group's threads must all have theirs at once. */
static uint64_t most_stack_bytes(const NestRun *run) {
    uint64_t each = min_u64(run->device->capacity / 2, run->device->largest_buffer) / threads_in(run, 1);
    uint64_t left = max_u64(each - min_u64(each, run->nest->frame_bytes), SMALLEST_STACK);
    return round_down(min_u64(left, LARGEST_STACK), STACK_ALIGNMENT);
}

static uint64_t first_stack_bytes(const NestRun *run) {
    uint64_t before = (uint64_t)kiln_recall_hint(run->nest, run->device, HINT_STACK_BYTES);
    return min_u64(max_u64(round_up(before, STACK_ALIGNMENT), FIRST_STACK), most_stack_bytes(run));
}

Allowance kiln_first_allowance(const NestRun *run) {
    Allowance allowance = {0};
    if (run->device && (flags_of(run->nest) & KILN_RT_STACKS_GROW))
        allowance.stack_bytes = kiln_chosen_stack_bytes() ? kiln_chosen_stack_bytes() : first_stack_bytes(run);
    if (run->device && has_messages(run->nest)) {
        uint64_t before = (uint64_t)kiln_recall_hint(run->nest, run->device, HINT_LOG_RECORDS);
        allowance.log_records = min_u64(max_u64(before, FIRST_RECORDS), kiln_most_log_records(run->device));
    }
    return allowance;
}

static bool allow_more_stack(NestRun *run) {
    uint64_t bytes = min_u64(GROWTH * run->allowance.stack_bytes, most_stack_bytes(run));
    if (bytes <= run->allowance.stack_bytes)
        return false;
    run->allowance.stack_bytes = bytes;
    kiln_keep_hint(run->nest, run->device, HINT_STACK_BYTES, (double)min_u64(bytes, LARGEST_FIRST_STACK));
    return true;
}

/* Beyond the usual most, only what cannot be cut smaller gets more. */
static bool allow_more_log(NestRun *run) {
    bool is_indivisible = slice_size(run->slice) == 1 || has_workspace(run->nest);
    uint64_t most = kiln_most_log_records(run->device), had = run->allowance.log_records;
    if (is_indivisible && run->logged > most)
        most = min_u64(run->logged + run->logged / GROWTH, UINT32_MAX - 1);
    run->allowance.log_records = max_u64(had, min_u64(GROWTH * run->logged, most));
    kiln_keep_hint(run->nest, run->device, HINT_LOG_RECORDS, (double)run->allowance.log_records);
    return run->allowance.log_records > had && run->allowance.log_records >= run->logged;
}

/* A thread's iterations met the loop limit together, but may each stay under it. */
static bool allow_more_passes(NestRun *run) {
    run->allowance.singly = true;
    return run->layout.items > 1;
}

bool kiln_allow_more(NestRun *run) {
    switch (run->shortage) {
    case SHORT_OF_PASSES: return allow_more_passes(run);
    case SHORT_OF_STACK: return allow_more_stack(run);
    case SHORT_OF_LOG: return allow_more_log(run);
    case SHORT_OF_NOTHING:
    case SHORT_OF_MEMORY: break;
    }
    return false;
}
