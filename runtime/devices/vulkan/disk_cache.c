/* Drivers trust what they are given, so each file carries its key, size and checksum, and appears only by a rename. */
#include "devices/vulkan/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_ENTRY (256 * MIB)

typedef struct {
    char magic[8];
    uint64_t key, size, checksum;
} Header;

static Header header_for(uint64_t key, const void *bytes, size_t size) {
    return (Header){"kiln-p1", key, size, kiln_hash(0, bytes, size)};
}

static bool path_for(uint64_t key, const char *suffix, char path[PATH_MAX]) {
    const char *root = secure_getenv("XDG_CACHE_HOME"), *folder = "kiln";
    if (!root || root[0] != '/') {
        root = secure_getenv("HOME");
        folder = ".cache/kiln";
    }
    return root && root[0] == '/' &&
           snprintf(path, PATH_MAX, "%s/%s/%016" PRIx64 ".pipeline%s", root, folder, key, suffix) < PATH_MAX;
}

static void *read_entry(FILE *file, uint64_t key, size_t *size) {
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 || header.size == 0 || header.size > LARGEST_ENTRY)
        return NULL;
    void *bytes = malloc(header.size);
    if (bytes && fread(bytes, header.size, 1, file) == 1) {
        Header expected = header_for(key, bytes, header.size);
        if (memcmp(&header, &expected, sizeof header) == 0) {
            *size = header.size;
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

void *kiln_cache_load(uint64_t key, size_t *size) {
    char path[PATH_MAX];
    *size = 0;
    /* Opening a pipe that has taken the file's place would wait for a writer. */
    int descriptor = path_for(key, "", path) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "rb") : NULL;
    if (!file && descriptor >= 0)
        close(descriptor);
    if (!file)
        return NULL;
    void *bytes = read_entry(file, key, size);
    fclose(file);
    return bytes;
}

static void make_folders_for(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

void kiln_cache_store(uint64_t key, const void *bytes, size_t size) {
    char path[PATH_MAX], draft[PATH_MAX];
    if (!path_for(key, "", path) || !path_for(key, ".XXXXXX", draft))
        return;
    make_folders_for(draft);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    Header header = header_for(key, bytes, size);
    bool written = write(file, &header, sizeof header) == sizeof header && write(file, bytes, size) == (ssize_t)size;
    if (close(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}
