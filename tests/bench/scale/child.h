/* Each measurement is a process of its own, since Kiln reads its settings once and peak memory never falls. */
#ifndef BENCH_SCALE_CHILD_H
#define BENCH_SCALE_CHILD_H

#include <stddef.h>
#include <stdint.h>

#define MIB (INT64_C(1) << 20)

typedef struct {
    const char *name;
    const char *device, *memory, *limit; /* KILN_DEVICE, KILN_MEMORY and KILN_MEMORY_LIMIT; "" for the default */
} Setup;

typedef struct {
    double ms;
    double first_mib, last_mib; /* of the process; each part says when */
    double device_mib;
} Measurement;

typedef Measurement Experiment(int64_t size);

/* The caller must not have used Kiln itself. */
Measurement measure_in_child(Setup setup, Experiment *experiment, int64_t size);
/* What a command prints, cut to fit. */
void read_command(char *const *words, char *output, size_t size);

double resident_mib(void);
double peak_resident_mib(void);
/* Fails unless the latest call ran a kernel on the device that the setup names. Needs kiln_collect_stats. */
void check_device(void);

#endif
