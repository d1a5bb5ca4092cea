// The first iteration that fails is named, and it reads nothing after its assertion.
// fails: iteration 333
#include <assert.h>
#include <kiln.h>
#include <stdio.h>

static int checked(const int *table, int count, int index) {
    assert(index % 1000 == index && index < count); /* here */
    return table[index];
}

KILN_COMPUTE static void gather(int n, const int table[n], const int *indexes, int *out) {
    for (int i = 0; i < n; i++)
        out[i] = checked(table, n, indexes[i]);
}

int main(void) {
    static int table[900], indexes[900], out[900];
    gather(900, table, indexes, out);
    indexes[333] = indexes[800] = 1 << 30;
    gather(900, table, indexes, out);
    puts("the failure went unnoticed");
}
