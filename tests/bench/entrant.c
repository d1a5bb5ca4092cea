/* Kiln as one more peer, and the loading of the optional ones. */
#include "entrant.h"
#include "support/common.h"
#include "timing.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const Trial *kiln_trial;
static const char *kiln_setting;

static Readiness prepare_kiln(const Workload *workload, void *const *arrays) {
    (void)workload, (void)arrays;
    kiln_use_device(kiln_setting);
    keep_arrays(kiln_trial);
    if (strcmp(kiln_setting, "auto") != 0 && strcmp(kiln_setting, "serial") != 0)
        run_kiln_on(kiln_trial, kiln_setting);
    return READY;
}

static void call_kiln(void) { kiln_trial->workload->call(kiln_trial->workload->n, kiln_trial->arrays); }
static void call_kiln_and_wait(void) { run_kiln(kiln_trial); }
static void finish_kiln(void) { release_arrays(kiln_trial); }

/* Where most of a few more calls run, since some may be trials. */
static const char *describe_kiln(void) {
    enum { MOST_CALLS = 41, MOST_MS = 20 };
    static kiln_call_stats leader;
    if (strcmp(kiln_setting, "auto") != 0)
        return kiln_setting;
    kiln_collect_stats(1);
    double end = now_ms() + (double)MOST_MS;
    for (int call = 0, lead = 0; call < MOST_CALLS && now_ms() < end; call++) {
        call_kiln();
        kiln_call_stats last = kiln_last_call();
        if (lead == 0)
            leader = last;
        lead += strcmp(leader.device, last.device) == 0 ? 1 : -1;
    }
    return leader.device;
}

static const Peer *kiln_peer(const Entrant *entrant, Trial *trial) {
    static const Peer moving = {prepare_kiln, call_kiln, NULL, describe_kiln};
    static const Peer keeping = {prepare_kiln, call_kiln_and_wait, finish_kiln, describe_kiln};
    kiln_trial = trial;
    kiln_setting = entrant->device;
    trial->is_kept = entrant->keeps_arrays;
    return trial->is_kept ? &keeping : &moving;
}

static const Peer *load_module(const char *name) {
    char program[PATH_MAX] = "", path[2 * PATH_MAX];
    const char *slash = readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    if (!slash)
        fail("finding the peers needs /proc/self/exe");
    snprintf(path, sizeof path, "%.*s/peers/%s.so", (int)(slash - program), program, name);
    if (access(path, F_OK) != 0)
        return NULL;
    void *module = dlopen(path, RTLD_NOW);
    if (!module)
        fprintf(stderr, "warning: %s\n", dlerror());
    return module ? dlsym(module, "peer") : NULL;
}

const Peer *find_peer(const Entrant *entrant, Trial *trial) {
    if (entrant->device)
        return kiln_peer(entrant, trial);
    return entrant->linked ? entrant->linked : load_module(entrant->name);
}
