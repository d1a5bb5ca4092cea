/* Runs the parts that are named, or all. */
#include "parts.h"
#include "support/common.h"

#include <string.h>

static const struct {
    const char *name;
    void (*run)(bool quick);
} parts[] = {{"streaming", bench_streaming},
             {"growth", bench_growth},
             {"indexes", bench_indexes},
             {"ranks", bench_ranks},
             {"calls", bench_calls}};
enum { PARTS = sizeof parts / sizeof *parts };

#define USAGE "[--quick] [streaming] [growth] [indexes] [ranks] [calls]"

static unsigned part_named(const char *name) {
    for (unsigned i = 0; i < PARTS; i++)
        if (strcmp(name, parts[i].name) == 0)
            return 1u << i;
    fail("there is no part '%s'; the arguments are %s", name, USAGE);
}

int main(int argc, char **argv) {
    check_usage(argc, argv, PARTS + 1, USAGE);
    bool quick = false;
    unsigned wanted = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--quick") == 0)
            quick = true;
        else
            wanted |= part_named(argv[i]);
    }
    for (unsigned i = 0; i < PARTS; i++)
        if (!wanted || wanted >> i & 1)
            parts[i].run(quick);
    return 0;
}
