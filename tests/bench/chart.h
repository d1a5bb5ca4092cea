/* Time against size, as an SVG file with logarithmic axes. */
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

enum { MOST_PANELS = 4, MOST_LINES = 8, MOST_POINTS = 24 };

typedef struct {
    const char *title;
    int point_count, bits[MOST_POINTS];
    double ms[MOST_LINES][MOST_POINTS]; /* 0: not measured */
} Panel;

/* The texts are the benchmark's own, and hold no markup. The last line is drawn heavier. */
typedef struct {
    int panel_count, line_count;
    const char *lines[MOST_LINES];
    Panel panels[MOST_PANELS];
} Chart;

/* Exits if it cannot. */
void write_chart(const Chart *chart, const char *path);

#endif
