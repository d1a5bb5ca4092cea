/* Tells the user which element lies at an address. */
#ifndef KILN_NAMING_H
#define KILN_NAMING_H

#include "footprint/footprint.h"

enum { ELEMENT_TEXT = 240 };

/* `piece` is one of the access's. */
void kiln_name_element(char text[ELEMENT_TEXT], const kiln_rt_nest *nest, const Footprint *footprint, int access,
                       const Piece *piece, Address address);

#endif
