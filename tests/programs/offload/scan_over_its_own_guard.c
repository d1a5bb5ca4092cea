// The loop overwrites its guard, so C reads only a[0]. A survey of the old guards would run into the closed page.
// serial: guarded_sum
#include <kiln.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 5000 };

KILN_COMPUTE static unsigned guarded_sum(int n, const unsigned *a, const unsigned *guards, unsigned *sums) {
    unsigned running = 1;
    for (int i = 0; i < n; i++) {
        sums[i] = running;
        if (guards[i] == 0)
            running += a[i];
    }
    return running;
}

int main(void) {
    static unsigned cells[N + 1];
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
        return 1;
    printf("%u\n", guarded_sum(N, (const unsigned *)(pages + page) - 1, cells, cells + 1));
}
