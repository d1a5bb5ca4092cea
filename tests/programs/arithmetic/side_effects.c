// Assignments within expressions, compound assignments that convert, and control flow within one iteration.
// parallel: comma_and_short_circuit 16384
// parallel: steps_in_a_choice 16384
// parallel: chained_assignments 16384
// parallel: stepped_subscripts 16384
// parallel: struct_from_itself 16384
// parallel: rotated_in_memory 5461
// parallel: converting_assignments 16384
// parallel: nested_switches 16384
// parallel: declaration_in_a_case 16384
// parallel: continue_in_do 16384
// parallel: return_from_loops 16384
// parallel: chosen_pointers 16384
// parallel: flattened_local 16384
// parallel: aliased_arguments 5461
// parallel: gnu_expressions 16384
#include "../core/parts/arrays.h"

#include <kiln.h>

static int take_next(int *p) { return (*p)++; }

typedef struct {
    int v[3];
} Triple;

static Triple triple(int v) {
    Triple r = {{v, v + 1, v * 2}};
    return r;
}

static int find(const int *p, int n, int v) {
    for (int k = 0; k < n; k++) {
        for (int j = 0; j < 3; j++)
            if (p[k] + j == v)
                return k * 3 + j;
        if (p[k] > 97)
            break;
    }
    return -1;
}

static int gcd(int p, int q) {
    while (q) {
        int t = p % q;
        p = q;
        q = t;
    }
    return p;
}

static float dot3(const float p[3], const float q[static 3]) { return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]; }

static void cross(float *r, const float *p, const float *q) {
    r[0] = p[1] * q[2] - p[2] * q[1];
    r[1] = p[2] * q[0] - p[0] * q[2];
    r[2] = p[0] * q[1] - p[1] * q[0];
}

KILN_COMPUTE void comma_and_short_circuit(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int t = a[i];
        c[i] = (t++, t) + (b[i] > 50 && take_next(&t) > 0);
        c[i] += t;
    }
}

KILN_COMPUTE void steps_in_a_choice(int n, int *a, int *c) {
    for (int i = 0; i < n; i++) {
        int t = a[i], u = (t > 0 ? t-- : t++), v = t;
        c[i] = u * 3 + v;
    }
}

KILN_COMPUTE void chained_assignments(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int p = a[i], q = b[i];
        p ^= q, q ^= p, p ^= q;
        c[i] = p = q = p - q;
        b[i] = p + q;
    }
}

KILN_COMPUTE void stepped_subscripts(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int t[4] = {0}, k = 0;
        t[k++] = a[i];
        t[k++] += b[i];
        t[take_next(&k)]++;
        c[i] = t[0] + t[1] * 3 + t[2] * 7 + k;
    }
}

KILN_COMPUTE void struct_from_itself(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        Triple s = triple(a[i]);
        s = (Triple){{s.v[2], s.v[0], s.v[1]}};
        c[i] = s.v[0] + s.v[1] * 3 + s.v[2] * 5 + triple(b[i]).v[b[i] % 3];
    }
}

KILN_COMPUTE void rotated_in_memory(int n, int *a) {
    Triple *p = (Triple *)a;
    for (int i = 0; i < n / 3; i++)
        p[i] = (Triple){{p[i].v[2], p[i].v[0], p[i].v[1]}};
}

KILN_COMPUTE void converting_assignments(int n, int *a, int *b, int *c, float *x, float *z) {
    for (int i = 0; i < n; i++) {
        short s = a[i];
        s *= 1.7;
        s >>= 1;
        s /= -3;
        s %= 77u;
        unsigned char u = b[i];
        u -= x[i] * 0.01f - 2;
        u >>= 1;
        float f = x[i];
        f += 0.1;
        f *= 3L;
        c[i] = s + u;
        z[i] = f;
    }
}

