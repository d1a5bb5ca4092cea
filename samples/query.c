/* A query over a table of orders, as plain loops: a map, a filter that keeps order, reductions and a histogram.
 *
 * In SQL: SELECT count(*), sum(value), max(value) FROM orders WHERE day BETWEEN ... AND value >= ..., with the sum also
 * by region. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { REGIONS = 6, DAYS = 365 };

typedef struct {
    int unit_cents;
    short day;
    unsigned char quantity, discount_percent, region;
} Order;

typedef struct {
    int first_day, last_day, least_cents;
} Condition;

typedef struct {
    long long total_cents;
    long long region_cents[REGIONS];
    int count, largest_row;
} Answer;

static int value_of(Order order) { return order.unit_cents * order.quantity * (100 - order.discount_percent) / 100; }

/* Lists the rows that meet the condition in `rows`. `values` is work space. */
KILN_COMPUTE static void run_query(int n, const Order *orders, Condition where, int *values, int *rows,
                                   Answer *answer) {
    for (int i = 0; i < n; i++)
        values[i] = value_of(orders[i]);

    int count = 0;
    for (int i = 0; i < n; i++)
        if (orders[i].day >= where.first_day && orders[i].day <= where.last_day && values[i] >= where.least_cents)
            rows[count++] = i;

    long long total = 0;
    int largest = -1, largest_row = -1;
    for (int k = 0; k < count; k++) {
        int value = values[rows[k]];
        total += value;
        if (value > largest) {
            largest = value;
            largest_row = rows[k];
        }
    }

    long long by_region[REGIONS] = {0};
    for (int k = 0; k < count; k++)
        by_region[orders[rows[k]].region] += values[rows[k]];

    answer->total_cents = total;
    answer->count = count;
    answer->largest_row = largest_row;
    for (int region = 0; region < REGIONS; region++)
        answer->region_cents[region] = by_region[region];
}

static int random_below(unsigned *seed, int limit) { return (int)((double)random_fraction(seed) * limit); }

static Order *make_orders(int n) {
    Order *orders = allocate((size_t)n, sizeof *orders);
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        orders[i].unit_cents = 100 + random_below(&seed, 50000);
        orders[i].day = (short)random_below(&seed, DAYS);
        orders[i].quantity = (unsigned char)(1 + random_below(&seed, 20));
        orders[i].discount_percent = (unsigned char)random_below(&seed, 30);
        orders[i].region = (unsigned char)random_below(&seed, REGIONS);
    }
    return orders;
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[ORDERS]");
    int n = argc > 1 ? parse_number(argv[1], "the number of orders", 1, 1000000000) : 5000000;
    Order *orders = make_orders(n);
    int *values = allocate((size_t)n, sizeof *values);
    int *rows = allocate((size_t)n, sizeof *rows);
    Condition where = {.first_day = 90, .last_day = 180, .least_cents = 100000};
    Answer answer = {0};

    printf("Of %d orders, those of at least %d.00 on days %d to %d\n\n", n, where.least_cents / 100, where.first_day,
           where.last_day);
    Table table = {.outputs = {{.data = rows, .count = (size_t)n * sizeof *rows, .type = BYTES},
                               {.data = &answer, .count = sizeof answer, .type = BYTES}}};
    while (table_next_row(&table)) {
        run_query(n, orders, where, values, rows, &answer);
        table_add_call(&table);
    }

    printf("\n%d orders match, worth %.2f in all.\n", answer.count, (double)answer.total_cents / 100);
    if (answer.count > 0 && !table.failed)
        printf("The largest is in row %d: %.2f.\n", answer.largest_row, values[answer.largest_row] / 100.0);
    for (int region = 0; region < REGIONS; region++)
        printf("  region %d: %.2f\n", region, (double)answer.region_cents[region] / 100);

    free(orders);
    free(values);
    free(rows);
    return table.failed;
}
