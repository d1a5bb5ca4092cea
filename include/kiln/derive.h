/* The arithmetic with which generated C works out its footprints. Like abi.h, it only ever grows.
 *
 * A result that overflows, or that has no value, is KILN_RT_NONE, which spreads as a NaN does. A condition is a number
 * too: it holds if it is not negative. */
#ifndef KILN_DERIVE_H
#define KILN_DERIVE_H

#include "abi.h"

#define KILN_RT_NONE (-__INT64_MAX__ - 1)
#define KILN_RT_INLINE static __inline__ __attribute__((__unused__))
#define KILN_RT_BINARY(name, value)                                                                                    \
    KILN_RT_INLINE kiln_i64 kiln_rt_##name(kiln_i64 kiln_a, kiln_i64 kiln_b) {                                         \
        kiln_i64 kiln_result = 0;                                                                                      \
        if (kiln_a == KILN_RT_NONE || kiln_b == KILN_RT_NONE)                                                          \
            return KILN_RT_NONE;                                                                                       \
        return (void)kiln_result, (value);                                                                             \
    }

KILN_RT_BINARY(add, __builtin_add_overflow(kiln_a, kiln_b, &kiln_result) ? KILN_RT_NONE : kiln_result)
KILN_RT_BINARY(multiply, __builtin_mul_overflow(kiln_a, kiln_b, &kiln_result) ? KILN_RT_NONE : kiln_result)
KILN_RT_BINARY(divide, kiln_b ? kiln_a / kiln_b : KILN_RT_NONE)
KILN_RT_BINARY(remainder, kiln_b ? kiln_a % kiln_b : KILN_RT_NONE)
/* The divisor is positive wherever the result matters; elsewhere only its sign does. */
KILN_RT_BINARY(floor, kiln_b > 0 ? kiln_a / kiln_b - (kiln_a % kiln_b < 0) : kiln_a)
KILN_RT_BINARY(min, kiln_a < kiln_b ? kiln_a : kiln_b)
KILN_RT_BINARY(max, kiln_a > kiln_b ? kiln_a : kiln_b)
KILN_RT_BINARY(and, (kiln_a & kiln_b))
KILN_RT_BINARY(or, kiln_a | kiln_b)
KILN_RT_BINARY(xor, kiln_a ^ kiln_b)

KILN_RT_INLINE kiln_i64 kiln_rt_tighter(kiln_i64 kiln_a, kiln_i64 kiln_b) {
    return kiln_a == KILN_RT_NONE || (kiln_b != KILN_RT_NONE && kiln_b < kiln_a) ? kiln_b : kiln_a;
}

KILN_RT_INLINE kiln_i64 kiln_rt_all(kiln_i64 kiln_a, kiln_i64 kiln_b) {
    return kiln_rt_tighter(kiln_a, kiln_b) < 0 ? kiln_rt_tighter(kiln_a, kiln_b) : kiln_rt_min(kiln_a, kiln_b);
}

KILN_RT_INLINE kiln_i64 kiln_rt_any(kiln_i64 kiln_a, kiln_i64 kiln_b) {
    return kiln_a >= 0 || kiln_b >= 0 ? 0 : kiln_rt_max(kiln_a, kiln_b);
}

KILN_RT_INLINE kiln_i64 kiln_rt_select(kiln_i64 kiln_condition, kiln_i64 kiln_a, kiln_i64 kiln_b) {
    return kiln_condition == KILN_RT_NONE ? KILN_RT_NONE : kiln_condition >= 0 ? kiln_a : kiln_b;
}

KILN_RT_INLINE kiln_i64 kiln_rt_unsigned(kiln_u64 kiln_a) { return kiln_a >> 63 ? KILN_RT_NONE : (kiln_i64)kiln_a; }

KILN_RT_INLINE kiln_i64 kiln_rt_wrap(kiln_i64 kiln_a, int kiln_bits, int kiln_is_signed) {
    kiln_u64 kiln_top = (kiln_u64)kiln_a << (64 - kiln_bits);
    if (kiln_a == KILN_RT_NONE)
        return KILN_RT_NONE;
    return kiln_is_signed ? (kiln_i64)kiln_top >> (64 - kiln_bits) : kiln_rt_unsigned(kiln_top >> (64 - kiln_bits));
}

