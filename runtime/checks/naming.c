/* Turns an address back into a row, an element and a byte of the array that the user named. */
#include "checks/naming.h"

#include "base/descriptors.h"

#include <inttypes.h>
#include <kiln/verify.h>
#include <stdio.h>

static void name_row(char *text, size_t size, const Footprint *footprint, int table, const Piece *piece) {
    const Resolved *cells = &footprint->resolved[table];
    if (cells->count == 1 && footprint->accesses[table].table < 0)
        snprintf(text, size, "row %" PRId64 " of ",
                 (int64_t)(piece->cell - footprint->pieces.at[cells->first].pointer) / (int64_t)sizeof(void *));
    else
        snprintf(text, size, "a row of ");
}

void kiln_name_element(char text[ELEMENT_TEXT], const kiln_rt_nest *nest, const Footprint *footprint, int access,
                       const Piece *piece, Address address) {
    const kiln_rt_access *described = &footprint->accesses[access];
    char row[40] = "";
    if (described->table >= 0)
        name_row(row, sizeof row, footprint, described->table, piece);
    int64_t offset = (int64_t)(address - piece->pointer);
    int64_t size = has_types(nest) ? (int64_t)max_u64(nest->types->accesses[access].element_size, 1) : 1;
    int64_t byte = (offset % size + size) % size, element = (offset - byte) / size;
    if (byte)
        snprintf(text, ELEMENT_TEXT, "byte %" PRId64 " of element %" PRId64 " of %s'%.100s'", byte, element, row,
                 described->name);
    else
        snprintf(text, ELEMENT_TEXT, "element %" PRId64 " of %s'%.100s'", element, row, described->name);
}
