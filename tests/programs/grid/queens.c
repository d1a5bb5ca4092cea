// Counts the ways to place nine queens: each thread searches from two given queens with a stack of its own.
// parallel: solve 81
#include <kiln.h>
#include <stdio.h>

enum { SIZE = 9, ALL = (1 << SIZE) - 1 };
typedef struct {
    unsigned columns, rising, falling, untried;
} Row;

static Row below(Row row, unsigned queen) {
    Row next = {row.columns | queen, (row.rising | queen) << 1, (row.falling | queen) >> 1, 0};
    next.untried = ALL & ~(next.columns | next.rising | next.falling);
    return next;
}

KILN_KERNEL void solve(int found[SIZE][SIZE], int *total) {
    int first = kiln_group_id(0), second = kiln_local_id(0), count = 0;
    Row stack[SIZE];
    stack[0] = (Row){0, 0, 0, ALL};
    stack[1] = below(stack[0], 1u << first);
    stack[1].untried &= 1u << second;
    for (int depth = 1; depth > 0;) {
        Row *row = &stack[depth];
        if (row->untried == 0) {
            depth--;
            continue;
        }
        unsigned queen = row->untried & -row->untried;
        row->untried ^= queen;
        if (depth == SIZE - 1)
            count++;
        else
            stack[++depth] = below(*row, queen);
    }
    found[first][second] = count;
    kiln_atomic_add(total, count);
}

int main(void) {
    int found[SIZE][SIZE] = {{0}}, total = 0;
    if (KILN_LAUNCH(solve(found, &total), .groups = {SIZE}, .threads = {SIZE}) != KILN_OK)
        return 1;
    for (int first = 0; first < SIZE; first++)
        for (int second = 0; second < SIZE; second++)
            printf("%d%c", found[first][second], second < SIZE - 1 ? ' ' : '\n');
    printf("%d in all\n", total);
}
