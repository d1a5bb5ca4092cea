/* Tells `[a ... b]` from `[a][b]`, which libclang shows alike. */
#include "base/scan.h"
#include "front/lower.h"
#include "front/source_text.h"

#include <string.h>

int count_range_ends(Lowering *l, const CXCursor *designators, const CXCursor *value, CXType array) {
    if (designators + 1 == value || designators[1].kind == CXCursor_MemberRef)
        return 1;
    if (!is_array(pointee_of(array)))
        return 2;
    TextRange first = text_of(l->front, designators[0]), second = text_of(l->front, designators[1]);
    if (first.file && first.file == second.file && first.end < second.begin) {
        const char *between = first.file->bytes + skip_blank(first.file->bytes, first.end);
        if (*between == ']' || starts_with(between, "..."))
            return *between == ']' ? 1 : 2;
    }
    return strstr(printed_in_full(l->definition), " ... ") ? 0 : 1;
}
