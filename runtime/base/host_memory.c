/* Lets the kernel do the reading where memory may be unmapped: it answers with an error, not a signal. Sanitizers do
 * not see such reads either, which is right, since the program never uses the bytes that it did not ask for. */
#include "base/host_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#define MADV_POPULATE_WRITE 23
#endif

/* One system call moves less than 2 GiB. */
#define LARGEST_READ (1024 * MIB)

uint64_t kiln_page_size(void) { return (uint64_t)getpagesize(); }

/* For systems that forbid process_vm_readv. A page always fits in an empty pipe. */
static uint64_t read_through_pipe(char *to, Span from) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        kiln_end_at_once("cannot read host memory: process_vm_readv is forbidden, and pipe says: %s", strerror(errno));
    Address at = from.begin;
    while (at < from.end) {
        uint64_t size = min_u64(from.end, round_up(at + 1, kiln_page_size())) - at;
        if (syscall(SYS_write, ends[1], pointer_to(at), size) != (long)size ||
            read(ends[0], to + (at - from.begin), size) != (ssize_t)size)
            break;
        at += size;
    }
    close(ends[0]);
    close(ends[1]);
    return at - from.begin;
}

static uint64_t read_once(char *to, Span from) {
    static atomic_bool forbidden;
    if (!atomic_load_explicit(&forbidden, memory_order_relaxed)) {
        struct iovec local = {to, span_size(from)}, remote = {pointer_to(from.begin), span_size(from)};
        long size = syscall(SYS_process_vm_readv, gettid(), &local, 1L, &remote, 1L, 0L);
        if (size > 0)
            return (uint64_t)size;
        if (errno != EFAULT)
            atomic_store_explicit(&forbidden, true, memory_order_relaxed);
        /* It also refuses device memory that is mapped and readable, so only pages that are not there stop here. */
        else if (syscall(SYS_msync, round_down(from.begin, kiln_page_size()), 1L, (long)MS_ASYNC) != 0)
            return 0;
    }
    return read_through_pipe(to, from);
}

uint64_t kiln_read_readable(void *to, Span from) {
    int users_errno = errno;
    uint64_t done = 0, size = 1;
    while (size && done < span_size(from)) {
        size = read_once((char *)to + done, span_common(from, span_at(pointer_to(from.begin + done), LARGEST_READ)));
        done += size;
    }
    errno = users_errno;
    return done;
}

void kiln_read_carefully(void *to, Span from) {
    for (Address at = from.begin; at < from.end;) {
        at += kiln_read_readable((char *)to + (at - from.begin), (Span){at, from.end});
        Address next_page = min_u64(from.end, round_up(at + 1, kiln_page_size()));
        memset((char *)to + (at - from.begin), 0, next_page - at);
        at = next_page;
    }
}

/* Not memcpy, which a sanitizer would check. */
__attribute__((no_sanitize("address", "thread"))) static void read_unchecked(char *to, Span from) {
    for (Address at = from.begin; at < from.end; at++)
        *to++ = *(const volatile char *)pointer_to(at);
}

static bool is_on_live_stack(Span span) {
    Span stack = kiln_stack();
    Address here = address_of(__builtin_frame_address(0));
    return span_holds(stack, (Span){here, here}) && span_holds((Span){here, stack.end}, span);
}

/* The cheapest call that reads memory: the kernel fetches the signal set before it rejects the request. */
static bool kernel_can_read(Address page) {
    int users_errno = errno;
    bool can = syscall(SYS_rt_sigprocmask, -1L, page, 0L, 8L) != 0 && errno == EINVAL;
    errno = users_errno;
    return can;
}

static bool probe_finds_readable(Address page) {
    static atomic_int probe_works; /* 0 until it has been tried where it must fail */
    if (atomic_load_explicit(&probe_works, memory_order_relaxed) == 0)
        atomic_store_explicit(&probe_works, kernel_can_read(sizeof(long)) ? -1 : 1, memory_order_relaxed);
    return atomic_load_explicit(&probe_works, memory_order_relaxed) > 0 && kernel_can_read(page);
}

void kiln_read_small(void *to, Span from, Address *known_page) {
    Address page = from.begin & ~(kiln_page_size() - 1);
    bool in_one_page = from.end <= page + kiln_page_size();
    if (page == 0 && in_one_page) {
        memset(to, 0, span_size(from));
    } else if (is_on_live_stack(from)) {
        read_unchecked(to, from);
    } else if (in_one_page && ((known_page && *known_page == page) || probe_finds_readable(page))) {
        read_unchecked(to, from);
        if (known_page)
            *known_page = page;
    } else {
        kiln_read_carefully(to, from);
    }
}

static bool can_populate(Span span, int advice) {
    int users_errno = errno;
    Address begin = round_down(span.begin, kiln_page_size());
    bool can = madvise(pointer_to(begin), span.end - begin, advice) == 0;
    errno = users_errno;
    return can;
}

bool kiln_pages_are_readable(Span span) { return can_populate(span, MADV_POPULATE_READ); }
bool kiln_pages_are_writable(Span span) { return can_populate(span, MADV_POPULATE_WRITE); }

Span kiln_stack(void) {
    static _Thread_local Span stack;
    static _Thread_local bool asked;
    if (asked)
        return stack;
    asked = true;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return stack;
    void *lowest;
    size_t size;
    if (pthread_attr_getstack(&attributes, &lowest, &size) == 0)
        stack = span_at(lowest, size);
    pthread_attr_destroy(&attributes);
    return stack;
}

/* Chooses the place and not whether to store, since a branch on each byte would be mispredicted. */
static void store_changed_bytes(char *to, const char *now, char *before, uint64_t size) {
    for (uint64_t i = 0; i < size; i++) {
        volatile char *place = now[i] != before[i] ? to + i : before + i;
        *place = now[i];
    }
    memcpy(before, now, size);
}

static bool has_zero_byte(uint64_t word) { return ((word - 0x0101010101010101) & ~word & 0x8080808080808080) != 0; }

void kiln_store_changes(char *to, const char *now, char *before, uint64_t size) {
    uint64_t at = 0;
    for (uint64_t new_word, old_word; at + sizeof new_word <= size; at += sizeof new_word) {
        memcpy(&new_word, now + at, sizeof new_word);
        memcpy(&old_word, before + at, sizeof old_word);
        if (new_word == old_word)
            continue;
        if (has_zero_byte(new_word ^ old_word)) {
            store_changed_bytes(to + at, now + at, before + at, sizeof new_word);
        } else {
            memcpy(to + at, &new_word, sizeof new_word);
            memcpy(before + at, &new_word, sizeof new_word);
        }
    }
    store_changed_bytes(to + at, now + at, before + at, size - at);
}
