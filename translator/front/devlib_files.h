/* The sources of devlib/, which the build embeds in the translator. */
#ifndef KILN_FRONT_DEVLIB_FILES_H
#define KILN_FRONT_DEVLIB_FILES_H

typedef struct {
    const char *name;
    const char *text;
    unsigned long size;
} DevlibFile;

extern const DevlibFile devlib_files[];
extern const int devlib_file_count;

#endif
