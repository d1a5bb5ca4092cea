/* Which vector instructions kernels use. */
#include "base/base.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int processor_lanes(void) {
#ifdef __x86_64__
    __builtin_cpu_init(); /* a constructor may call a compute function */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 4;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")
               ? 16
               : 8;
#else
    return 4;
#endif
}

static int allowed_lanes(void) {
    static const struct {
        const char *name;
        int lanes;
    } sets[] = {{"scalar", 1}, {"sse2", 4}, {"neon", 4}, {"avx2", 8}, {"avx512", 16}};
    const char *wanted = getenv("KILN_CPU_ISA");
    int most = processor_lanes();
    if (!wanted || !*wanted)
        return most;
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++)
        if (strcmp(wanted, sets[i].name) == 0)
            return sets[i].lanes < most ? sets[i].lanes : most;
    fprintf(stderr, "kiln: warning: KILN_CPU_ISA=%s is ignored; give scalar, sse2, neon, avx2 or avx512\n", wanted);
    return most;
}

static atomic_int widest;

static void find_widest(void) { atomic_store_explicit(&widest, allowed_lanes(), memory_order_relaxed); }

int kiln_rt_lanes(int widths) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (atomic_load_explicit(&widest, memory_order_relaxed) == 0)
        pthread_once(&once, find_widest);
    int lanes = atomic_load_explicit(&widest, memory_order_relaxed);
    while (lanes > 1 && !(lanes & widths))
        lanes /= 2;
    return lanes;
}
