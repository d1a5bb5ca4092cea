// One kernel under many shapes, grids past a device's limit on groups, and shared arrays that the launch sizes.
// parallel: transpose 5000
// parallel: mark 140000
// parallel: smooth 1000
// parallel: leave_a_trail 1
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

KILN_KERNEL static void transpose(int rows, int columns, const short *in, short *out) {
    KILN_SHARED short tile[kiln_group_size(1)][kiln_group_size(0) + 1];
    int width = kiln_group_size(0), height = kiln_group_size(1);
    int left = kiln_group_id(0) * width, top = kiln_group_id(1) * height;
    int x = kiln_local_id(0), y = kiln_local_id(1);
    if (left + x < columns && top + y < rows)
        tile[y][x] = in[(top + y) * columns + left + x];
    kiln_barrier();
    int t = y * width + x, row = t % height, column = t / height;
    if (left + column < columns && top + row < rows)
        out[(left + column) * rows + top + row] = tile[row][column];
}

static int wrong_transposing(int width, int height) {
    enum { ROWS = 67, COLUMNS = 93 };
    static short in[ROWS * COLUMNS], out[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        in[i] = (short)(i * width + height);
    KILN_LAUNCH(transpose(ROWS, COLUMNS, in, out),
                .groups = {(COLUMNS + width - 1) / width, (ROWS + height - 1) / height}, .threads = {width, height});
    int wrong = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        wrong += out[i % COLUMNS * ROWS + i / COLUMNS] != in[i];
    return wrong;
}

KILN_KERNEL static void mark(int dimension, unsigned char *marks) {
    int i = kiln_global_id(dimension);
    marks[i] += (unsigned char)(i % 251 + (kiln_group_count(dimension) == 70000));
}

static int wrong_marking(int d) {
    enum { GROUPS = 70000 };
    unsigned char *marks = calloc(2, GROUPS);
    KILN_LAUNCH(mark(d, marks), .groups = {d == 0 ? GROUPS : 1, d == 1 ? GROUPS : 1, d == 2 ? GROUPS : 1},
                .threads = {1 + (d == 0), 1 + (d == 1), 1 + (d == 2)});
    int wrong = 0;
    for (int i = 0; i < 2 * GROUPS; i++)
        wrong += marks[i] != i % 251 + 1;
    free(marks);
    return wrong;
}

static void load_with_halo(unsigned char *window, const unsigned char *in, int n, int radius) {
    int first = kiln_group_id(0) * kiln_group_size(0) - radius;
    for (int k = kiln_local_id(0); k < kiln_group_size(0) + 2 * radius; k += kiln_group_size(0))
        window[k] = first + k >= 0 && first + k < n ? in[first + k] : 0;
    kiln_barrier();
}

KILN_KERNEL static void smooth(int n, int radius, const unsigned char *in, int *out) {
    KILN_SHARED unsigned char window[kiln_group_size(0) + 2 * radius];
    load_with_halo(window, in, n, radius);
    int sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += window[kiln_local_id(0) + k];
    if (kiln_global_id(0) < n)
        out[kiln_global_id(0)] = sum;
}

static int wrong_smoothing(int radius) {
    enum { N = 1001 };
    unsigned char in[N];
    int out[N], wrong = 0;
    for (int i = 0; i < N; i++)
        in[i] = (unsigned char)(i * 7);
    KILN_LAUNCH(smooth(N, radius, in, out), .groups = {21}, .threads = {50});
    for (int i = 0; i < N; i++) {
        for (int k = i - radius; k <= i + radius; k++)
            out[i] -= k >= 0 && k < N ? in[k] : 0;
        wrong += out[i] != 0;
    }
    return wrong;
}

KILN_KERNEL static void leave_a_trail(int steps, int *position, int trail[4000]) {
    for (int step = 0; step < steps; step++) {
        trail[*position] = 1;
        *position += 40;
    }
}

static int steps_left_by_one_thread(void) {
    static int trail[4000];
    int position = 0, steps = 0;
    KILN_LAUNCH(leave_a_trail(100, &position, trail), .groups = {1}, .threads = {1});
    for (int i = 0; i < 4000; i++)
        steps += trail[i];
    return steps;
}

int main(void) {
    printf("transposed %d\n", wrong_transposing(16, 16) + wrong_transposing(7, 3) + wrong_transposing(1, 1));
    printf("marked %d\n", wrong_marking(0) + wrong_marking(1) + wrong_marking(2));
    printf("smoothed %d\n", wrong_smoothing(0) + wrong_smoothing(71));
    printf("steps %d\n", steps_left_by_one_thread());
    printf("no groups %d\n", KILN_LAUNCH(mark(0, (unsigned char[1]){0}), .groups = {0}, .threads = {8}));
    return 0;
}
