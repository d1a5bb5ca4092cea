/* Begins and ends a call's figures, and writes its line of the trace. */
#include "calls/trace.h"

#include "base/stats.h"
#include "calls/profile.h"

#include <stdio.h>
#include <string.h>

void kiln_collect_stats(int on) { kiln_thread.collects_stats = on; }

kiln_call_stats kiln_last_call(void) { return kiln_thread.last_call; }

void kiln_begin_stats(void) {
    kiln_stats = (Stats){.timed = wants_stats()};
    kiln_stats.started = kiln_clock();
}

/* Whether there is a line to write. */
static bool end_stats(const char *function, bool is_data, Site site) {
    if (!kiln_stats.timed)
        return false;
    kiln_call_stats *totals = &kiln_stats.totals;
    totals->total_ms = kiln_clock() - kiln_stats.started;
    if (totals->kernels == 0)
        strcpy(totals->device, "serial");
    kiln_thread.last_call = *totals;
    kiln_stats.timed = false;
    if (kiln_is_profiling)
        kiln_profile_call(function, is_data, site, totals);
    return kiln_environment()->trace;
}

/* As two integers, since "%f" would follow the program's locale. */
#define MS "%lld.%03lld"
#define MS_PARTS(ms) (long long)(ms), (long long)((ms) * 1000) % 1000

static const char *reason(void) {
    bool is_telling = kiln_stats.why && strcmp(kiln_stats.why, "small") != 0;
    return is_telling || (kiln_stats.why && !kiln_stats.choice[0]) ? kiln_stats.why : kiln_stats.choice;
}

void kiln_end_call_stats(const char *function, Site site) {
    const kiln_call_stats *call = &kiln_thread.last_call;
    if (end_stats(function, false, site))
        fprintf(stderr,
                "kiln: call=%s site=%s:%d device=%s kernels=%lld threads=%lld up=%lld down=%lld peak=%lld ms=" MS
                " setup=" MS " upload=" MS " compute=" MS " download=" MS
                " pipelines=%lld allocations=%lld lanes=%d%s%s%s%s\n",
                function, site.file ? site.file : "?", site.line, call->device, call->kernels, call->threads,
                call->up_bytes, call->down_bytes, call->peak_bytes, MS_PARTS(call->total_ms), MS_PARTS(call->setup_ms),
                MS_PARTS(call->upload_ms), MS_PARTS(call->compute_ms), MS_PARTS(call->download_ms), call->pipelines,
                call->allocations, kiln_stats.lanes, kiln_stats.schedule ? " schedule=" : "",
                kiln_stats.schedule ? kiln_schedule_name(kiln_stats.schedule) : "", *reason() ? " why=" : "", reason());
}

void kiln_end_data_stats(const char *function, Site site) {
    const kiln_call_stats *call = &kiln_thread.last_call;
    if (end_stats(function, true, site))
        fprintf(stderr, "kiln: data=%s up=%lld down=%lld\n", function, call->up_bytes, call->down_bytes);
}