KILN_RT_INLINE kiln_i64 kiln_rt_power(kiln_i64 kiln_a) {
    return kiln_a >= 0 && kiln_a < 63 ? (kiln_i64)1 << kiln_a : KILN_RT_NONE;
}

KILN_RT_INLINE kiln_i64 kiln_rt_fill(kiln_i64 kiln_a) {
    return kiln_a > 0 ? (kiln_i64)(~(kiln_u64)0 >> __builtin_clzll((kiln_u64)kiln_a)) : kiln_a;
}

KILN_RT_INLINE void kiln_rt_open_box(kiln_rt_box *kiln_box, kiln_i64 kiln_pointer) {
    kiln_box->reach = kiln_pointer == KILN_RT_NONE ? KILN_RT_ANYWHERE : KILN_RT_AROUND;
    kiln_box->axis_count = 0;
    kiln_box->pointer = (const char *)kiln_pointer; /* NOLINT(performance-no-int-to-ptr) */
    kiln_box->begin = kiln_box->end = 0;
}

KILN_RT_INLINE void kiln_rt_add_axis(kiln_rt_box *kiln_box, kiln_i64 kiln_stride, kiln_i64 kiln_low,
                                     kiln_i64 kiln_high) {
    kiln_rt_axis *kiln_axis = &kiln_box->axes[kiln_box->axis_count++];
    kiln_i64 kiln_a = kiln_rt_multiply(kiln_stride, kiln_low), kiln_b = kiln_rt_multiply(kiln_stride, kiln_high);
    kiln_axis->stride = kiln_stride;
    kiln_axis->low = kiln_low;
    kiln_axis->high = kiln_high;
    if (kiln_high != KILN_RT_NONE && kiln_low > kiln_high)
        kiln_box->reach = KILN_RT_NOWHERE;
    kiln_box->begin = kiln_rt_add(kiln_box->begin, kiln_rt_min(kiln_a, kiln_b));
    kiln_box->end = kiln_rt_add(kiln_box->end, kiln_rt_max(kiln_a, kiln_b));
}

/* Completes a box from its axes and further bounds, which may be KILN_RT_NONE. Returns 0 if the axes give no bounds. */
KILN_RT_INLINE int kiln_rt_close_box(kiln_rt_box *kiln_box, kiln_i64 kiln_reached, int kiln_is_exact,
                                     kiln_i64 kiln_begin, kiln_i64 kiln_end) {
    int kiln_has_axes =
        kiln_box->axis_count && kiln_box->begin != KILN_RT_NONE && kiln_rt_add(kiln_box->end, 1) != KILN_RT_NONE;
    if (kiln_box->reach == KILN_RT_NOWHERE || (kiln_reached != KILN_RT_NONE && kiln_reached < 0)) {
        kiln_box->reach = KILN_RT_NOWHERE;
        return 1;
    }
    if (kiln_has_axes) {
        kiln_begin = kiln_begin > kiln_box->begin ? kiln_begin : kiln_box->begin;
        kiln_end = kiln_rt_tighter(kiln_end, kiln_box->end + 1);
    }
    if (kiln_box->reach == KILN_RT_ANYWHERE || kiln_begin == KILN_RT_NONE || kiln_end == KILN_RT_NONE) {
        kiln_box->axis_count = 0;
        return 0;
    }
    if (!kiln_has_axes) {
        kiln_box->axis_count = 0;
        kiln_rt_add_axis(kiln_box, 1, kiln_begin, kiln_end - 1);
    }
    kiln_box->begin = kiln_begin;
    kiln_box->end = kiln_end;
    kiln_box->reach = kiln_is_exact && kiln_has_axes && kiln_reached >= 0 ? KILN_RT_EXACTLY : KILN_RT_WITHIN;
    if (kiln_begin >= kiln_end)
        kiln_box->reach = KILN_RT_NOWHERE;
    return kiln_has_axes;
}

