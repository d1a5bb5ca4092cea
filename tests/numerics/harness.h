/* Measures the worst error of every function of math.h, wherever its map kernels happen to run. */
#ifndef HARNESS_H
#define HARNESS_H

#include "worker.h"

#include <mpfr.h>
#include <stdbool.h>

typedef void float_map(int n, const float *xs, const float *ys, const float *zs, float *results);
typedef void double_map(int n, const double *xs, const double *ys, const double *zs, double *results);

typedef struct {
    float_map *in_float;
    double_map *in_double;
} maps;

typedef struct {
    const char *name;
    int arity;
    maps tested;
    maps host; /* the judge of a function without an oracle */
    int (*oracle)(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y);
    double bound;
    bool in_ulp_of_one; /* the bound is absolute */
} tested_function;

/* Ends with a null name. */
extern const tested_function tested_functions[];

/* An oracle returns MPFR's ternary value, or this for an argument that another row covers. */
enum { NOT_COVERED = 1000 };
int lgamma_away_from_negative_zeros(mpfr_ptr result, mpfr_srcptr x);
int lgamma_near_negative_zeros(mpfr_ptr result, mpfr_srcptr x);

/* One way to run the kernels, and two columns of the table. */
typedef struct {
    const char *name;
    void (*enter)(void); /* may be null, as may the next */
    void (*leave)(void);
    bool flushes_floats, flushes_doubles;
    bool calls_host_library; /* its errors are shown, but are not Kiln's to answer for */
    const worker *worker;    /* null: this process */
} setting;

enum { MAX_SETTINGS = 4 };

/* The program's arguments are [COUNT [FUNCTION]]. Prints a Markdown table, and returns the exit status. */
int measure_functions(int argc, char **argv, const setting *settings, int setting_count);

#endif
