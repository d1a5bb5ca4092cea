/* The mark reaches scale.c only through this header, and by another name. */
#ifndef KERNELS_H
#define KERNELS_H

#include <kiln.h>

#define HOT KILN_COMPUTE
#define FACTOR 3

HOT void scale(int n, int *x);
int offset(void);

#endif