/* Widens a range of bins, which starts empty, to hold a box. Returns 0 if the box has no known range. */
KILN_RT_INLINE int kiln_rt_widen_bins(char **kiln_begin, kiln_u32 *kiln_bytes, const kiln_rt_box *kiln_box) {
    kiln_u64 kiln_low = (kiln_u64)kiln_box->pointer + (kiln_u64)kiln_box->begin;
    kiln_u64 kiln_high = (kiln_u64)kiln_box->pointer + (kiln_u64)kiln_box->end;
    if (kiln_box->reach != KILN_RT_EXACTLY && kiln_box->reach != KILN_RT_WITHIN)
        return kiln_box->reach == KILN_RT_NOWHERE;
    if (*kiln_bytes && (kiln_u64)*kiln_begin + *kiln_bytes > kiln_high)
        kiln_high = (kiln_u64)*kiln_begin + *kiln_bytes;
    if (*kiln_bytes && (kiln_u64)*kiln_begin < kiln_low)
        kiln_low = (kiln_u64)*kiln_begin;
    *kiln_begin = (char *)kiln_low; /* NOLINT(performance-no-int-to-ptr) */
    *kiln_bytes = (kiln_u32)(kiln_high - kiln_low < 1u << 30 ? kiln_high - kiln_low : 1u << 30);
    return 1;
}

/* For --check: how many scalars a box may hold, and the size of a table with a slot for each and as many to spare. */
KILN_RT_INLINE kiln_u64 kiln_rt_elements_in(const kiln_rt_box *kiln_box, kiln_u64 kiln_size) {
    if (kiln_box->reach == KILN_RT_NOWHERE)
        return 0;
    return kiln_box->reach > KILN_RT_WITHIN || !kiln_box->pointer
               ? 1u << 18
               : (kiln_u64)(kiln_box->end - kiln_box->begin) / kiln_size;
}

KILN_RT_INLINE kiln_u64 kiln_rt_slots_for(kiln_u64 kiln_elements) {
    return kiln_elements < 1u << 22 ? (kiln_u64)kiln_rt_fill(2 * (kiln_i64)kiln_elements | 255) + 1 : 1u << 23;
}

/* The extent that was declared for a pointer; its size is -1 if there is none. */
KILN_RT_INLINE kiln_i64 kiln_rt_extent_at(kiln_i64 kiln_pointer, char **kiln_begin) {
    kiln_rt_box kiln_box;
    kiln_rt_open_box(&kiln_box, kiln_pointer);
    *kiln_begin = 0;
    if (kiln_pointer == KILN_RT_NONE || !kiln_rt_find_extent(&kiln_box))
        return -1;
    *kiln_begin = (char *)(kiln_pointer + kiln_box.begin); /* NOLINT(performance-no-int-to-ptr) */
    return kiln_box.end - kiln_box.begin;
}

/* Declares an extent, unless one that is as long already begins there. */
KILN_RT_INLINE void kiln_rt_reach_into(kiln_i64 kiln_pointer, kiln_i64 kiln_bytes) {
    char *kiln_begin;
    kiln_i64 kiln_known = kiln_rt_extent_at(kiln_pointer, &kiln_begin);
    if (kiln_pointer != KILN_RT_NONE && (kiln_known < kiln_bytes || (kiln_i64)kiln_begin != kiln_pointer))
        kiln_rt_declare_extent((char *)kiln_pointer, kiln_bytes); /* NOLINT(performance-no-int-to-ptr) */
}

/* How often a loop passes, for estimates: `kiln_otherwise` if that is not known. */
KILN_RT_INLINE double kiln_rt_passes(kiln_i64 kiln_count, double kiln_otherwise) {
    return kiln_count == KILN_RT_NONE ? kiln_otherwise : kiln_count < 0 ? 0 : (double)kiln_count;
}

/* As kiln_rt_peek, for memory that can be read and that no device holds. */
KILN_RT_INLINE void kiln_rt_load(void *kiln_to, const void *kiln_from, kiln_u64 kiln_size) {
    if ((kiln_i64)kiln_from != KILN_RT_NONE)
        __builtin_memcpy(kiln_to, kiln_from, kiln_size);
}

/* Text that is spliced into the user's names no member, since any such word may be a macro there. */
KILN_RT_INLINE int kiln_rt_is_refused(const kiln_rt_call *kiln_call) { return kiln_call->refused; }

#undef KILN_RT_BINARY

/* If this stops the build, kilnc and the compiler were given different flags, and see a type differently. */
#define KILN_RT_SAME_SIZE(object, bytes)                                                                               \
    __extension__ _Static_assert(sizeof(object) == (bytes), "kilnc saw another size; give it the compiler's flags")

