/* The contract between the C that kilnc writes and the runtime. Programs do not use it.
 *
 * People store generated C, so a released version of this contract stays readable for good: add to it, and tell old
 * descriptors from new ones by their `version`.
 *
 * Generated C includes this before the user's first line, which may define _GNU_SOURCE or be C89. So it includes no
 * system header and keeps to what gcc and clang take in every mode. */
#ifndef KILN_ABI_H
#define KILN_ABI_H

#define KILN_ABI_VERSION 2

/* Without this, gcc takes a pointer to const for a read, and warns where the memory is not yet filled. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
#define KILN_RT_ADDRESS_ONLY __attribute__((__access__(__none__, 1)))
#else
#define KILN_RT_ADDRESS_ONLY
#endif

typedef __INT8_TYPE__ kiln_i8;
typedef __INT16_TYPE__ kiln_i16;
typedef __INT32_TYPE__ kiln_i32;
typedef __INT64_TYPE__ kiln_i64;
typedef __UINT8_TYPE__ kiln_u8;
typedef __UINT16_TYPE__ kiln_u16;
typedef __UINT32_TYPE__ kiln_u32;
typedef __UINT64_TYPE__ kiln_u64;

/* ---- Footprints: the memory that a nest or a host statement touches ---- */

enum {
    KILN_RT_READ = 1,
    KILN_RT_WRITE = 2,
    /* Done by the host through kiln_rt_peek or kiln_rt_poke: it counts in the tests, but no device needs it. */
    KILN_RT_HOST_ONLY = 4,
    /* The kernel finds this memory through the range table of kiln_rt_control, not through a relocation. */
    KILN_RT_LOOKED_UP = 8,
    /* What it reads went into the boxes. If one of its tests fails, they say nothing of what the host will touch. */
    KILN_RT_STEERS = 16,
    /* Many iterations may change the same element, each in one step. Since version 2. */
    KILN_RT_ATOMIC = 32,
    /* And all those steps are of one kind, whose order does not matter, and give the kernel nothing. */
    KILN_RT_MERGES = 64,
    /* The upper end of the box's last axis, which is not its first, follows the survey's count. No iteration touches
     * what lies at or below the end that the iterations before it give. */
    KILN_RT_ADVANCES = 128
};

typedef enum { KILN_RT_ADD, KILN_RT_MIN, KILN_RT_MAX, KILN_RT_AND, KILN_RT_OR, KILN_RT_XOR } kiln_rt_merge_operation;
typedef enum { KILN_RT_UNSIGNED, KILN_RT_SIGNED, KILN_RT_FLOAT } kiln_rt_number_kind;

/* KILN_RT_MERGES, with four bits each for the step and for the numbers that it works on. */
#define KILN_RT_MERGED(operation, kind, size)                                                                          \
    (KILN_RT_MERGES | (operation) << KILN_RT_OPERATION_SHIFT | (kind) << KILN_RT_KIND_SHIFT |                          \
     (size) << KILN_RT_SIZE_SHIFT)
enum { KILN_RT_SIZE_SHIFT = 8, KILN_RT_KIND_SHIFT = 12, KILN_RT_OPERATION_SHIFT = 16 };
enum { KILN_RT_MERGE_BITS = KILN_RT_MERGED(15, 15, 15) };

/* What is known of one access at translation. */
typedef struct {
    const char *name; /* the pointer or array, as the user wrote it */
    int line;
    unsigned flags;
    /* Accesses through the same pointer share a base, counted from 0. A device holds all that one base touches in a
     * single buffer, so that one shift turns its host addresses into device addresses. -1: none. */
    int base;
    /* -1, or an earlier access that reads a table of pointers. The box is then relative to each pointer in that table
     * that is not null, and its own `pointer` is unused. The table may itself be reached through a table. */
    int table;
} kiln_rt_access;

typedef enum {
    KILN_RT_NOWHERE, /* does not happen in this call */
    KILN_RT_EXACTLY, /* every byte of the box is touched */
    KILN_RT_WITHIN,  /* some bytes of the box are; the others may be unmapped, read-only or another thread's */
    KILN_RT_AROUND,  /* somewhere in the object at `pointer`; only a kept range that holds `pointer` can bound it */
    KILN_RT_ANYWHERE /* through pointers found in memory: any kept range, declared extent or other access's range */
} kiln_rt_reach;

enum { KILN_RT_MAX_AXES = 6 };

typedef struct {
    kiln_i64 stride;    /* in bytes; may be negative or zero */
    kiln_i64 low, high; /* inclusive */
} kiln_rt_axis;

