// Kept ranges under serial code, overlapping arguments, calls that reach past them, and pointers made on the device.
// parallel: add_ramp 20000
// parallel: gather 10000
// parallel: link_nodes 20000
// parallel: sum_lists 20000
// parallel: search 20000
// serial: smooth
// warning: another iteration
// warning: kept range
#include <kiln.h>
#include <stdio.h>

enum { N = 20000 };

struct node {
    struct node *next;
    unsigned weight;
};

KILN_COMPUTE void add_ramp(int n, unsigned *x) {
    for (int i = 0; i < n; i++)
        x[i] += i;
}

KILN_COMPUTE void smooth(int n, unsigned *x) {
    for (int i = 1; i < n; i++)
        x[i] += 3 * x[i - 1]; /* here */
}

KILN_COMPUTE void successors(int n, const unsigned *from, unsigned *to) {
    for (int i = 0; i < n; i++)
        to[i] = from[i] + 1;
}

KILN_COMPUTE void mirror(int n, unsigned *at) {
    for (int i = 0; i < n; i++)
        at[i] = n - 1 - at[i];
}

KILN_COMPUTE void gather(int n, const unsigned *at, const unsigned *from, unsigned *to) {
    for (int i = 0; i < n; i++)
        to[i] = from[at[i]];
}

KILN_COMPUTE void link_nodes(int n, struct node *pool) {
    for (int i = 0; i < n; i++)
        pool[i] = (struct node){i % 5 ? &pool[i - 1] : NULL, i};
}

KILN_COMPUTE void sum_lists(int n, const struct node *pool, unsigned *sums) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        sums[i] = 0;
        for (const struct node *at = pool + i; at; at = at->next) /* here */
            sums[i] += at->weight;                                /* here */
    }
}

KILN_COMPUTE void search(int n, const unsigned *keys, const unsigned *wanted, unsigned *found) {
    for (int i = 0; i < n; i++) {
        int low = 0, high = n;
        while (low < high) {
            int middle = (low + high) / 2;
            if (keys[middle] < wanted[i]) /* here */
                low = middle + 1;
            else
                high = middle;
        }
        found[i] = low;
    }
}

static unsigned a[N], b[N], c[N];

static void show(const char *what) {
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + a[i] + 3 * b[i] + 5 * c[i];
    printf("%s: %u\n", what, hash);
}

static void changing_indexes(void) {
    add_ramp(N, b);
    kiln_keep(a, sizeof a);
    add_ramp(N, a);
    gather(N / 2, a, b, c);
    search(N, a, c, b);
    mirror(N, a);
    gather(N / 2, a, b, c);
    kiln_release(a);
    show("changing indexes");
}

static void serial_code(void) {
    kiln_keep(a, sizeof a);
    add_ramp(N, a);
    smooth(N, a);
    add_ramp(N, a);
    successors(N - 1, a, a + 1);
    add_ramp(N / 2, a + 100);
    a[7] = 5;
    kiln_changed(a + 7, sizeof *a);
    successors(N, a, b);
    kiln_release(a);
    show("serial code");
}

static void partly_kept(void) {
    kiln_keep(a + 100, 4000);
    kiln_keep(a + N / 2, sizeof a / 2);
    add_ramp(N, a);
    successors(N, a, b);
    kiln_release(a + 100);
    kiln_release(a + N / 2);
    show("partly kept");
}

static void lists(void) {
    static struct node pool[N];
    kiln_keep(pool, sizeof pool);
    link_nodes(N, pool);
    sum_lists(N, pool, c);
    kiln_release(pool);
    printf("%d\n", (int)(pool[7].next - pool));
    show("lists");
}

int main(void) {
    changing_indexes();
    serial_code();
    partly_kept();
    lists();
}
