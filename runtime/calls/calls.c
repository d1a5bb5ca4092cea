/* The beginning and end of compute functions and launches, and the choice of device that they run under. */
#include "base/stats.h"
#include "calls/debugging.h"
#include "calls/handover.h"
#include "calls/report.h"
#include "calls/trace.h"
#include "calls/turns.h"
#include "checks/kept.h"
#include "checks/verify.h"
#include "devices/vulkan/vulkan.h"
#include "memory/residency.h"
#include "nests/auto.h"
#include "nests/nest.h"

#include <errno.h>
#include <string.h>

/* Looks no further than the first device that exists. */
kiln_status kiln_check_setting(void) {
    const Environment *environment = kiln_environment();
    const Setting *setting = kiln_current_setting();
    if (environment->status != KILN_OK || setting->count == 0) {
        *kiln_failure() = setting->count ? environment->failure : environment->setting_failure;
        return KILN_ERROR_SETTING;
    }
    if (kiln_debugging.status != KILN_OK) {
        *kiln_failure() = kiln_debugging.failure;
        return kiln_debugging.status;
    }
    kiln_status status = KILN_ERROR_NO_DEVICE;
    for (int i = 0; i < setting->count && status != KILN_OK; i++) {
        Device *device;
        status =
            setting->targets[i].kind == TARGET_VULKAN ? kiln_vulkan_open(setting->targets[i].index, &device) : KILN_OK;
    }
    return status;
}

static kiln_status check_version(const kiln_rt_function *function) {
    if (function->version <= KILN_ABI_VERSION)
        return KILN_OK;
    return FAIL(
        KILN_ERROR_UNSUPPORTED,
        "'%s' was translated for version %u of the runtime's interface, and this runtime has version %d; link the "
        "runtime that came with that kilnc",
        function->name, function->version, KILN_ABI_VERSION);
}

static Frame *push_call(const kiln_rt_call *call, const kiln_rt_function *function) {
    Site site = {function->file, function->line};
    bool shares = kiln_take_announcement(function->name, &site);
    const Frame *caller = top_frame();
    if (caller && caller->kind == FRAME_LAUNCH)
        copy_site(&site, &caller->site);
    Frame *frame = kiln_push_frame(FRAME_CALL, call, (Site){site.file, site.line});
    frame->name = function->name;
    frame->shares = shares && frame->calls > 1;
    frame->kept_cached = frame->calls > 1 ? kiln_kept_cached_here() : 0;
    return frame;
}

/* The call that a lane's thread was given, as opposed to those that it makes in turn. */
static bool is_job(const Frame *frame) { return kiln_thread.lane && frame == kiln_thread.frames.at + 1; }

static bool awaits_turn(const Frame *frame) {
    bool is_async = frame->launch != NO_LAUNCH && kiln_thread.frames.at[frame->launch].call_text && !kiln_thread.lane;
    return frame->calls == 1 && (is_async || kiln_must_take_turns());
}

static kiln_status admit(kiln_rt_call *call, const kiln_rt_turn *turn) {
    if (launch_has_failed() || kiln_forecasting)
        return KILN_OK;
    if (!awaits_turn(top_frame()))
        return kiln_check_setting();
    if (turn) {
        call->refused = AWAITS_TURN;
        return KILN_OK;
    }
    TRY(kiln_take_turn_at(EVERYWHERE, true));
    return kiln_check_setting();
}

void kiln_rt_enter(kiln_rt_call *call, const kiln_rt_function *function, const kiln_rt_turn *turn) {
    if (kiln_thread.frames.count)
        kiln_prune_frames(call);
    *call = (kiln_rt_call){.depth = (int)kiln_thread.frames.count};
    const Frame *frame = push_call(call, function);
    if (frame->calls == 1 && (kiln_stats.timed = wants_stats()))
        kiln_begin_stats();
    /* Whoever calls without sharing may have changed any array unseen. */
    kiln_status status = frame->shares || !kiln_needs_clearing_up || is_job(frame) ? KILN_OK : kiln_end_residency();
    if (status == KILN_OK)
        status = check_version(function);
    if (status == KILN_OK)
        status = admit(call, turn);
    if (status != KILN_OK)
        kiln_fail_call(status);
    if (launch_has_failed())
        call->refused = 1;
}

