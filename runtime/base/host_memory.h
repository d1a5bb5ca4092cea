/* Reading host memory that may not be there, and storing into memory that other threads share. */
#ifndef KILN_HOST_MEMORY_H
#define KILN_HOST_MEMORY_H

#include "base/spans.h"

uint64_t kiln_page_size(void);

/* Copies as far as the memory can be read, and says how far that was. */
uint64_t kiln_read_readable(void *to, Span from);
/* Copies it all, with zeros for the pages that cannot be read. */
void kiln_read_carefully(void *to, Span from);

/* The same for a few bytes, sparing the system call where it can. `known_page` is null, or remembers a readable page
 * between calls; it starts as 0, and must not outlast any code that could unmap memory. */
void kiln_read_small(void *to, Span from, Address *known_page);

/* False also where the system cannot tell. They fault the pages in, and change no byte. */
bool kiln_pages_are_readable(Span span);
bool kiln_pages_are_writable(Span span);

/* This thread's own stack; empty if unknown. */
Span kiln_stack(void);

/* Stores to `to` just the bytes of `now` that differ from `before`, and brings `before` up to date. */
void kiln_store_changes(char *to, const char *now, char *before, uint64_t size);

#endif
