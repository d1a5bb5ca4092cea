// Functions without parameters work on file-scope arrays and scalars that the host changes between calls.
// parallel: convolve 118
// parallel: measure 120
#include <kiln.h>
#include <stdio.h>

enum { ROWS = 120, COLS = 171 };

static const int weight[3][3] = {{1, 2, -1}, {0, 5, 3}, {-2, 1, 4}};
int image[ROWS][COLS];
static int result[ROWS][COLS];
static int rows_used = ROWS;
int gain = 3;
static struct {
    int low, high;
} window = {-500, 6000};
static long long energy;

static int clamped(int value) { return value < window.low ? window.low : value > window.high ? window.high : value; }

KILN_COMPUTE static void convolve(void) {
    for (int r = 1; r < rows_used - 1; r++)
        for (int c = 1; c < COLS - 1; c++) {
            int sum = 0;
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++)
                    sum += weight[i][j] * image[r + i - 1][c + j - 1];
            result[r][c] = clamped(gain * sum);
        }
}

KILN_COMPUTE static void measure(void) {
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            energy += (long long)result[r][c] * result[r][c];
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        for (int r = 0; r < ROWS; r++)
            for (int c = 0; c < COLS; c++)
                image[r][c] = (r * r + c * (37 + round)) % 256;
        convolve();
        measure();
        unsigned hash = 0;
        for (int i = 0; i < ROWS * COLS; i++)
            hash = hash * 31 + result[i / COLS][i % COLS];
        printf("%u %lld\n", hash, energy);
        gain = -2, rows_used = 77, window.low = -3500;
    }
}
