/* Figures from a kernel's earlier runs on a device. They only save time: one may be lost or, rarely, another's. */
#ifndef KILN_HINTS_H
#define KILN_HINTS_H

#include "devices/device.h"

typedef enum {
    HINT_STACK_BYTES,
    HINT_LOG_RECORDS,
    HINT_KERNEL_RATE, /* estimated operations a second */
    HINT_SHARE_RATE   /* the same, with the copies */
} HintKind;

/* `subject` is a nest or a kernel, and a null device the CPU. 0 if there is none. */
double kiln_recall_hint(const void *subject, const Device *device, HintKind kind);
void kiln_keep_hint(const void *subject, const Device *device, HintKind kind, double value);

#endif
