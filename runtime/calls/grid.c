/* The shape of a grid kernel's launch, and what can be wrong with it on any device. */
#include "calls/report.h"

#include <kiln/grid.h>
#include <limits.h>
#include <string.h>

enum { MOST_GROUP_THREADS = 1024 };

static kiln_status check_signs(const char *kernel, const char *option, const int counts[3]) {
    for (int d = 0; d < 3; d++)
        if (counts[d] < 0)
            return FAIL(KILN_ERROR_USAGE,
                        "cannot launch '%s': .%s is %d in dimension %d, and a count cannot be negative; check the "
                        "arithmetic that gives it for overflow",
                        kernel, option, counts[d], d);
    return KILN_OK;
}

static kiln_status check_group(const char *kernel, const kiln_i32 threads[3]) {
    if (threads[0] == 0)
        return FAIL(KILN_ERROR_USAGE,
                    "cannot launch '%s': its groups have no threads; give their size, as in .threads = {256}", kernel);
    double count = (double)threads[0] * threads[1] * threads[2];
    if (count > MOST_GROUP_THREADS)
        return FAIL(KILN_ERROR_LIMIT,
                    "cannot launch '%s': .threads asks for %.0f threads in a group, and the limit is %d; use more "
                    "groups of fewer threads",
                    kernel, count, MOST_GROUP_THREADS);
    return KILN_OK;
}

static kiln_status check_ids(const char *kernel, const kiln_i32 groups[3], const kiln_i32 threads[3]) {
    int64_t all = 1;
    for (int d = 0; d < 3; d++) {
        int64_t along = (int64_t)groups[d] * threads[d];
        if (along - 1 > INT_MAX)
            return FAIL(KILN_ERROR_LIMIT,
                        "cannot launch '%s': %d groups of %d threads in dimension %d would take kiln_global_id past "
                        "%d, the largest int; use a second dimension, or a loop in the kernel",
                        kernel, groups[d], threads[d], d, INT_MAX);
        if (__builtin_mul_overflow(all, along, &all))
            return FAIL(KILN_ERROR_LIMIT, "cannot launch '%s': the grid has 2^63 threads or more; use fewer groups",
                        kernel);
    }
    return KILN_OK;
}

static kiln_status read_grid(const char *kernel, const Grid *grid, kiln_i32 groups[3], kiln_i32 threads[3]) {
    TRY(check_signs(kernel, "groups", grid->groups));
    TRY(check_signs(kernel, "threads", grid->threads));
    for (int d = 0; d < 3; d++) {
        groups[d] = grid->groups[d] || d == 0 ? grid->groups[d] : 1;
        threads[d] = grid->threads[d] || d == 0 ? grid->threads[d] : 1;
    }
    if (groups[0] == 0 && grid->spelled && !strstr(grid->spelled, "groups"))
        return FAIL(KILN_ERROR_USAGE,
                    "cannot launch '%s': a grid kernel needs a shape; add one, as in .groups = {32}, .threads = {256}",
                    kernel);
    /* A group sized to fit no data is no mistake where there is nothing to do. */
    if (groups[0] == 0 && threads[0] == 0)
        threads[0] = 1;
    TRY(check_group(kernel, threads));
    return check_ids(kernel, groups, threads);
}

static kiln_status find_shape(kiln_i32 groups[3], kiln_i32 threads[3]) {
    const Frame *call = top_frame();
    const char *kernel = call && call->kind == FRAME_CALL ? call->name : "?";
    if (kiln_thread.frames.count < 2 || call[-1].kind != FRAME_LAUNCH)
        return FAIL(KILN_ERROR_USAGE,
                    "the grid kernel '%s' was called outside a launch, so it has no groups or threads; write "
                    "KILN_LAUNCH(%s(...), .groups = {...}, .threads = {...})",
                    kernel, kernel);
    return read_grid(kernel, &call[-1].grid, groups, threads);
}

int kiln_rt_launch_shape(kiln_i32 *groups, kiln_i32 *threads) {
    if (launch_has_failed())
        return 0;
    kiln_status status = find_shape(groups, threads);
    kiln_fail_call(status);
    return status == KILN_OK;
}

int kiln_outside_grid(const char *name) {
    kiln_exit_with(FAIL(KILN_ERROR_USAGE,
                        "'%s' has a meaning only in a grid kernel; mark the function KILN_KERNEL, translate its file "
                        "with kilnc, and start it with KILN_LAUNCH",
                        name));
}
