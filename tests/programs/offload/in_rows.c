// Nests whose inner loops a group can deal out among its threads, and four whose loops must keep their order.
// parallel: product 5
// schedule: rows product softmax extremes statistics mirror
// glsl: subgroupAdd
// glsl: coherent float value
#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 5, LENGTH = 1500 };

KILN_COMPUTE void product(int rows, int columns, const float *a, const float *x, float *y) {
    for (int i = 0; i < rows; i++) {
        y[i] = -y[i];
        for (int j = 0; j < columns; j++)
            y[i] += a[i * columns + j] * x[j];
    }
}

KILN_COMPUTE void softmax(int rows, int columns, const float *x, float *y) {
    for (int i = 0; i < rows; i++) {
        const float *in = x + i * columns;
        float *out = y + i * columns, largest = in[0], sum = 0;
        for (int j = 1; j < columns; j++)
            if (in[j] > largest)
                largest = in[j];
        for (int j = 0; j < columns; j++) {
            out[j] = expf(in[j] - largest);
            sum += out[j];
        }
        for (int j = 0; j < columns; j++)
            out[j] /= sum / 1000;
    }
}

/* The first passes over a NaN and keeps the first zero. The second starts afresh after one, and keeps the last. */
KILN_COMPUTE void extremes(int rows, int columns, const float *x, float *found) {
    for (int i = 0; i < rows; i++) {
        float taken = -5, kept = -5, sum = -0.0f;
        for (int j = 0; j < columns; j++) {
            float value = x[i * columns + j];
            taken = value > taken ? value : taken;
            kept = kept > value ? kept : value;
            sum += value;
        }
        found[3 * i] = taken;
        found[3 * i + 1] = kept;
        found[3 * i + 2] = sum;
    }
}

KILN_COMPUTE void statistics(int rows, long columns, const float *x, double *out) {
    for (long i = 0; i < rows; i++) {
        const float *next = x + i * columns;
        long j, odd = 7;
        int least = 100;
        unsigned mixed = 3;
        double squares = 0.5;
        for (j = i; j < columns; j += 3, next++) {
            int whole = (int)*next;
            odd += whole & 1;
            least = whole < least ? whole : least;
            mixed ^= (unsigned)(whole * j);
            squares += whole * whole;
        }
        out[i] = squares + (double)(odd * 1000000 + least * 100000 + mixed % 1000 + j);
    }
}

/* The second loop reads what other threads wrote in the first. */
KILN_COMPUTE void mirror(int rows, int columns, const float *x, float *y, float *sums) {
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int j = 0; j < columns; j++)
            y[i * columns + j] = x[i * columns + j] + 1;
        for (int j = 0; j < columns; j++)
            sum += y[i * columns + columns - 1 - j] * (float)(j % 3);
        sums[i] = sum;
    }
}

KILN_COMPUTE void running_sums(int rows, int columns, const float *x, float *y) {
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int j = 0; j < columns; j++)
            y[i * columns + j] = sum += x[i * columns + j];
    }
}

KILN_COMPUTE void shift(int rows, int columns, float *y) {
    for (int i = 0; i < rows; i++)
        for (int j = 1; j < columns; j++)
            y[i * columns + j] = y[i * columns + j - 1] + 1;
}

KILN_COMPUTE void last_positive(int rows, int columns, const float *x, float *y) {
    for (int i = 0; i < rows; i++) {
        int last = -1;
        for (int j = 0; j < columns; j++)
            if (x[i * columns + j] > 0)
                last = j;
        y[i] = (float)last;
    }
}

KILN_COMPUTE void horner(int rows, int columns, const float *x, float *y) {
    for (int i = 0; i < rows; i++) {
        unsigned value = 0;
        for (int j = 0; j < columns; j++)
            value = value * 3 + (unsigned)(int)x[i * columns + j];
        y[i] = (float)(value % 1000);
    }
}

static float x[ROWS * LENGTH], y[ROWS * LENGTH], small[3 * ROWS];

static void show(const char *name, const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * (double)(i % 7 + 1);
    printf("%s %.6f\n", name, sum);
}

static void show_extremes(void) {
    for (int i = 0; i < ROWS * LENGTH; i++)
        y[i] = i / LENGTH == 4 ? -0.0f : (float)(-1 - i % 3);
    y[70] = y[LENGTH + 301] = -0.0f;
    y[301] = y[LENGTH + 70] = 0;
    y[2 * LENGTH + 5] = y[3 * LENGTH + 5] = 9;
    y[2 * LENGTH + 700] = NAN;
    extremes(ROWS, LENGTH, y, small);
    for (int i = 0; i < 3 * ROWS; i++)
        printf("%s%d\n",
               isnan(small[i])     ? "nan"
               : signbit(small[i]) ? "minus "
                                   : "plus ",
               isnan(small[i]) ? 0 : (int)small[i]);
}

int main(void) {
    for (int i = 0; i < ROWS * LENGTH; i++)
        x[i] = (float)(i * 7 % 23 - 9);
    static const int lengths[] = {LENGTH, 0, 3};
    for (int i = 0; i < 3; i++) {
        double out[ROWS];
        product(ROWS, lengths[i], x, x, small);
        show("product", small, ROWS);
        statistics(ROWS, lengths[i], x, out);
        printf("%.1f %.1f\n", out[0], out[ROWS - 1]);
    }
    softmax(ROWS, LENGTH, x, y);
    show("softmax", y, ROWS * LENGTH);
    memcpy(y, x, sizeof y);
    softmax(ROWS, LENGTH, y, y);
    show("in place", y, ROWS * LENGTH);
    show_extremes();
    mirror(ROWS, LENGTH, x, y, small);
    show("mirror", small, ROWS);
    running_sums(ROWS, LENGTH, x, y);
    show("running", y, ROWS * LENGTH);
    shift(ROWS, LENGTH, y);
    show("shift", y, ROWS * LENGTH);
    last_positive(ROWS, LENGTH, x, small);
    show("last", small, ROWS);
    horner(ROWS, LENGTH, x, small);
    show("horner", small, ROWS);
}