/* The bytes at pointer + sum(axes[k].stride * x[k]), low <= x[k] <= high, that also lie in [begin, end).
 * axes[0] has stride 1. It spans one element, unless it is the only axis. */
typedef struct {
    kiln_rt_reach reach;
    int axis_count;
    const char *pointer;
    kiln_i64 begin, end; /* offsets from `pointer` */
    kiln_rt_axis axes[KILN_RT_MAX_AXES];
} kiln_rt_box;

typedef enum {
    /* The boxes share no byte. */
    KILN_RT_APART,
    /* Or they are exactly in place: the same pointer (for rows, the same table cell), the same strides, and no two
     * different choices of x, one from each box, name the same byte. `first` may equal `second`. */
    KILN_RT_APART_OR_IN_PLACE
} kiln_rt_rule;

/* What must hold at the call for the iterations to be independent. */
typedef struct {
    int first, second; /* accesses */
    kiln_rt_rule rule;
} kiln_rt_test;

typedef struct kiln_rt_footprint {
    int access_count, base_count, test_count;
    const kiln_rt_access *accesses;
    const kiln_rt_test *tests;
    /* Fills one box for each access, for iterations first to last, inclusive, of the outermost parallel loop (0 and 0
     * for a host statement). Returns 0 if arithmetic wraps where the translator took it not to: nothing is then known.
     * It may store into `args`, and call kiln_rt_peek and the functions that take boxes. */
    int (*derive)(void *args, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes);
} kiln_rt_footprint;

/* ---- Kernels ---- */

/* Kernels hold host addresses unless a relocation changes them. A shift is a base's device address less its host
 * address, or 0 if the base touches nothing. */
typedef enum {
    KILN_RT_MOVE_POINTER, /* add the shift to the pointer there, unless it is null */
    KILN_RT_STORE_SHIFT   /* store the shift there */
} kiln_rt_relocation_kind;

typedef struct {
    unsigned offset; /* of 8 bytes in the device's copy of the arguments */
    int base;
    kiln_rt_relocation_kind kind;
} kiln_rt_relocation;

typedef struct {
    kiln_rt_footprint footprint;

    /* A kernel with reductions has a state. The arguments hold its starting value at `state_offset`. Each part of
     * the iterations gives a state of its own, and the runtime folds these into that one, in the iterations' order. */
    unsigned state_size, state_offset;
    void (*combine)(void *into, const void *later);

    /* Runs iterations [first, end) of the collapsed loops. Writes the part's state to `state`, if there is one.
     * `prefix` is the survey's state just before iteration `first`, if the nest has a survey. */
    void (*run_on_cpu)(const void *args, kiln_i64 first, kiln_i64 end, void *state, const void *prefix);

    /* SPIR-V 1.5, entry point "main", no descriptor sets; see "What a shader is given" below. */
    const kiln_u32 *spirv;
    unsigned spirv_words;
    unsigned flags;
    int relocation_count;
    const kiln_rt_relocation *relocations;
    /* Null, or asked once the footprint is derived: whether every bin that is updated fits in shared memory. */
    int (*has_few_bins)(const void *args);
} kiln_rt_kernel;

enum {
    KILN_RT_BATCHED = 1,           /* each thread runs `items` iterations; without this flag, `items` must be 1 */
    KILN_RT_FAST_MATH = 2,         /* needs no float controls */
    KILN_RT_STORES_POINTERS = 4,   /* in memory or in its state. Since version 2, as are the next */
    KILN_RT_IN_LANES = 8,          /* on the CPU, neighbouring iterations share vector instructions */
    KILN_RT_LARGE_PARTS = 16,      /* and rows reuse each other's data, so that parts of many whole rows are best */
    KILN_RT_MAY_BYPASS_CACHE = 32, /* it asks kiln_rt_bypasses_cache */
    KILN_RT_WIDTHS_SHIFT = 8       /* the bits from here on are the sum of the widths of gang that it is built for */
};

enum { KILN_RT_SHAPE_CONSTANTS = 16 };

/* It starts as zeros. A grid kernel is a nest whose iterations, outer ones too, are its groups, with x fastest. */
typedef struct {
    kiln_i64 iterations;       /* of the collapsed loops together */
    kiln_i64 outer_iterations; /* of the outermost of them */
    double work;               /* a guess at one iteration's simple operations */
    /* At most this many loop passes in one iteration, all its loops together; negative if no bound is known. */
    double steps;

    kiln_i64 plane_rows; /* the count of the last collapsed loop but one, if there are more than two */
    double row_passes;   /* the most of any loop just inside an iteration; 0 if not known */

    /* Grid kernels only. `work` and `steps` are then one thread's. */
    kiln_i64 group_threads, shared_bytes;
    kiln_u32 constants[KILN_RT_SHAPE_CONSTANTS]; /* from KILN_RT_SPEC_SHAPE on */

    kiln_i64 row_length; /* of the innermost of several collapsed loops */
} kiln_rt_shape;