#define KILN_RT_SAME_TEXT(narrow, wide)                                                                                \
    __extension__ _Static_assert(sizeof(narrow) == 3 && sizeof(wide) == 2 * sizeof *(wide),                            \
                                 "kernels hold text in UTF-8; leave out -finput-charset and -fexec-charset")
__extension__ _Static_assert(__alignof__(kiln_rt_box) == 8,
                             "the structs of Kiln must not be packed; drop -fpack-struct");

/* A call's value may be dropped, but clang warns where that of a statement expression is. */
#ifdef __clang__
#define KILN_RT_MAY_BE_UNUSED(value)                                                                                   \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wunused-value\"")                            \
        value _Pragma("clang diagnostic pop")
#else
#define KILN_RT_MAY_BE_UNUSED(value) value
#endif

/* Generated code is held to no style: the user cannot mend it. */
#define KILN_RT_PRAGMA(text) _Pragma(#text)
#define KILN_RT_IGNORE(warning) KILN_RT_PRAGMA(GCC diagnostic ignored warning)
#define KILN_RT_HEADER_BEGIN                                                                                           \
    KILN_RT_PRAGMA(GCC diagnostic push)                                                                                \
    KILN_RT_IGNORE("-Wunused-function") KILN_RT_IGNORE("-Wunused-const-variable") KILN_RT_IGNORE("-Wunused-macros")
#ifdef __clang__
#define KILN_RT_QUIET_BEGIN KILN_RT_PRAGMA(GCC diagnostic push) KILN_RT_IGNORE("-Weverything")
#else
/* clang-format off */
#define KILN_RT_QUIET_BEGIN                                                                                            \
    KILN_RT_HEADER_BEGIN KILN_RT_IGNORE("-Wpragmas") KILN_RT_IGNORE("-Wpedantic") KILN_RT_IGNORE("-Wunused-parameter") \
    KILN_RT_IGNORE("-Wunused-variable") KILN_RT_IGNORE("-Wunused-but-set-variable")                                    \
    KILN_RT_IGNORE("-Wunused-but-set-parameter") KILN_RT_IGNORE("-Wuninitialized")                                     \
    KILN_RT_IGNORE("-Wmaybe-uninitialized") KILN_RT_IGNORE("-Wdeclaration-after-statement") KILN_RT_IGNORE("-Wshadow") \
    KILN_RT_IGNORE("-Wconversion") KILN_RT_IGNORE("-Wsign-conversion") KILN_RT_IGNORE("-Wfloat-conversion")            \
    KILN_RT_IGNORE("-Wfloat-equal") KILN_RT_IGNORE("-Wdouble-promotion") KILN_RT_IGNORE("-Wtype-limits")               \
    KILN_RT_IGNORE("-Wsign-compare") KILN_RT_IGNORE("-Wcast-qual") KILN_RT_IGNORE("-Wcast-align")                      \
    KILN_RT_IGNORE("-Wbad-function-cast") KILN_RT_IGNORE("-Waddress") KILN_RT_IGNORE("-Waddress-of-packed-member")     \
    KILN_RT_IGNORE("-Wpacked-not-aligned") KILN_RT_IGNORE("-Wmissing-field-initializers")                              \
    KILN_RT_IGNORE("-Wmissing-braces") KILN_RT_IGNORE("-Wint-in-bool-context") KILN_RT_IGNORE("-Wbool-compare")        \
    KILN_RT_IGNORE("-Wtautological-compare") KILN_RT_IGNORE("-Warray-bounds") KILN_RT_IGNORE("-Wdiv-by-zero")          \
    KILN_RT_IGNORE("-Wshift-count-overflow") KILN_RT_IGNORE("-Wshift-count-negative") KILN_RT_IGNORE("-Woverflow")     \
    KILN_RT_IGNORE("-Wshift-negative-value") KILN_RT_IGNORE("-Wparentheses") KILN_RT_IGNORE("-Wc90-c99-compat")        \
    KILN_RT_IGNORE("-Wstringop-overflow") KILN_RT_IGNORE("-Wnull-dereference") KILN_RT_IGNORE("-Wpsabi")
/* clang-format on */
#endif
#define KILN_RT_QUIET_END KILN_RT_PRAGMA(GCC diagnostic pop)

#endif
