/* Values in memory, by the layouts of kiln/verify.h. */
#ifndef KILN_SCALARS_H
#define KILN_SCALARS_H

#include "base/base.h"

enum { SCALAR_TEXT = 40 };

uint64_t kiln_scalar_size(char letter);
uint64_t kiln_layout_size(const char *layout);
static inline bool is_float_letter(char letter) { return letter == 'h' || letter == 'f' || letter == 'd'; }

/* For floats. The last two are the type's step at 1, and its least normal value. */
double kiln_float_at(char letter, const char *bytes);
double kiln_epsilon_of(char letter);
double kiln_least_normal(char letter);

/* With enough digits to tell it from its neighbours. */
void kiln_write_scalar(char text[SCALAR_TEXT], char letter, const char *bytes);

#endif
