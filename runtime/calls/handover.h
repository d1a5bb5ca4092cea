/* Leaves on the device what the later calls of a lane will use. */
#ifndef KILN_HANDOVER_H
#define KILN_HANDOVER_H

#include "base/base.h"

/* In place of kiln_end_residency, at the end of a job's own call. */
kiln_status kiln_hand_over(void);

#endif
