/* Each function stores one number, which tells with what flags it was translated, into n elements. */
#ifndef KERNELS_H
#define KERNELS_H

void sum_of_flags(int n, long *out);
void text_size(int n, long *out);
void standard(int n, long *out);
void char_sign(int n, long *out);
void left(int n, long *out);
void right(int n, long *out);
void plugin(int n, long *out);
void for_parent(int n, long *out);
void for_sibling(int n, long *out);

long helper(long x);

#endif
