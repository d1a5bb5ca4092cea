/* Kernels with much arithmetic for each byte. */
#include "kernels.h"

#include <math.h>

KILN_COMPUTE void matmul(int n, const float *a, const float *b, float *c) {
    OMP(parallel for)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

static int escape_time(float re, float im, int limit) {
    int count = 0;
    while (count < limit && re * re + im * im <= 4) {
        float next = re * re - im * im - 0.8f;
        im = 2 * re * im + 0.156f;
        re = next;
        count++;
    }
    return count;
}

KILN_COMPUTE void julia(int width, int height, int limit, int *counts) {
    OMP(parallel for schedule(dynamic))
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float re = 3.0f * (float)x / (float)width - 1.5f;
            float im = 2.0f * (float)y / (float)height - 1.0f;
            counts[y * width + x] = escape_time(re, im, limit);
        }
}

KILN_COMPUTE void nbody(int n, const Body *bodies, Vector *accelerations) {
    OMP(parallel for)
    for (int i = 0; i < n; i++) {
        float ax = 0, ay = 0, az = 0;
        for (int j = 0; j < n; j++) {
            float dx = bodies[j].x - bodies[i].x;
            float dy = bodies[j].y - bodies[i].y;
            float dz = bodies[j].z - bodies[i].z;
            float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = bodies[j].mass * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        accelerations[i] = (Vector){ax, ay, az};
    }
}

KILN_COMPUTE void softmax(int rows, int columns, const float *x, float *y) {
    OMP(parallel for)
    for (int i = 0; i < rows; i++) {
        const float *in = x + i * columns;
        float *out = y + i * columns;
        float largest = in[0];
        for (int j = 1; j < columns; j++)
            if (in[j] > largest)
                largest = in[j];
        float sum = 0;
        for (int j = 0; j < columns; j++) {
            out[j] = expf(in[j] - largest);
            sum += out[j];
        }
        for (int j = 0; j < columns; j++)
            out[j] /= sum;
    }
}
