/* File names. */
#ifndef KILN_BASE_PATHS_H
#define KILN_BASE_PATHS_H

#include "base/text.h"

const char *base_name(const char *path);
/* From the last dot of the base name on, or "". */
const char *suffix_of(const char *path);
const char *with_suffix(const char *path, const char *suffix);
/* `path` itself if it is absolute. */
const char *path_in(const char *folder, const char *path);
/* Absolute and without links; as it is if there is no such file. */
const char *resolved_path(const char *path);
bool is_same_file(const char *a, const char *b);
bool is_regular_file(const char *path);
/* By its suffix: of C, C++ or a header. */
bool is_named_like_source(const char *path);
/* Relative to this executable's folder, so that an installed tree can be moved. */
const char *beside_executable(const char *path);

/* Where libclang is told that the device library's files are. */
#define LIBRARY_FOLDER "/kiln-devlib/"
/* One of those, or one of Kiln's headers. */
bool is_kilns_file(const char *path);

#endif
