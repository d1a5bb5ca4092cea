/* A value seen as its bits, in the host's little-endian layout: what unions, bit-fields and punning need.
 *
 * Padding reads as zero and keeps nothing. An operand may be repeated in the result, so it should be cheap. */
#ifndef KILN_IR_BITS_H
#define KILN_IR_BITS_H

#include "ir/ir.h"

/* Up to 64 bits, as an unsigned integer of 32 bits if they fit, else of 64. */
const Expr *bits_at(const Expr *whole, int64_t bit, int width);
/* What a load of `type` would find `byte` bytes into the value. */
const Expr *value_at(const Expr *whole, int64_t byte, const Type *type);
/* The value with the first `width` bits of `source` in place of its own from `bit` on. */
const Expr *with_bits(const Expr *whole, int64_t bit, int64_t width, const Expr *source);
/* The same for a place. It assigns only to the scalars that hold some of those bits. */
void store_bits(Block *out, const Expr *place, int64_t bit, int64_t width, const Expr *source);

/* Whether these bytes of the type keep any bits that are put there: none is padding, or a bool. */
bool keeps_all_bits(const Type *type, int64_t byte, int64_t size);

#endif