void kiln_rt_begin(kiln_rt_call *call, const kiln_rt_function *function) { kiln_rt_enter(call, function, NULL); }

static kiln_status return_data(const Frame *frame) {
    int users_errno = errno;
    if (kiln_debugging.verifies && frame)
        kiln_is_within_plain_loop(kiln_thread.frames.count);
    kiln_auto_call_ends(kiln_thread.frames.count);
    kiln_status status = frame && is_job(frame) && !launch_has_failed() ? kiln_hand_over() : kiln_end_residency();
    /* The caller is in the middle of host code, which takes it that the host has all that it touches, kept or not. */
    if (!frame || (frame->calls > 1 && frame->kept_cached != kiln_kept_cached_here()))
        status = first_failure(status, kiln_host_touches(ONLY(EVERYWHERE), HOST_WRITES));
    status = first_failure(status, kiln_finish_queued());
    if (frame && frame->calls == 1)
        kiln_remember_checked();
    /* What was noted of kept bytes just now is for the caller's end to settle. */
    kiln_needs_clearing_up = !frame || frame->calls > 1 || kiln_thread.lane;
    errno = users_errno;
    return status;
}

void kiln_rt_end(kiln_rt_call *call) {
    size_t depth = (size_t)call->depth;
    if (depth >= kiln_thread.frames.count || kiln_thread.frames.at[depth].anchor != address_of(call)) {
        kiln_fail_call(return_data(NULL)); /* its frame was given up after a jump */
        return;
    }
    if (kiln_thread.frames.count > depth + 1)
        kiln_pop_frames(depth + 1);
    kiln_status status = top_frame()->shares || !kiln_needs_clearing_up ? KILN_OK : return_data(top_frame());
    if (status != KILN_OK)
        kiln_fail_call(status);
    const Frame *frame = &kiln_thread.frames.at[depth];
    if (kiln_stats.timed && frame->calls == 1)
        kiln_end_call_stats(frame->name, frame->site);
    kiln_pop_frames(depth);
}

void kiln_launch_begin(const kiln_launch_options *options, const char *file, int line) {
    kiln_prune_frames(options);
    const Frame *outer = current_launch();
    Setting setting = outer ? outer->setting : (Setting){0};
    kiln_status status = outer ? outer->status : KILN_OK;
    Frame *frame = kiln_push_launch(options, (Site){file, line});
    frame->setting = setting;
    frame->status = status;
    memcpy(frame->grid.groups, options->groups, sizeof options->groups);
    memcpy(frame->grid.threads, options->threads, sizeof options->threads);
    frame->grid.spelled = options->version >= 2 ? options->spelled : NULL;
    if (options->device && *options->device)
        kiln_fail_call(kiln_parse_setting(options->device, "the launch's .device", &frame->setting));
}

kiln_status kiln_launch_end(void) {
    for (size_t depth = kiln_thread.frames.count; depth-- > 0;)
        if (kiln_thread.frames.at[depth].kind == FRAME_LAUNCH) {
            kiln_status status = kiln_thread.frames.at[depth].status;
            kiln_pop_frames(depth);
            return status;
        }
    return KILN_OK;
}

kiln_status kiln_use_device_at(const char *setting, const char *file, int line) {
    if (setting && *setting)
        return kiln_report(kiln_parse_setting(setting, "kiln_use_device's argument", &kiln_thread.setting),
                           (Site){file, line});
    kiln_thread.setting.count = 0;
    return KILN_OK;
}

kiln_status(kiln_use_device)(const char *setting) { return kiln_use_device_at(setting, NULL, 0); }
