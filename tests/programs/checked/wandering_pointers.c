// Faults through pointers that may lead into several objects, in wide integers, and in copies that overlap in part.
// flags: --check
// parallel: all_without_fault 128
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 128, FAULTY = 77, ROW = 40 };

KILN_COMPUTE void either_array(int n, int fault, int *out) {
    for (int i = 0; i < n; i++) {
        int three[3] = {i, 1, 2}, five[5] = {3, 4, 5, 6, i};
        int *from = three, *to = five, *rows[2] = {three, five};
        for (int pass = 0; pass < i % 4; pass++) {
            int *other = from;
            from = to;
            to = other;
        }
        int last = i % 2 ? 4 : 2, slip = i == FAULTY ? fault : 0;
        out[i] = from[last + (slip == 1)] + to[-(slip == 2)] + rows[i % 2][last + (slip == 3)];
    }
}

KILN_COMPUTE void local_or_array(int n, int fault, int out[n]) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        int spare = 0, sized[1 + i % 2];
        int *sink = i % 3 == 0 ? &spare : i % 3 == 1 ? sized : &out[i];
        if (i == FAULTY && fault)
            sink += fault == 1 ? 3 : n;
        *sink = i;
    }
}

KILN_COMPUTE void wide_division(int n, int fault, int *out) {
    for (int i = 0; i < n; i++) {
        int slip = i == FAULTY ? fault : 0;
        __int128 least = (__int128)((unsigned __int128)1 << 127);
        out[i] = (int)(least / (slip == 1 ? 0 : slip == 2 ? -1 : (__int128)(i + 1) << 64));
        out[i] += (int)((unsigned __int128)i % (slip != 3));
    }
}

typedef struct {
    int values[ROW];
} Row;

KILN_COMPUTE void long_copies(int n, int fault, int words[(n + 1) * ROW]) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        int slip = i == FAULTY ? fault : 0;
        Row row = {{i}};
        memcpy(&words[i * ROW + (slip == 1) * (ROW - 1)], &row, sizeof row);
        memset((char *)&words[i * ROW] + (slip == 2 ? sizeof row + 5 : 5), i, 2);
    }
}

KILN_COMPUTE void packed_stores(int n, int fault, char bytes[n * 4 + 4]) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        memcpy(bytes + 4 * i + (i == FAULTY) * fault, &i, sizeof i);
}

KILN_COMPUTE void all_without_fault(int n, int *out) {
    either_array(n, 0, out);
    wide_division(n, 0, out);
    local_or_array(n, 0, out);
    long_copies(n, 0, out);
    packed_stores(n, 0, (char *)out);
}

/* Which side of a race comes second is left to chance. */
static void show(kiln_status status, const char *message, void *user) {
    (void)status, (void)user;
    const char *what = strchr(message, ' ') + 1;
    printf("%.*s\n", (int)strcspn(what, strncmp(what, "race", 4) ? "," : " "), what);
}

int main(void) {
    static int out[(N + 1) * ROW];
    const char *device = getenv("KILN_DEVICE");
    if (!device || !strcmp(device, "serial")) /* which checks nothing */
        device = "cpu";
    kiln_on_error(show, NULL);
    all_without_fault(N, out);
    for (int fault = 1; fault <= 3; fault++) {
        printf("fault %d\n", fault);
        KILN_LAUNCH(either_array(N, fault, out), .device = device);
        KILN_LAUNCH(wide_division(N, fault, out), .device = device);
        if (fault == 3)
            break;
        KILN_LAUNCH(local_or_array(N, fault, out), .device = device);
        KILN_LAUNCH(long_copies(N, fault, out), .device = device);
        KILN_LAUNCH(packed_stores(N, fault, (char *)out), .device = device);
    }
}