/* ---- What a kernel prints, and its errors ----
 *
 * A thread logs a message's values, one record for each, and then the message. */

enum {
    KILN_RT_LOG_NUMBER,    /* an integer or pointer, widened as its type is, or the bits of a double */
    KILN_RT_LOG_TEXT,      /* the next 8 bytes of a string, lowest first; the string ends at the first zero */
    KILN_RT_LOG_MESSAGE,   /* the value is an index into the nest's `messages` */
    KILN_RT_LOG_UPPER_HALF /* the last 8 bytes of a long double, whose first 8 are the number before it */
};

typedef struct {
    kiln_u64 iteration; /* of the collapsed loops; in a grid, group * group_threads + thread */
    kiln_u64 kind, value;
} kiln_rt_record;

typedef enum {
    KILN_RT_PRINTS_OUT,
    KILN_RT_PRINTS_ERR,
    KILN_RT_FAILS,      /* an assert, abort or check; the thread does nothing more */
    KILN_RT_STACK_FULL, /* likewise */
    KILN_RT_STRAYS      /* likewise: a call through a pointer to a function that the kernel does not hold */
} kiln_rt_message_kind;

typedef struct {
    kiln_rt_message_kind kind;
    const char *file;
    int line;
    const char *format; /* as for printf; if null, the first value is the format */
} kiln_rt_message;

/* For kernels on the CPU. */
void kiln_rt_log(kiln_u64 iteration, kiln_u64 kind, kiln_u64 value);
/* The stack that each of a kernel's threads may use, without its nest's `frame_bytes`. */
kiln_u64 kiln_rt_stack_bytes(void);
/* This CPU thread's own memory, aligned to 64, with any contents. It lasts until `run_on_cpu` returns or asks again. */
void *kiln_rt_thread_memory(kiln_u64 bytes);
/* Of the widths of gang whose sum is given, the widest that this processor and KILN_CPU_ISA allow; 1 for none. */
int kiln_rt_lanes(int widths);
/* Whether the running kernel should store past the cache. The runtime then orders those stores with what follows. */
int kiln_rt_bypasses_cache(void);
/* The running nest's `workspace`. */
void *kiln_rt_workspace(void);

enum {
    KILN_RT_IS_GRID = 1,
    KILN_RT_HAS_STACKS = 2,  /* each thread needs `frame_bytes` of memory */
    KILN_RT_STACKS_GROW = 4, /* and after these the stack size that the user has set */
    KILN_RT_IS_CHECKED = 8,  /* by --check: unless the setting is `serial`, it runs as a kernel however small */
    KILN_RT_IS_FUSED = 128,  /* of several nests, which are its loops as written; it has no shader */
    KILN_RT_HAS_TILES = 256, /* its shader has that schedule */
    KILN_RT_HAS_ROWS = 512,
    KILN_RT_ROWS_COALESCE =
        1024, /* with them, neighbouring threads read neighbouring addresses, and plainly they do not */
    KILN_RT_ROWS_BEAT_TILES = 2048 /* nor in tiles */
};

typedef struct {
    unsigned version; /* KILN_ABI_VERSION when it was written */
    const char *file;
    int line;
    unsigned device_args_size; /* kernels read only this much of the arguments; a multiple of 8 */
    /* Called first. Completes `args`, and may call kiln_rt_peek. Returns 0 if the loops cannot be counted. */
    int (*measure)(void *args, kiln_rt_shape *shape);
    /* For a scan, else null: a kernel that writes no user memory and only finds each part's state. It runs first, on
     * the same device and in the same parts, and its states are folded before the main kernel's footprint is derived.
     */
    const kiln_rt_kernel *survey;
    kiln_rt_kernel kernel;
    void **cache; /* the runtime's own word for this nest; starts null */

    /* Since version 2. */
    unsigned flags;
    int message_count;
    const kiln_rt_message *messages;
    kiln_u64 frame_bytes; /* a multiple of 16 */
    /* Null, or asked once the footprint is derived: how many zeroed bytes the threads share. Such a nest runs whole. */
    kiln_u64 (*workspace)(const void *args);
    const struct kiln_rt_types *types; /* see verify.h; may be null */
    /* Null, or a quick `iterations * work`, infinite if unknown. It may be asked only while no device holds data. */
    double (*glance)(const void *args);
    unsigned tile_width, tile_height, tile_threads; /* with KILN_RT_HAS_TILES */
} kiln_rt_nest;

