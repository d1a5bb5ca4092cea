#include "base/paths.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *suffix_of(const char *path) {
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot : "";
}

const char *with_suffix(const char *path, const char *suffix) {
    return format("%.*s%s", (int)(strlen(path) - strlen(suffix_of(path))), path, suffix);
}

const char *path_in(const char *folder, const char *path) {
    return *path == '/' ? path : format("%s/%s", folder, path);
}

const char *resolved_path(const char *path) {
    char *real = realpath(path, NULL);
    const char *copy = real ? format("%s", real) : path;
    free(real);
    return copy;
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_named_like_source(const char *path) {
    return is_among(suffix_of(path), ".c .h .cc .cpp .cxx .C .c++ .hh .hpp .hxx");
}

const char *beside_executable(const char *path) {
    const char *self = resolved_path("/proc/self/exe");
    return resolved_path(format("%.*s%s", (int)(base_name(self) - self), self, path));
}

bool is_kilns_file(const char *path) {
    static const char *headers;
    headers = headers ? headers : format("%s/kiln", beside_executable(KILN_INCLUDE_FROM_BIN));
    const char *rest = starts_with(path, headers) ? path + strlen(headers) : "";
    return *rest == '/' || equal(rest, ".h") || starts_with(path, LIBRARY_FOLDER);
}
