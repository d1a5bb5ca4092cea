#include "driver/report_file.h"

#include "base/paths.h"
#include "driver/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool names_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : !*suffix_of(path);
}

/* A failure shows when the page is written. */
static void make_folders(const char *path) {
    for (int length = 1; path[length - 1]; length++)
        if (path[length] == '/' || !path[length])
            mkdir(format("%.*s", length, path), ACCESSPERMS);
}

/* Tells whose page a file is, without giving away the source's full path. */
static const char *owner_mark(const char *source) {
    uint64_t hash = 0;
    for (const char *c = resolved_path(source); *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    return format("<!-- source %016lx -->\n", hash);
}

/* A new file is made at once, since the other sources of a build may be choosing their names too. */
static bool claim(const char *path, const char *mark) {
    FILE *file = fopen(path, "wbx");
    Text known = {0};
    if (!file)
        return errno != EEXIST || (read_file(path, &known) && ends_with(text_string(&known), mark));
    fputs(mark, file);
    fclose(file);
    return true;
}

static const char *page_in(const char *folder, const char *source, const char *mark) {
    const char *stem = path_in(folder, with_suffix(base_name(source), "")), *path = format("%s.html", stem);
    make_folders(folder);
    for (int number = 2; !claim(path, mark); number++)
        path = format("%s-%d.html", stem, number);
    return path;
}

void save_report(const Options *options, StringList inputs, const Text *page, Diagnostics *diagnostics) {
    const char *path = equal(options->report, "-") ? NULL : options->report;
    Text contents = {0};
    text_append(&contents, page->bytes, page->size);
    if (path && names_folder(path)) {
        const char *mark = owner_mark(options->front.path);
        path = page_in(path, options->front.path, mark);
        text_add(&contents, mark);
    }
    write_file(inputs, path, &contents, diagnostics);
}
