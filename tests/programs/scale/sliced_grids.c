// Grids that are larger than the device, alone and shared: a clamped stencil, every kind of atomic that can be merged,
// and one that prints. Each is compared with a loop on the host.
// env: KILN_MEMORY_LIMIT=64K
// device: vulkan+vulkan+cpu
// peak: 65536
// parallel: smooth 30000
// parallel: summarise 30000
#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 101, HEIGHT = 303, N = WIDTH * HEIGHT };

static unsigned smoothed(int width, int height, const unsigned *in, int x, int y) {
    int above = y > 0 ? y - 1 : 0, below = y + 1 < height ? y + 1 : height - 1;
    return in[above * width + x] + in[below * width + x];
}

KILN_KERNEL void smooth(int width, int height, const unsigned *in, unsigned *out) {
    int x = kiln_global_id(0), y = kiln_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = smoothed(width, height, in, x, y);
}

typedef struct {
    double total;
    float lowest;
    int highest;
    unsigned least, all, any, odd;
} Summary;

static void note(unsigned value, int i, Summary *summary) {
    kiln_atomic_add(&summary->total, (double)(value % 100));
    kiln_atomic_min(&summary->lowest, (float)-i);
    kiln_atomic_max(&summary->highest, i - N / 2);
    kiln_atomic_min(&summary->least, ~0u - 100000u * (unsigned)i);
    kiln_atomic_and(&summary->all, ~(1u << i / 1024));
    kiln_atomic_or(&summary->any, 1u << i / 1024);
    kiln_atomic_xor(&summary->odd, value);
}

KILN_KERNEL void summarise(int n, const unsigned *x, Summary *summary) {
    int i = kiln_global_id(0);
    if (i < n)
        note(x[i], i, summary);
}

KILN_KERNEL void announce(int n, const unsigned *x) {
    int i = kiln_global_id(0);
    if (i < n && i % 10000 == 7)
        printf("%d holds %u\n", i, x[i]);
}

int main(void) {
    static unsigned in[N], out[N];
    Summary summary = {0.5, 9, -N, ~0u, ~0u, 0, 77}, expected = summary;
    for (unsigned i = 0; i < N; i++)
        in[i] = i * 2654435761u;
    KILN_LAUNCH(smooth(WIDTH, HEIGHT, in, out), .groups = {WIDTH / 16 + 1, HEIGHT / 4 + 1}, .threads = {16, 4});
    KILN_LAUNCH(summarise(N, out, &summary), .groups = {N / 64 + 1}, .threads = {64});
    KILN_LAUNCH(announce(N, in), .groups = {N / 64 + 1}, .threads = {64});
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        wrong += out[i] != smoothed(WIDTH, HEIGHT, in, i % WIDTH, i / WIDTH);
        note(out[i], i, &expected);
    }
    printf("%d wrong; the summary is %s\n", wrong, memcmp(&summary, &expected, sizeof summary) ? "wrong" : "right");
}
