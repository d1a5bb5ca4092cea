/* A path tracer in double precision, written to a PNG. `radiance` calls itself, and at glass it does so twice. */
#include "support/common.h"
#include "support/picture.h"
#include "support/progress.h"
#include "support/table.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEEPEST = 6,         /* bounces */
    SAMPLES_IN_PASS = 32 /* for one pixel, which then stays within any driver's limit on loops */
};

#define NEAREST 1e-6 /* a ray does not meet the surface that it leaves */
#define GLASS_INDEX 1.5

typedef kiln_double3 Vector;
typedef enum { MATTE, MIRROR, GLASS, LAMP } Material;

typedef struct {
    Vector centre, colour;
    double radius;
    Material material;
} Sphere;

typedef struct {
    Vector origin, direction;
} Ray;

static const Sphere scene[] = {
    {{0, -1000, 0}, {0.55, 0.55, 0.5}, 1000, MATTE}, {{-2.1, 1, 0.3}, {0.8, 0.25, 0.15}, 1, MATTE},
    {{0, 1, -0.6}, {0.97, 0.99, 0.98}, 1, GLASS},    {{2.1, 1, 0.3}, {0.9, 0.75, 0.45}, 1, MIRROR},
    {{0.6, 0.7, 3}, {0.15, 0.35, 0.8}, 0.7, MATTE},  {{-14, 18, -10}, {1.9, 1.7, 1.4}, 16, LAMP},
};

enum { SPHERES = sizeof scene / sizeof *scene };

static double distance_to(const Sphere *sphere, Ray ray) {
    Vector to_centre = kiln_sub(sphere->centre, ray.origin);
    double along = kiln_dot(to_centre, ray.direction);
    double inside = along * along - kiln_dot(to_centre, to_centre) + sphere->radius * sphere->radius;
    if (inside < 0)
        return INFINITY;
    double entry = along - sqrt(inside), leaving = along + sqrt(inside);
    return entry > NEAREST ? entry : leaving > NEAREST ? leaving : INFINITY;
}

/* Its index, or -1. */
static int first_sphere(Ray ray, double *distance) {
    int first = -1;
    *distance = INFINITY;
    for (int i = 0; i < SPHERES; i++) {
        double own = distance_to(&scene[i], ray);
        if (own < *distance) {
            *distance = own;
            first = i;
        }
    }
    return first;
}

static Vector sky(Vector direction) {
    Vector horizon = {0.6, 0.6, 0.62}, zenith = {0.15, 0.3, 0.65};
    return kiln_lerp(horizon, zenith, fabs(direction.y));
}

/* A point on the unit sphere that touches the surface, which weights directions by their cosine. */
static Vector scatter(Vector normal, kiln_rng *rng) {
    double height = 2 * kiln_rng_double(rng) - 1, angle = 2 * M_PI * kiln_rng_double(rng);
    double radius = sqrt(1 - height * height);
    return kiln_normalize(kiln_add(normal, (Vector){radius * cos(angle), radius * sin(angle), height}));
}

/* Schlick's approximation. `cosine` is of the ray's angle in the air. */
static double reflected_share(double cosine) {
    double head_on = (GLASS_INDEX - 1) * (GLASS_INDEX - 1) / ((GLASS_INDEX + 1) * (GLASS_INDEX + 1));
    double slant = 1 - cosine;
    return head_on + (1 - head_on) * slant * slant * slant * slant * slant;
}

static Vector radiance(Ray ray, int depth, kiln_rng *rng);

static Vector through_glass(Vector at, Vector direction, Vector outward, int depth, kiln_rng *rng) {
    bool enters = kiln_dot(direction, outward) < 0;
    Vector normal = enters ? outward : kiln_neg(outward);
    Vector bent = kiln_refract(direction, normal, enters ? 1 / GLASS_INDEX : GLASS_INDEX);
    Vector reflected = radiance((Ray){at, kiln_reflect(direction, normal)}, depth, rng);
    if (kiln_dot(bent, bent) == 0)
        return reflected;
    double share = reflected_share(fabs(kiln_dot(enters ? direction : bent, outward)));
    return kiln_lerp(radiance((Ray){at, bent}, depth, rng), reflected, share);
}

