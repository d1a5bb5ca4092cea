/* What a kernel's threads have logged: their printing and their failures. */
#ifndef KILN_LOG_H
#define KILN_LOG_H

#include "base/descriptors.h"

/* Each thread's records are in the order made. Those of different threads are mixed. */
typedef VECTOR(kiln_rt_record) Log;

static inline bool is_printed(kiln_rt_message_kind kind) {
    return kind == KILN_RT_PRINTS_OUT || kind == KILN_RT_PRINTS_ERR;
}
bool kiln_prints(const kiln_rt_nest *nest);

/* Null if the record is a value. */
const kiln_rt_message *kiln_message_of(const kiln_rt_nest *nest, const kiln_rt_record *record);
bool kiln_log_has(const Log *log, const kiln_rt_nest *nest, kiln_rt_message_kind kind);

/* What a message needs to say where it came from. */
typedef struct {
    const kiln_rt_nest *nest;
    const kiln_rt_shape *shape;
    const int *groups, *threads; /* of a grid, in three dimensions; 0 means 1 */
    uint64_t stack_bytes;
    bool is_silent; /* only failures count */
} LogSource;

/* Prints the messages in the iterations' order, as far as the first failure, which it returns. */
kiln_status kiln_play_log(Log *log, const LogSource *source);

#endif
