// A helper's parameters are copies, even where it changes the caller's variable through a pointer. Its loops are
// kernels though it takes a struct, and the mark may follow the call.
// parallel: step 1000
// parallel: aliased 1000
#include <kiln.h>
#include <stdio.h>

enum { N = 1000 };

typedef struct {
    int n, factor;
} Settings;

void step(Settings settings, int *x);

static int scale(const Settings settings, int *x) {
    for (int i = 0; i < settings.n; i++)
        x[i] = x[i] * settings.factor + i;
    return 0;
}

static void add_member(Settings copy, Settings *original, int *x) {
    original->factor = 5;
    for (int i = 0; i < copy.n; i++)
        x[i] += copy.factor;
}

static void add_scalar(int copy, int *original, int *x) {
    *original = 7;
    for (int i = 0; i < N; i++)
        x[i] += copy;
}

static void fill(int *copy, int **original, int *other) {
    *original = other;
    for (int i = 0; i < N; i++)
        copy[i] += 100;
}

static Settings swapped(Settings s) { return (Settings){s.factor, s.n}; }

KILN_COMPUTE void aliased(Settings settings, int amount, int *x, int *y) {
    Settings *to_settings = &settings;
    int *to_amount = &amount, **to_x = &x;
    add_member(settings, to_settings, x);
    add_scalar(amount, to_amount, x);
    fill(x, to_x, y);
    for (int i = 0; i < N; i++) {
        Settings own = {i, amount};
        own = swapped(own);
        x[i] += own.n - own.factor;
    }
}

int main(void) {
    static int x[N], y[N];
    aliased((Settings){N, 1}, 20, x, y);
    step((Settings){N, 3}, x);
    printf("%d %d %d\n", x[0], x[N - 1], y[N - 1]);
}

KILN_COMPUTE void step(Settings settings, int *x) { scale(settings, x); }
