// The program's own data in a kernel of one thread, and threads that store to neighbouring bit-fields.
// parallel: use_globals 1
// parallel: set_neighbours 64
#include "parts/tickets.h"

#include <assert.h>
#include <kiln.h>
#include <stdio.h>

typedef struct {
    int *value;
    int (*apply)(int);
} Link;

static int negate(int x) { return -x; }

int weight = 7;
Link *first = &(Link){&weight, negate};

#define COUNTER(name) static int name = 3
#define ONCE(statement)                                                                                                \
    do {                                                                                                               \
        static _Bool is_done;                                                                                          \
        assert(sizeof(is_done) == 1);                                                                                  \
        if (!is_done)                                                                                                  \
            statement;                                                                                                 \
        is_done = 1;                                                                                                   \
    } while (0)

static int count_calls(void) {
    COUNTER(calls);
    ONCE(calls *= 100);
    return ++calls;
}

KILN_KERNEL void use_globals(void) {
    count_calls();
    *first->value += next_ticket();
    printf("%d\n", first->apply(weight));
}

typedef struct {
    unsigned low : 7, high : 9;
} Cell;

KILN_KERNEL void set_neighbours(Cell *cells) {
    unsigned id = (unsigned)kiln_global_id(0);
    if (id % 2)
        cells[id / 2].high = id * 8;
    else
        cells[id / 2].low = id;
}

int main(void) {
    KILN_LAUNCH(use_globals(), .groups = {1}, .threads = {1});
    printf("%d %d %d\n", weight, next_ticket(), count_calls());
    Cell cells[32] = {[9] = {127, 511}};
    KILN_LAUNCH(set_neighbours(cells), .groups = {2}, .threads = {32});
    int right = 0;
    for (int i = 0; i < 32; i++)
        right += cells[i].low == 2 * i && cells[i].high == 16 * i + 8;
    printf("%d cells are right\n", right);
}
