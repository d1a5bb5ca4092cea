/* Devices that share a nest meet in the host's memory, and leave nothing behind for the next nest. So a split pays only
 * for a long nest that is alone in its call, where neither side is far ahead. */
#include "nests/auto/splitting.h"

#define TEAM_OVERHEAD 1e-3   /* a thread for each GPU, and the hands that it waits for */
#define WORTH_SPLITTING 0.85 /* of the time on one side */
#define SURELY_LONG 0.5      /* compiling no longer shows */

double kiln_time_if_split(const History *history, const Prospect *prospect, double cpu_seconds, double gpu_seconds) {
    double alone = lesser(cpu_seconds, gpu_seconds);
    bool is_compiled = history->ways[ON_GPU].pace > 0;
    if (prospect->partners < 1 || history->leads_others || (!is_compiled && alone < SURELY_LONG))
        return 0;
    double together = history->split.is_confirmed
                          ? history->split.pace * prospect->work
                          : TEAM_OVERHEAD + 1 / (1 / cpu_seconds + prospect->partners / gpu_seconds);
    return together < WORTH_SPLITTING * alone ? together : 0;
}

void kiln_note_split(History *history, const Prospect *prospect, double seconds) {
    kiln_add_pace(&history->split, seconds / prospect->work);
}
