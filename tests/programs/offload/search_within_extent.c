// Searches that stop where the data says so; KILN_EXTENT bounds them, for a parameter and for a member.
// parallel: word_ends 20011
// parallel: find_roots 20011
#include <kiln.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

struct forest {
    int size, *parent;
};

KILN_COMPUTE void word_ends(int n, const int *from, const char *text, int length, int *end) {
    KILN_EXTENT(text, length);
    for (int i = 0; i < n; i++) {
        int at = from[i];
        while (text[at] != ' ')
            at++;
        end[i] = at;
    }
}

KILN_COMPUTE void find_roots(int n, const int *from, const struct forest *f, int *root) {
    KILN_EXTENT(f->parent, f->size);
    for (int i = 0; i < n; i++) {
        int at = from[i];
        while (f->parent[at] != at)
            at = f->parent[at];
        root[i] = at;
    }
}

static void *before_guard_page(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes / page + 1) * page;
    char *p = mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return p == MAP_FAILED || mprotect(p + usable, page, PROT_NONE) ? NULL : p + usable - bytes;
}

int main(void) {
    enum { N = 20011, SIZE = 90001 };
    static int from[N], end[N], root[N];
    char *text = before_guard_page(SIZE);
    struct forest f = {SIZE, before_guard_page(SIZE * sizeof(int))};
    if (!text || !f.parent)
        return 1;
    unsigned seed = 19;
    for (int i = 0; i < SIZE; i++) { /* searches run forwards, and some reach the very last element */
        seed = seed * 1664525 + 1013904223;
        int stop = i == SIZE - 1 || (i < SIZE - 600 && seed >> 27 == 0), next = i + 1 + (int)(seed >> 8 & 63);
        text[i] = stop ? ' ' : (char)('a' + i % 26);
        f.parent[i] = stop ? i : next < SIZE ? next : SIZE - 1;
    }
    for (int i = 0; i < N; i++)
        from[i] = i * 7919 % (SIZE - 500);
    word_ends(N, from, text, SIZE, end);
    find_roots(N, from, &f, root);
    unsigned a = 0, b = 0, last = 0;
    for (int i = 0; i < N; i++) {
        a = a * 31 + end[i];
        b = b * 31 + root[i];
        last += (end[i] == SIZE - 1) + (root[i] == SIZE - 1);
    }
    printf("%u %u %u\n", a, b, last);
}
