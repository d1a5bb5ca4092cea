// Arrays, sizes and constants are reached through a pointer to a struct; one member is NULL while unused.
// parallel: advance 50021
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

struct axis {
    float *position, *speed;
};

struct swarm {
    const char *name;
    int count, steps;
    float dt;
    struct axis x, y;
    const float *push;
};

KILN_COMPUTE void advance(struct swarm *s) {
    for (int i = 0; i < s->count; i++) {
        if (s->push)
            s->y.speed[i] += s->dt * s->push[i];
        s->x.position[i] += s->dt * s->x.speed[i];
        s->y.position[i] += s->dt * s->y.speed[i];
    }
    s->steps++;
}

static float *filled(int n, int period) {
    float *p = malloc(n * sizeof *p);
    for (int i = 0; i < n; i++)
        p[i] = (float)(i % period - period / 2);
    return p;
}

static unsigned hash(int n, const float *p) { /* every value is a whole number of sixteenths */
    unsigned h = 0;
    for (int i = 0; i < n; i++)
        h = h * 31 + (int)(p[i] * 16);
    return h;
}

int main(void) {
    int n = 50021;
    struct axis a = {filled(n, 1001), filled(n, 13)}, b = {filled(n, 503), filled(n, 29)};
    float *push = filled(n, 7);
    struct swarm s = {"swarm", n, 0, 0.5f, a, b, NULL};
    advance(&s);
    s.x = b, s.y = a, s.push = push, s.dt = 0.25f, s.count = n - 100;
    advance(&s);
    printf("%s after %d steps, members intact: %d\n", s.name, s.steps,
           s.x.position == b.position && s.y.speed == a.speed && s.push == push);
    printf("%u %u %u %u\n", hash(n, a.position), hash(n, a.speed), hash(n, b.position), hash(n, b.speed));
    free(a.position), free(a.speed), free(b.position), free(b.speed), free(push);
}