/* ---- What a shader is given ----
 *
 * Push constants: a kiln_rt_dispatch, then the arguments if they are at most KILN_RT_PUSHED_ARGS bytes, else their
 * 8-byte device address. Groups are dispatched along x. Group g runs the `group size * items` iterations that start at
 * `first + g * group size * items`, as far as they lie below `end`. In a grid kernel, group g is group `first + g` of
 * the grid, and its size is the shape's `group_threads`, all along x. */

enum { KILN_RT_PUSHED_ARGS = 96 };

/* Besides that plain way, a shader may hold others. None has a state, and `items` is 1. */
typedef enum {
    KILN_RT_PLAINLY,
    /* A group of `tile_threads` runs `tile_width` by `tile_height` iterations of the last two parallel loops, which
     * must have at least two each, and under 2^30 in all. Groups are numbered along the last loop first. In every
     * dispatch, `first` and `end` are the slice's: multiples of the shape's `row_length` and `plane_rows` together, as
     * far as these are set. */
    KILN_RT_IN_TILES,
    KILN_RT_IN_ROWS /* group g runs iteration `first + g`, with a power of two up to 256 threads */
} kiln_rt_schedule;

/* Specialisation constants, all of 32 bits. */
enum {
    KILN_RT_SPEC_GROUP_SIZE,   /* a power of two; times a state's size, it must fit in shared memory beside the bins */
    KILN_RT_SPEC_PROBE_LOOPS,  /* bool: end by testing whether the driver has cut loops short */
    KILN_RT_SPEC_WIDE,         /* bool: `end` may exceed 2^32 - 1 */
    KILN_RT_SPEC_EXACT_DRIVER, /* bool: the driver's division and square root are known to round correctly */
    KILN_RT_SPEC_FEW_BINS,     /* bool: what `has_few_bins` answered */
    KILN_RT_SPEC_IDLE_LOADS,   /* bool: the driver makes a load even where no thread has come to it */
    KILN_RT_SPEC_SCHEDULE,     /* a kiln_rt_schedule */
    KILN_RT_SPEC_NEAR,      /* bool: all that a base touches lies in the 2^32 bytes from each pointer that it moves */
    KILN_RT_SPEC_NO_FENCES, /* bool: the driver needs none, and would take each for a barrier */
    KILN_RT_SPEC_SECOND_EXITS, /* bool: the driver loses a thread's last values in a loop with only one exit */
    KILN_RT_SPEC_SPARE_LANES,  /* bool: lanes that only fill up a subgroup take branches and loops of their own */
    KILN_RT_SPEC_SHAPE = 16    /* the first of the shape's `constants` */
};

enum { KILN_RT_BIN_BYTES = 8192 }; /* shared memory that a batched kernel may use for histogram bins */

typedef struct {
    kiln_u64 first, end;
    kiln_u64 control; /* device address of a kiln_rt_control */
    kiln_u32 items;
    kiln_u32 first_group; /* groups in this kernel's earlier dispatches: a group's number is this plus g */
} kiln_rt_dispatch;

enum { KILN_RT_FAULT_LOOP_LIMIT = 1, KILN_RT_FAULT_STRAY_POINTER = 2 };

typedef struct {
    kiln_u64 begin, end, shift; /* host addresses; sorted, and apart */
} kiln_rt_range;

typedef struct {
    kiln_u32 fault;      /* starts 0; a shader stores one of KILN_RT_FAULT_* */
    kiln_u32 fault_line; /* of a stray access */
    kiln_u64 range_count;
    kiln_u64 ranges; /* device address of kiln_rt_range[range_count], for KILN_RT_LOOKED_UP accesses */
    kiln_u64 states; /* device address, aligned to 16, where each group stores its state, by its number */
    /* Scans only. The runtime fills `group_prefixes` with the survey's state just before each group. The survey fills
     * `thread_prefixes`, one state for each thread of each group, and the main kernel reads both. */
    kiln_u64 group_prefixes, thread_prefixes;
    kiln_u64 spare[2]; /* where a stray access goes instead */

    /* Since version 2. A thread adds 1 to `log_count`, and stores its record only if the old count is below `log_room`.
     */
    kiln_u32 log_count, log_room;
    kiln_u64 log; /* device address of kiln_rt_record[log_room] */
    /* Thread t of a dispatch owns the `stack_bytes` at `stacks + t * stack_bytes`. Both are multiples of 16. */
    kiln_u64 stacks, stack_bytes;
    kiln_u64 workspace;
} kiln_rt_control;

