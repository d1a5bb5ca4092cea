// Two collapsed loops, a helper that stays a function, one that is inlined, and a struct that becomes a vector.
#include <kiln.h>

typedef struct {
    float x, y, z;
} Point;

static float squared(Point p) { return p.x * p.x + p.y * p.y + p.z * p.z; }

static void shift(Point *p, float by) {
    if (by == 0)
        return;
    p->z += by;
}

KILN_COMPUTE void depths(int rows, int columns, float by, const Point *points, float *out) {
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++) {
            Point p = points[r * columns + c];
            shift(&p, by);
            out[r * columns + c] = squared(p);
        }
}