/* The light that comes back along a ray. */
static Vector radiance(Ray ray, int depth, kiln_rng *rng) {
    double distance;
    int hit = first_sphere(ray, &distance);
    if (hit < 0)
        return sky(ray.direction);
    Sphere sphere = scene[hit];
    if (sphere.material == LAMP)
        return sphere.colour;
    if (depth == DEEPEST)
        return (Vector){0, 0, 0};
    Vector at = kiln_add(ray.origin, kiln_mul(ray.direction, distance));
    Vector normal = kiln_normalize(kiln_sub(at, sphere.centre));
    if (sphere.material == GLASS)
        return kiln_mul(sphere.colour, through_glass(at, ray.direction, normal, depth + 1, rng));
    Vector onward = sphere.material == MIRROR ? kiln_reflect(ray.direction, normal) : scatter(normal, rng);
    return kiln_mul(sphere.colour, radiance((Ray){at, onward}, depth + 1, rng));
}

/* `x` and `y` are in widths of the picture, from its centre. */
static Ray camera_ray(double x, double y) { return (Ray){{0, 2.2, -9}, kiln_normalize((Vector){x, y - 0.17, 1.2})}; }

static unsigned char shade(double light) { return (unsigned char)(255 * pow(fmin(light, 1), 1 / 2.2) + 0.5); }

/* Each pixel has its own stream of random numbers, so the picture does not hang on the order of the threads. */
KILN_COMPUTE static void render(int width, int height, int samples, Vector *sums, Pixel *pixels) {
    for (int done = 0; done < samples; done += SAMPLES_IN_PASS) {
        int count = samples - done < SAMPLES_IN_PASS ? samples - done : SAMPLES_IN_PASS;
        for (int i = 0; i < width * height; i++) {
            kiln_rng rng = kiln_rng_init((unsigned)done, (unsigned)i);
            int row = i / width, column = i % width;
            Vector sum = done > 0 ? sums[i] : (Vector){0, 0, 0};
            for (int sample = 0; sample < count; sample++) {
                double x = (column + kiln_rng_double(&rng) - width / 2.0) / width;
                double y = (height / 2.0 - row - kiln_rng_double(&rng)) / width;
                sum = kiln_add(sum, radiance(camera_ray(x, y), 0, &rng));
            }
            sums[i] = sum;
        }
    }
    for (int i = 0; i < width * height; i++)
        pixels[i] = (Pixel){shade(sums[i].x / samples), shade(sums[i].y / samples), shade(sums[i].z / samples), 255};
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 3, "[WIDTH [SAMPLES [OUTPUT.png]]]");
    show_progress();
    int width = argc > 1 ? parse_number(argv[1], "the width", 16, PICTURE_MAX_SIDE) : 320;
    int samples = argc > 2 ? parse_number(argv[2], "the number of samples", 1, 1000000) : 16;
    const char *path = argc > 3 ? argv[3] : "spheres.png";
    Picture picture = picture_new(width, width * 9 / 16);
    size_t count = (size_t)picture.width * (size_t)picture.height;
    Vector *sums = allocate(count, sizeof *sums);

    printf("%d by %d pixels, with %d paths through each\n\n", picture.width, picture.height, samples);
    /* A ray that grazes a sphere on one device may miss it on another. */
    Table table = {.outputs = {{.data = picture.pixels,
                                .count = count * sizeof(Pixel),
                                .type = BYTES,
                                .tolerance = 1.5 / 255,
                                .outliers = 0.001}}};
    while (table_next_row(&table)) {
        render(picture.width, picture.height, samples, sums, picture.pixels);
        table_add_call(&table);
    }

    picture_write(&picture, path);
    printf("\nWrote %s\n", path);
    free(sums);
    free(picture.pixels);
    return table.failed;
}
