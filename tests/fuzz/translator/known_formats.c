// with: base/memory.c base/table.c base/text.c front/arithmetic.c front/formats.c ir/build.c ir/fold.c ir/type.c
// with: front/long_doubles.c
// seed: %-+08.3f %lld %hhx %% %c\n\x00\x01\x00\x00\x00
// seed: %*.*s %2$p %n %zu %La\x00\x00\x00\x02\x02
// seed: %La\x00\x01
#include "front/formats.h"
#include "fuzz.h"

/* The format ends at the first zero. Each byte after it gives the type of an argument. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_string(data, size);
    const Type *types[] = {int32_type(), float_type(8), pointer_type()};
    ExprList arguments = {0};
    for (size_t at = strlen(text) + 1; at < size; at++)
        PUSH(arguments, zero_of(types[data[at] % COUNT_OF(types)]));
    Format pieces = {0};
    Text whole = {0};
    if (read_format(text, arguments, &pieces)) {
        FOR_EACH (piece, pieces) {
            assert(piece.letter != 'n' && (piece.value != NULL) == (piece.letter && piece.letter != '%'));
            text_add(&whole, piece.text);
        }
        assert(equal(text_string(&whole), text));
    }
    release_all_memory();
    free(text);
    return 0;
}