/* ---- Calls ---- */

typedef struct {
    unsigned version;
    const char *name;
    const char *file; /* with `line`, the site of a call that announced none */
    int line;
} kiln_rt_function;

typedef struct {
    int refused; /* return at once: an error has gone to the handler of a launch */
    int depth;   /* the runtime's own */
} kiln_rt_call;

/* Announces a direct call, before or after its arguments are evaluated; these may make calls of their own. With
 * `shares`, the caller is a compute function that synchronises its own host statements, so the callee may leave data on
 * the device. Any other call, even a nested one, ends with the host up to date and nothing cached but kept ranges. */
void kiln_rt_site(const char *function, const char *file, int line, int shares);

/* Bracket the body of a compute function. The second is a cleanup handler: longjmp skips it. */
void kiln_rt_begin(kiln_rt_call *call, const kiln_rt_function *function);
void kiln_rt_end(kiln_rt_call *call);

/* After a call of another compute function: whether to return at once, as for `refused`. */
int kiln_rt_has_failed(void);

typedef enum {
    KILN_RT_DONE,    /* the nest has run, or is queued; its states are final */
    KILN_RT_ON_HOST, /* run the loops as they were written; the host holds all that they touch */
    KILN_RT_FAILED,  /* return at once, as for `refused` */
    /* As KILN_RT_ON_HOST, and then see verify.h. Only for a nest that has `types` and is no grid. */
    KILN_RT_TO_VERIFY
} kiln_rt_outcome;

kiln_rt_outcome kiln_rt_run(const kiln_rt_nest *nest, void *args);

/* In a grid kernel's function, before its nest: the launch's three group counts and three group sizes, with 1 for any
 * that was left out. Returns 0, as for `refused`, if there is no launch or its shape makes no sense. */
int kiln_rt_launch_shape(kiln_i32 *groups, kiln_i32 *threads);

/* Whether a footprint's tests hold, for a loop that was split into several nests. If not, as KILN_RT_ON_HOST. */
int kiln_rt_may_split(const kiln_rt_footprint *footprint, void *args);

/* ---- Host statements of a compute function ---- */

/* Whether any device holds memory that this thread's host statements might touch. If not, they need no call below. */
int kiln_rt_resident(void);
/* The host is about to touch this footprint, or with the second, any memory at all. */
void kiln_rt_host(const kiln_rt_footprint *footprint, void *args);
void kiln_rt_host_anywhere(void);
/* The host is about to free this block, or has just been given it. It may be null. */
KILN_RT_ADDRESS_ONLY void kiln_rt_host_frees(const volatile void *block);

/* A local variable that kernels may have reached. The cleanup handler drops a device's copy without fetching it. */
typedef struct {
    const volatile void *begin;
    kiln_u64 size;
} kiln_rt_local;
void kiln_rt_forget(const kiln_rt_local *local);

/* Reads current bytes, wherever they are. What cannot be read gives zeros, not a fault. */
void kiln_rt_peek(void *to, const void *from, kiln_u64 size);
/* Stores bytes as a host statement would, unless they equal the current ones, as kiln_rt_peek gives them. */
void kiln_rt_poke(void *to, const void *from, kiln_u64 size);

/* The least and greatest integer among the elements of boxes[access] that can be read; 0 and 0 if there is none.
 * Returns 0 if that box has no bounds, or a value does not fit. */
int kiln_rt_scan(const kiln_rt_access *accesses, const kiln_rt_box *boxes, int access, int size, int is_signed,
                 kiln_i64 *least, kiln_i64 *greatest);

/* Narrows a box to the memory that is mapped: unused slots of an index array may hold anything.
 * Returns 0 if what is left is mostly holes, and so no one array. */
int kiln_rt_trim(kiln_rt_box *box);
/* Whether all of a box can be read. The kernel reads what C might have skipped, after `found ||`. */
int kiln_rt_is_readable(const kiln_rt_box *box);

/* A sized parameter or KILN_EXTENT. It holds until the innermost running compute function returns; outside one it
 * does nothing. A later one for the same pointer replaces it. */
KILN_RT_ADDRESS_ONLY void kiln_rt_declare_extent(const volatile void *pointer, kiln_i64 bytes);
/* Replaces only one of the same `name`, a literal: two parameters may begin at one address. */
KILN_RT_ADDRESS_ONLY void kiln_rt_name_extent(const volatile void *pointer, kiln_i64 bytes, const char *name);
/* If declared extents hold box->pointer, makes the box KILN_RT_WITHIN all of these, on one axis, and returns 1. */
int kiln_rt_find_extent(kiln_rt_box *box);

#endif
