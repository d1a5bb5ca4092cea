/* Compiled pipelines on disk, one to a file, under XDG_CACHE_HOME. A cache that cannot be used is passed over quietly.
 */
#ifndef KILN_DISK_CACHE_H
#define KILN_DISK_CACHE_H

#include "base/base.h"

/* Exactly the bytes that were stored under this key, for the caller to free; or null. */
void *kiln_cache_load(uint64_t key, size_t *size);
void kiln_cache_store(uint64_t key, const void *bytes, size_t size);

#endif
