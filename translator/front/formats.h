/* printf's formats, where they are known at translation. */
#ifndef KILN_FRONT_FORMATS_H
#define KILN_FRONT_FORMATS_H

#include "front/lower.h"

/* One conversion with its arguments, or plain text. */
typedef struct {
    const char *text; /* as it is written */
    char letter;      /* 0 for plain text, and '%' for "%%" */
    const char *flags;
    const Expr *width, *precision; /* null if there is none */
    bool has_width_argument, has_precision_argument;
    int size; /* of the integer that the length names */
    const Expr *value;
} FormatPiece;
typedef LIST(FormatPiece) Format;

/* Returns false if the arguments do not fit it, or it has a conversion that kernels lack, such as %n or %ls. */
bool read_format(const char *text, ExprList arguments, Format *pieces);

/* Whether a kernel can work out the text itself, which it cannot for floats. */
bool can_write_out(Format pieces);
/* As snprintf. */
const Expr *write_out(Lowering *l, Format pieces, const Expr *buffer, const Expr *size, Span span);

#endif
