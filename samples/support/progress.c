/* The bar redraws one line, and wipes it at the end. */
#include "progress.h"

#include <kiln.h>
#include <stdio.h>
#include <unistd.h>

static void draw_bar(const kiln_progress *progress, void *user) {
    static const char full[] = "########################################";
    int width = sizeof full - 1;
    double part = (double)progress->done / (double)progress->total;
    if (progress->done < progress->total)
        fprintf(user, "\r[%-*.*s] %3d%%", width, (int)(part * width), full, (int)(part * 100));
    else
        fputs("\r\033[K", user);
}

void show_progress(void) {
    if (isatty(STDERR_FILENO))
        kiln_on_progress(draw_bar, stderr);
}
