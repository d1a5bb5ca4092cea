/* Tiles, and a group to a row: the ways besides the plain one in which a device's threads can share a nest. */
#ifndef KILN_SCHEDULE_H
#define KILN_SCHEDULE_H

#include "nests/nest.h"

/* If one of them is best, lays the slice out for it and returns true. A tile's `group_iterations` is only a mean. */
bool kiln_schedule(const kiln_rt_nest *nest, const kiln_rt_shape *shape, Slice slice, const Device *device,
                   Layout *layout);

#endif
