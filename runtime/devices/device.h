/* A device with memory of its own, as the rest of the runtime sees it.
 *
 * Any thread may call any operation. Operations take effect in the order made, but only `download`, `flush` and
 * `finish` wait, the last two just for what the calling thread has queued. Devices last as long as the process. */
#ifndef KILN_DEVICE_H
#define KILN_DEVICE_H

#include "base/spans.h"

typedef struct Device Device;
typedef struct Block Block;       /* a device's own */
typedef struct Pipeline Pipeline; /* likewise */

enum { BUFFER_ALIGNMENT = 256 };

typedef struct {
    Block *block; /* null: no buffer */
    Address address;
    uint64_t size;
} Buffer;

typedef struct {
    Block *block;
    Address on_device;
    Span on_host;
    bool careful;  /* uploads: the host bytes may be unreadable */
    void *context; /* downloads: for the receiver */
} Transfer;

typedef VECTOR(Transfer) Transfers;

/* Takes downloaded bytes that belong at `on_host`. A transfer may come in several parts. */
typedef void Receiver(void *context, Span on_host, const char *bytes);

/* The specialisation constants that the caller chooses. */
typedef struct {
    uint32_t group_size;
    bool probe_loops, wide, few_bins, near;
    kiln_rt_schedule schedule;
    uint32_t constants[KILN_RT_SHAPE_CONSTANTS];
} Variant;

typedef struct {
    const Pipeline *pipeline;
    kiln_rt_dispatch header; /* of all these groups, which the device divides if it must */
    uint64_t groups, group_iterations;
    double seconds;     /* that it is expected to take */
    const void *pushed; /* follows the header */
    unsigned pushed_size;
} Dispatch;

typedef struct {
    /* The address is a multiple of BUFFER_ALIGNMENT. The buffer may be released while work on it is queued. */
    kiln_status (*allocate)(Device *device, uint64_t size, Buffer *buffer);
    /* Lets kernels work on the host's own pages. Releasing the buffer waits for them. False: refused. */
    bool (*import)(Device *device, Span span, Buffer *buffer);
    void (*release)(Device *device, Buffer *buffer);
    /* The transfers of one upload must not overlap. The host bytes have been read when it returns. */
    kiln_status (*upload)(Device *device, const Transfer *transfers, size_t count);
    kiln_status (*download)(Device *device, const Transfer *transfers, size_t count, Receiver *receive);
    /* The same, but the bytes are received later, on any thread that waits for the device. None are after a failure. */
    kiln_status (*queue_download)(Device *device, const Transfer *transfers, size_t count, Receiver *receive);
    kiln_status (*clear)(Device *device, Buffer buffer);         /* its size is a multiple of 4 */
    kiln_status (*copy)(Device *device, Buffer to, Buffer from); /* these may be parts of buffers */
    kiln_status (*prepare)(Device *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel, Variant variant,
                           const Pipeline **pipeline);
    kiln_status (*dispatch)(Device *device, const Dispatch *dispatch);
    /* Starts what is queued, and waits for what was queued before the previous flush. */
    kiln_status (*flush)(Device *device);
    kiln_status (*finish)(Device *device);
    uint64_t (*bytes_in_use)(Device *device);
} DeviceOps;

/* In order of preference. */
typedef enum { DEVICE_DISCRETE, DEVICE_INTEGRATED, DEVICE_VIRTUAL, DEVICE_SOFTWARE } DeviceKind;

struct Device {
    const DeviceOps *ops;
    char name[24]; /* as in a setting */
    DeviceKind kind;
    bool imports;
    uint32_t largest_group, subgroup_size, shared_bytes;
    uint64_t capacity, largest_buffer; /* bytes that a nest may count on */
    uint32_t loop_limit;               /* one thread's loops are cut short after this many passes; 0 if never */
    Address idle_control;              /* a kiln_rt_control for kernels that have no use for one */
};

/* Operations, with their time and memory entered in the thread's stats. */
kiln_status kiln_allocate(Device *device, uint64_t size, Buffer *buffer);
void kiln_note_memory(Device *device);
kiln_status kiln_upload(Device *device, const Transfer *transfers, size_t count);
kiln_status kiln_download(Device *device, const Transfer *transfers, size_t count, Receiver *receive);
kiln_status kiln_finish(Device *device);

#endif
