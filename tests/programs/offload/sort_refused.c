// A sort that is refused gives its status and leaves keys and values paired. The wide values do not fit the device.
// parallel: kiln_sort 1000
// env: KILN_MEMORY_LIMIT=1M
#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { N = 1000, WIDTH = 200 };

static void count_error(kiln_status status, const char *message, void *count) {
    *(int *)count += status != KILN_OK && strstr(message, "sort_refused.c:") != NULL;
}

KILN_COMPUTE static void count_down(int *keys) {
    for (int i = 0; i < N; i++)
        keys[i] = N - i;
}

int main(void) {
    static int keys[N], values[N][WIDTH];
    count_down(keys);
    for (int i = 0; i < N; i++)
        values[i][0] = values[i][WIDTH - 1] = keys[i];
    int errors = 0, *none = NULL;
    kiln_on_error(count_error, &errors);

    printf("%d\n", kiln_sort(none, 0) == KILN_OK);
    printf("%d\n", kiln_sort(none, N) == KILN_ERROR_RANGE);
    printf("%d\n", kiln_sort_by_key(keys, none, N) == KILN_ERROR_RANGE);
    printf("%d\n", kiln_sort(keys, (size_t)-N) == KILN_ERROR_LIMIT);

    errors = 0;
    kiln_status status = kiln_sort_by_key(keys, values, N);
    int wrong = status == KILN_OK ? errors : status != KILN_ERROR_OUT_OF_MEMORY || errors != 1;
    for (int i = 0; i < N; i++)
        wrong += keys[i] != (status == KILN_OK ? i + 1 : N - i) || values[i][0] != keys[i] ||
                 values[i][WIDTH - 1] != keys[i];

    wrong += KILN_LAUNCH(kiln_sort(keys, N), .device = "serial") != KILN_OK || keys[0] != 1;
    wrong += kiln_sort(keys, N) != KILN_OK || keys[N - 1] != N;
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
