/* Runs a piece of work as plain C and then on each device, compares the results, and prints the times:
 *
 *     Table table = {.outputs = {{y, n, FLOATS, 1e-6}}};
 *     while (table_next_row(&table)) {
 *         saxpy(n, a, x, y);
 *         table_add_call(&table);
 *     }
 *     return table.failed;
 *
 * The first row is the device `serial`, which runs the loops as they are written. If KILN_DEVICE is set, it takes the
 * place of the other devices. */
#ifndef SAMPLES_TABLE_H
#define SAMPLES_TABLE_H

#include <kiln.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum { BYTES, FLOATS, DOUBLES } ElementType;

/* An array that the work fills. It is overwritten before each row, so that no row passes on an earlier one's result. */
typedef struct {
    void *data;
    size_t count;
    ElementType type;
    double tolerance; /* a share of plain C's largest magnitude, or of 255 for bytes; 0 asks for the same bits */
    double outliers;  /* the share of elements that may be further off */
} Output;

enum { TABLE_MAX_OUTPUTS = 2 };

typedef struct {
    Output outputs[TABLE_MAX_OUTPUTS];
    bool failed; /* a result differed, or the work did not run on the row's device */

    /* The table's own. */
    int rows_begun;
    void *references[TABLE_MAX_OUTPUTS];
    kiln_call_stats sum;
    bool ran_elsewhere;
} Table;

/* Checks and prints the row just run, and selects the next one's device. False after the last. */
bool table_next_row(Table *table);
/* Whether this is the first row. A grid kernel has no plain form, so its sample runs a loop there. */
bool table_wants_plain_c(const Table *table);
/* Counts the latest compute call in the current row. */
void table_add_call(Table *table);
/* Likewise for the latest kiln_keep, kiln_fetch or one of their family. */
void table_add_transfer(Table *table);

#endif
