/* The `auto` setting: one core, all cores or a GPU, by estimate. */
#ifndef KILN_AUTO_H
#define KILN_AUTO_H

#include "devices/device.h"
#include "footprint/footprint.h"

/* Simple operations that one core does in about the time that it takes to wake the others and test the arguments. */
#define SMALL_WORK 50000.0

static inline double work_of(const kiln_rt_shape *shape) {
    return (double)shape->iterations * (shape->work > 1 ? shape->work : 1);
}
static inline bool kiln_is_small(const kiln_rt_shape *shape) {
    return shape->iterations < 2 || work_of(shape) < SMALL_WORK;
}

/* What a choice rests on. */
typedef struct {
    double work, iterations;
    unsigned cpu_threads;
    DeviceKind gpu;
    double bytes_to_gpu;  /* that it lacks */
    double bytes_back;    /* that this nest would newly leave there */
    double bytes_to_host; /* that the host lacks */
} Prospect;

/* `forgone` is the time that earlier nests could have saved on the GPU, had their data been there. Moving the data pays
 * once that has grown to the cost of moving it, which is how a time loop finds its way to the GPU. */
bool kiln_gpu_pays(const Prospect *prospect, double *forgone);

/* Leaves `gpu` null if the CPU is the better choice, or if the GPU fails to start. */
kiln_status kiln_choose_gpu(const kiln_rt_shape *shape, const Footprint *footprint, Device **gpu);
/* The data that earlier nests touched is about to leave the device. */
void kiln_forget_forgone_time(void);

#endif
