// Indexes that wrap around or are cut short stay within their array, though the next array lies right behind it.
// parallel: by_choice 1961
// parallel: by_correction 1961
// parallel: in_tiles 12
#include <kiln.h>
#include <stdio.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

KILN_COMPUTE static void by_choice(int nx, int ny, const int *in, int *out) {
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++) {
            int above = y == 0 ? y + ny - 1 : y - 1, below = (y + 1) % ny;
            int left = x == 0 ? x + nx - 1 : x - 1, right = x + 1 < nx ? x + 1 : 0;
            out[y * nx + x] = in[above * nx + left] - in[below * nx + right];
        }
}

static int wrapped(int i, int n) {
    if (i < 0)
        i += n;
    if (i >= n)
        i -= n;
    return i;
}

KILN_COMPUTE static void by_correction(int nx, int ny, const int *in, int *out) {
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++) {
            int sum = 0;
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -2; dx <= 2; dx++)
                    sum += in[wrapped(y + dy, ny) * nx + wrapped(x + dx, nx)];
            out[y * nx + x] = sum;
        }
}

KILN_COMPUTE static void in_tiles(int nx, int ny, const int *in, int *out) {
    for (int top = 0; top < ny; top += 16)
        for (int left = 0; left < nx; left += 16)
            for (int y = top; y < MIN(top + 16, ny); y++)
                for (int x = left; x < MIN(left + 16, nx); x++)
                    out[y * nx + x] += in[x * ny + y];
}

enum { NX = 53, NY = 37 };
static int fields[3][NX * NY];

int main(void) {
    for (int i = 0; i < NX * NY; i++)
        fields[1][i] = i * i % 97;
    by_choice(NX, NY, fields[1], fields[0]);
    by_correction(NX, NY, fields[1], fields[2]);
    in_tiles(NX, NY, fields[0], fields[2]);
    unsigned hash = 0;
    for (int i = 0; i < NX * NY; i++)
        hash = hash * 31 + (unsigned)fields[2][i];
    printf("%u\n", hash);
    return 0;
}
