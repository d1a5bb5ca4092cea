// Nests that a group can take in tiles, at sizes that fill none, and two that it must not. The numbers are whole, so
// that every sum is exact.
// parallel: product 4690
// schedule: tiles product accumulate batched pull blur transpose
// glsl: shared vec4 b_tile
// tolerance: 0
#include <kiln.h>
#include <stdio.h>

enum { ROWS = 70, INNER = 37, COLUMNS = 67, BATCH = 3, ROOM = BATCH * ROWS * COLUMNS };

typedef struct {
    double place;
    short weight;
} Body;

KILN_COMPUTE void product(int rows, int inner, int columns, const float *a, const float *b, float *c) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            float sum = 0;
            for (int k = 0; k < inner; k++)
                sum += a[i * inner + k] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
}

/* The loop in order stands between the parallel ones, and the sums are in memory. */
KILN_COMPUTE void accumulate(size_t rows, size_t inner, size_t columns, const float *a, const float *b, float *c) {
    for (size_t i = 0; i < rows; i++)
        for (size_t k = 0; k < inner; k++)
            for (size_t j = 0; j < columns; j++)
                c[i * columns + j] += a[i * inner + k] * b[k * columns + j];
}

KILN_COMPUTE void batched(int inner, const float *a, const float *b, const float *bias, float *c) {
    for (int n = 0; n < BATCH; n++)
        for (int i = 1; i < 20; i++)
            for (int j = COLUMNS - 1; j >= 0; j--) {
                float sum = bias ? bias[j] : 0;
                const float *left = a + (n * 20 + i) * inner;
                for (int k = inner - 1; k >= 0; k -= 2)
                    sum += *left++ * b[j * inner + k];
                c[(n * 20 + i) * COLUMNS + j] = sum;
            }
}

KILN_COMPUTE void pull(int n, const Body *bodies, float *force) {
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            if (j != i)
                sum += (bodies[j].place - bodies[i].place) * bodies[j].weight;
            else
                sum = -sum;
        force[i] = (float)sum;
    }
}

KILN_COMPUTE void blur(int width, int height, int radius, const float *weights, const float *in, float *out) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int dy = -radius; dy <= radius; dy++) {
                if (y + dy < 0 || y + dy >= height)
                    continue;
                for (int dx = -radius; dx <= radius; dx++)
                    if (x + dx >= 0 && x + dx < width)
                        sum += weights[(dy + radius) * 9 + dx + radius] * in[(y + dy) * width + x + dx];
            }
            if (sum != 0)
                out[y * width + x] = sum;
        }
}

KILN_COMPUTE void transpose(int rows, int columns, const float *in, float *out) {
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++)
            out[i * columns + j] += in[i * columns + j] + in[j * rows + i];
}

/* Its passes differ from one iteration to the next. */
KILN_COMPUTE void triangle(int n, const float *a, const float *b, float *c) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k <= i; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

/* A place past the edge could read an index that its neighbour has already replaced. */
KILN_COMPUTE void follow(int n, int passes, const float *weights, const float table[8], int *links) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < passes; k++)
            sum += weights[k] * table[links[i]];
        links[i] = 1000000000 + (int)sum;
    }
}

static float a[ROOM], b[ROOM], c[ROOM];

static void show(const char *name) {
    unsigned hash = 0;
    for (int i = 0; i < ROOM; i++)
        hash = hash * 31 + (unsigned)(int)c[i];
    printf("%s %u\n", name, hash);
}

int main(void) {
    static Body bodies[300];
    static int links[100];
    for (int i = 0; i < ROOM; i++) {
        a[i] = (float)(i * 7 % 23 - 9);
        b[i] = (float)(i * 5 % 19 - 6);
        bodies[i % 300] = (Body){i % 17, (short)(i % 5)};
        links[i % 100] = i % 8;
    }
    for (int inner = 0; inner <= INNER; inner += inner < 16 ? 16 : INNER - 16) {
        product(ROWS, inner, COLUMNS, a, b, c);
        accumulate(ROWS, (size_t)inner, 2, b, a, c);
        show("product");
    }
    batched(INNER, a, b, NULL, c);
    show("batched");
    batched(INNER, a, b, a, c);
    show("with a bias");
    pull(300, bodies, c);
    show("pull");
    blur(COLUMNS, ROWS, 2, b, a, c);
    show("blur");
    transpose(ROWS, COLUMNS, a, c);
    show("transpose");
    triangle(40, a, b, c);
    show("triangle");
    follow(100, 20, a, b, links);
    printf("%d %d\n", links[0], links[99]);
}
