/* Draws the chart: panels side by side that share a time axis, and one legend. */
#include "chart.h"
#include "support/common.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LEFT = 64, TOP = 32, WIDTH = 380, HEIGHT = 320, GAP = 32, BOTTOM = 76, LEGEND_STEP = 112 };
enum { LEAST_BITS = 4, MOST_BITS = 26, LABELLED_BITS = 4, DECADES = 10 }; /* from 1 ns */

static const char *const colours[MOST_LINES] = {"#777777", "#e69f00", "#009e73", "#cc79a7",
                                                "#56b4e9", "#d55e00", "#0b3d91", "#000000"};

static double x_of(int bits) { return WIDTH * (double)(bits - LEAST_BITS) / (MOST_BITS - LEAST_BITS); }
static double y_of(double ms) { return HEIGHT * (1 - fmin(fmax(log10(ms * 1e6) / DECADES, 0), 1)); }

static void draw_axes(FILE *out, bool labels_times) {
    static const char *const units[] = {"ns", "&#181;s", "ms", "s"};
    for (int decade = 0; decade <= DECADES; decade++) {
        double y = y_of(pow(10, decade - 6));
        fprintf(out, "<path d='M0 %.1fh%d' stroke='#e4e4e4'/>\n", y, WIDTH);
        if (labels_times)
            fprintf(out, "<text x='-8' y='%.1f' text-anchor='end'>%.0f %s</text>\n", y + 4, pow(10, decade % 3),
                    units[decade / 3]);
    }
    for (int bits = LEAST_BITS; bits <= MOST_BITS; bits += LABELLED_BITS)
        fprintf(out,
                "<path d='M%.1f 0v%d' stroke='#e4e4e4'/>\n"
                "<text x='%.1f' y='%d' text-anchor='middle'>2<tspan dy='-5' font-size='9'>%d</tspan></text>\n",
                x_of(bits), HEIGHT, x_of(bits), HEIGHT + 20, bits);
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>elements</text>\n", WIDTH / 2, HEIGHT + 38);
}

static void begin_line(FILE *out, const Chart *chart, int line) {
    fprintf(out, "<polyline fill='none' stroke='%s' stroke-width='%s' points='", colours[line],
            line == chart->line_count - 1 ? "3' stroke-dasharray='6 4" : "1.5");
}

static void draw_panel(FILE *out, const Chart *chart, int index) {
    const Panel *panel = &chart->panels[index];
    fprintf(out, "<g transform='translate(%d %d)'>\n", LEFT + index * (WIDTH + GAP), TOP);
    fprintf(out, "<text x='%d' y='-12' text-anchor='middle' font-weight='bold'>%s</text>\n", WIDTH / 2, panel->title);
    draw_axes(out, index == 0);
    for (int line = 0; line < chart->line_count; line++) {
        begin_line(out, chart, line);
        for (int p = 0; p < panel->point_count; p++)
            if (panel->ms[line][p] > 0)
                fprintf(out, "%.1f,%.1f ", x_of(panel->bits[p]), y_of(panel->ms[line][p]));
        fputs("'/>\n", out);
    }
    fputs("</g>\n", out);
}

static bool is_measured(const Chart *chart, int line) {
    for (int p = 0; p < chart->panel_count; p++)
        if (chart->panels[p].ms[line][0] > 0)
            return true;
    return false;
}

static void draw_legend(FILE *out, const Chart *chart) {
    for (int line = 0, x = LEFT, y = TOP + HEIGHT + BOTTOM - 16; line < chart->line_count; line++) {
        if (!is_measured(chart, line))
            continue;
        begin_line(out, chart, line);
        fprintf(out, "%d,%d %d,%d'/>\n<text x='%d' y='%d'>%s</text>\n", x, y, x + 26, y, x + 32, y + 4,
                chart->lines[line]);
        x += LEGEND_STEP;
    }
}

void write_chart(const Chart *chart, const char *path) {
    FILE *out = fopen(path, "w");
    if (!out)
        fail("cannot write %s: %s", path, strerror(errno));
    int width = LEFT + (int)fmax(chart->panel_count * (WIDTH + GAP), chart->line_count * LEGEND_STEP);
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n"
            "<title>The time of one call against its size</title>\n<rect width='100%%' height='100%%' fill='white'/>\n",
            width, TOP + HEIGHT + BOTTOM);
    for (int p = 0; p < chart->panel_count; p++)
        draw_panel(out, chart, p);
    draw_legend(out, chart);
    fputs("</svg>\n", out);
    if (ferror(out) | fclose(out))
        fail("cannot write %s: %s", path, strerror(errno));
}
