/* The loops that hand a part's iterations to a kernel's functions, row by row or tile by tile. */
#include "cpu/c_writer.h"

typedef struct {
    CFile *file;
    const Nest *nest;
    Text *out;
    const char *stretch;
    LaneChoice lanes;
    bool has_whole_rows; /* `first` and `end` count them, and only lanes run */
} Driver;

static const char *inner_count(const Driver *d, int dimension) {
    return format("arguments.%s", argument_field(d->file, d->nest, d->nest->inner_counts.items[dimension - 1]));
}

/* `counter_0` and so on, separated by commas. */
static const char *counters_before(int end) {
    StringList counters = {0};
    for (int i = 0; i < end; i++)
        PUSH(counters, format("counter_%d", i));
    return join(counters, ", ");
}

static void write_run(const Driver *d, const char *counters, const char *length) {
    const char *target = d->nest->state ? "state = " : "",
               *rest = format("%s%s%s%s, %s", d->nest->bins.count ? "bins, " : "", d->nest->state ? "state, " : "",
                              counters, d->has_whole_rows ? ", 0" : "", length);
    const char *in_lanes = format("%sin_lanes((const %s *)given, %s);", target, arguments_type(d->file, d->nest), rest);
    if (d->lanes.widths && !d->lanes.whole_row)
        text_line(d->out, "if (in_lanes) %s else", in_lanes);
    text_line(d->out, "%s", d->has_whole_rows ? in_lanes : format("%s%s(&arguments, %s);", target, d->stretch, rest));
}

/* The rows of a tile go on from the column that it has reached. */
static void write_tile(const Driver *d) {
    int last = d->nest->inner_counts.count;
    const char *columns = inner_count(d, last), *rows = format("(end - index) / %s", columns);
    text_open(d->out, "if (tile && !tiled_rows && !counter_%d)", last);
    text_line(d->out, "tiled_rows = %s & -%d;",
              last > 1 ? format("kiln_rt_min(%s, %s - counter_%d)", rows, inner_count(d, last - 1), last - 1) : rows,
              TILE_ROWS);
    text_line(d->out, "if (tiled_rows) tiled_columns = tile((const %s *)given, %s, tiled_rows, %s);",
              arguments_type(d->file, d->nest), counters_before(last), columns);
    text_close(d->out, "}");
    text_line(d->out, "if (tiled_rows) tiled_rows--, counter_%d = tiled_columns, index += tiled_columns;", last);
}

/* Divides once for the whole part, since rows may be short. */
static void write_loops(const Driver *d) {
    int last = d->nest->inner_counts.count - d->has_whole_rows;
    if (!last) {
        write_run(d, "first", "end - first");
        return;
    }
    text_line(d->out, "kiln_i64 counter_0 = first%s;", d->lanes.tile ? ", tiled_rows = 0, tiled_columns = 0" : "");
    for (int i = last; i > 0; i--) {
        text_line(d->out, "kiln_i64 counter_%d = counter_0 %% %s;", i, inner_count(d, i));
        text_line(d->out, "counter_0 /= %s;", inner_count(d, i));
    }
    text_open(d->out, "for (index = first; index < end; counter_%d = 0)", last);
    if (d->lanes.tile)
        write_tile(d);
    text_line(d->out, "kiln_i64 length = kiln_rt_min(%s - counter_%d, end - index);", inner_count(d, last), last);
    text_open(d->out, "if (length)");
    write_run(d, counters_before(last + 1), "length");
    text_close(d->out, "}");
    text_line(d->out, "index += length;");
    for (int i = last - 1; i > 0; i--)
        text_line(d->out, "if (++counter_%d < %s) continue; else counter_%d = 0;", i, inner_count(d, i), i);
    text_line(d->out, "counter_0++;");
    text_close(d->out, "}");
}

/* A slice may begin or end within a row. The function calls itself for those pieces, and so runs them as scalar code.
 */
static void write_whole_rows(Driver d, const char *itself) {
    int row = d.lanes.whole_row;
    d.has_whole_rows = true;
    text_line(d.out, "const kiln_i64 first_row = (first + %d) / %d, end_row = end / %d;", row - 1, row, row);
    text_open(d.out, "if (in_lanes && first_row < end_row)");
    text_line(d.out, "if (first < first_row * %d) %s(given, first, first_row * %d, 0, 0);", row, itself, row);
    text_line(d.out, "if (end > end_row * %d) %s(given, end_row * %d, end, 0, 0);", row, itself, row);
    text_line(d.out, "first = first_row, end = end_row;");
    write_loops(&d);
    text_line(d.out, "return;");
    text_close(d.out, "}");
}

/* Short rows take a narrower gang, or none. */
static void write_choice(const Driver *d) {
    int last = d->nest->inner_counts.count - (d->lanes.whole_row > 0);
    StringList widths = {0};
    for (int width = 4; width <= 16; width *= 2) {
        int least = last ? d->lanes.least_rows[width] : 0;
        if (d->lanes.widths & width)
            PUSH(widths, least > 1 ? format("(%s < %d && %s %% %d ? 0 : %d)", inner_count(d, last), least,
                                            inner_count(d, last), width, width)
                                   : format("%d", width));
    }
    text_line(d->out, "const int lanes = kiln_rt_lanes(KILN_BUILT_LANES & (%s));", join(widths, " | "));
    text_line(d->out, "__typeof__(%s) *const in_lanes = %s(__typeof__(%s) *)0;", d->stretch, d->lanes.stretch,
              d->stretch);
    if (!d->lanes.tile)
        return;
    Text counters = {0};
    for (int i = 0; i < last + 2; i++)
        text_add(&counters, ", kiln_i64");
    const char *parameters = format("(const %s *%s)", arguments_type(d->file, d->nest), text_string(&counters));
    text_line(d->out, "kiln_i64 (*const tile)%s = %s(kiln_i64 (*)%s)0;", parameters, d->lanes.tile, parameters);
}

void write_iterations(CFile *file, const Nest *nest, Text *out, const char *itself, const char *stretch,
                      LaneChoice lanes) {
    Driver driver = {file, nest, out, stretch, lanes, false};
    if (lanes.widths)
        write_choice(&driver);
    if (lanes.whole_row)
        write_whole_rows(driver, itself);
    write_loops(&driver);
}
