// A program's own vector and matrix types and helpers work as they are, and its three floats become a GLSL vector.
// parallel: bounce 3001
// glsl: \bvec3\b
#include <kiln.h>
#include <stdio.h>

enum { N = 3001 };
typedef struct {
    float x, y, z;
} Vector;
typedef struct {
    Vector row[3];
} Matrix;

static Vector sub(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vector scale(Vector a, float k) { return (Vector){a.x * k, a.y * k, a.z * k}; }
static float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/* Left-handed, unlike GLSL's function of this name. */
static Vector cross(Vector a, Vector b) {
    return (Vector){a.z * b.y - a.y * b.z, a.x * b.z - a.z * b.x, a.y * b.x - a.x * b.y};
}

static Vector apply(const Matrix *m, Vector v) {
    return (Vector){dot(m->row[0], v), dot(m->row[1], v), dot(m->row[2], v)};
}

static void transpose(Matrix *m) {
    Vector a = m->row[0], b = m->row[1], c = m->row[2];
    *m = (Matrix){{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
}

KILN_COMPUTE void bounce(int n, Matrix turn, const Matrix *frame, const Vector *normal, Vector *ray) {
    for (int i = 0; i < n; i++) {
        Matrix back = frame[i];
        transpose(&back);
        Vector v = apply(&turn, ray[i]);
        v = sub(v, scale(normal[i], 2 * dot(v, normal[i])));
        ray[i] = sub(apply(&back, v), cross(v, apply(&frame[i], normal[i])));
    }
}

int main(void) {
    static Matrix frame[N];
    static Vector normal[N], ray[N];
    for (int i = 0; i < N; i++) {
        for (int r = 0; r < 3; r++)
            frame[i].row[r] = (Vector){(i + r) % 5 - 2, (i + r * r) % 7 - 3, (i * r + 1) % 3};
        normal[i] = (Vector){i % 3 - 1, i % 4 - 2, 1};
        ray[i] = (Vector){i % 19, 7 - i % 13, i % 6};
    }
    bounce(N, (Matrix){{{0, -1, 2}, {1, 0, 0}, {3, 0, 1}}}, frame, normal, ray);
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = ((hash * 31 + (int)ray[i].x) * 31 + (int)ray[i].y) * 31 + (int)ray[i].z;
    printf("%u %d %d %d\n", hash, (int)ray[N - 2].x, (int)ray[N - 2].y, (int)ray[N - 2].z);
}