KILN_COMPUTE void nested_switches(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int s = 0;
        for (int k = 0; k < 5; k++) {
            switch ((b[i] + k) % 7) {
            case 0: continue;
            case 1: s += 1; /* fall through */
            default:
                s *= 2;
                if (s > 9)
                    break; /* fall through */
            case 3: {
                int t = s;
                s += t + 3;
            } break;
            case 4 ... 5:
                switch (a[i] & 1) {
                case 0: s--; break;
                }
                s += 5;
            }
            s++;
        }
        c[i] = s;
    }
}

KILN_COMPUTE void declaration_in_a_case(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int r = 0;
        switch (b[i] & 3) {
        case 0: r = 1; break;
        case 1:; int t = a[i]; r = t; /* fall through */
        case 2: t = 5; r += t;
        }
        c[i] = r;
    }
}

KILN_COMPUTE void continue_in_do(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int k = 0, s = 0;
        do {
            k++;
            if (k & 1)
                continue;
            if (k > b[i])
                break;
            s += k;
        } while (k < 20);
        do {
            if (a[i] > 0)
                break;
            if (a[i] & 1)
                continue;
            s = -s;
        } while (0);
        c[i] = s;
    }
}

KILN_COMPUTE void return_from_loops(int n, int side, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = find(b, side, b[i]) + gcd(a[i], b[i]);
}

KILN_COMPUTE void chosen_pointers(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int p = 0, q = 0, *r = a[i] > 0 ? &p : &q;
        *r = b[i];
        int *w = b[i] & 1 ? c + i : &p;
        *w += q + 1;
        a[i] = p;
    }
}

KILN_COMPUTE void flattened_local(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++) {
        int t[3][2] = {{1, 2}, {3, a[i]}, {5, 6}}, *p = &t[0][0], *e = t[2];
        c[i] = p[b[i] % 6] + e[-1] + (e - p);
    }
}

KILN_COMPUTE void aliased_arguments(int n, float *x, float *y, float *z) {
    for (int i = 0; i < n / 3; i++) {
        float t[3], u[3] = {1, 2, (float)(i % 5)}; /* small, so that it is exact even where products fuse */
        cross(t, y + 3 * i, u);
        cross(u, u, t);
        z[i] = dot3(t, t) + u[0] + u[1] + u[2] + dot3(x + 3 * i, (float[]){1, 0, 2});
    }
}

KILN_COMPUTE void gnu_expressions(int n, int *a, int *b, int *c) {
    for (int i = 0; i < n; i++)
        c[i] = ({
                   int p = a[i], q = b[i];
                   p > q ? p : q;
               }) +
               (a[i] ?: 7);
}

int main(void) {
    for (Arrays d = {.stay_apart = 1}; next_shape(&d);) {
        RUN(d, comma_and_short_circuit(d.n, d.a, d.b, d.c));
        RUN(d, steps_in_a_choice(d.n, d.a, d.c));
        RUN(d, chained_assignments(d.n, d.a, d.b, d.c));
        RUN(d, stepped_subscripts(d.n, d.a, d.b, d.c));
        RUN(d, struct_from_itself(d.n, d.a, d.b, d.c));
        RUN(d, rotated_in_memory(d.n, d.a));
        RUN(d, converting_assignments(d.n, d.a, d.b, d.c, d.x, d.z));
        RUN(d, nested_switches(d.n, d.a, d.b, d.c));
        RUN(d, declaration_in_a_case(d.n, d.a, d.b, d.c));
        RUN(d, continue_in_do(d.n, d.a, d.b, d.c));
        RUN(d, return_from_loops(d.n, d.side, d.a, d.b, d.c));
        RUN(d, chosen_pointers(d.n, d.a, d.b, d.c));
        RUN(d, flattened_local(d.n, d.a, d.b, d.c));
        RUN(d, aliased_arguments(d.n, d.x, d.y, d.z));
        RUN(d, gnu_expressions(d.n, d.a, d.b, d.c));
    }
}
