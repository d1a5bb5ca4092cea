/* Seeded arguments for numerical tests: the whole exponent range, and the places where algorithms tend to fail. */
#ifndef INPUTS_H
#define INPUTS_H

#include <stdint.h>

typedef struct {
    const char *name;
    int digits;
    int max_exponent; /* of the largest finite number, whose mantissa is below 2 */
} format;

extern const format float_format, double_format;

void seed_inputs(uint64_t seed);
uint64_t random_word(void);
double random_between(double low, double high);
double in_format(const format *f, double value);
double smallest_normal(const format *f);

enum { SPECIAL_COUNT = 40 };
double special_value(const format *f, int index);

double random_argument(const format *f);
double random_second_argument(const format *f, double x);
double random_addend(const format *f, double x, double y);

#endif
