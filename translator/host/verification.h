/* What KILN_VERIFY needs of generated C, as kiln/verify.h describes it. */
#ifndef KILN_HOST_VERIFICATION_H
#define KILN_HOST_VERIFICATION_H

#include "host/writer.h"

/* Defines the nest's kiln_rt_types and returns its address. `finish` may be null. */
const char *write_types(HostWriter *h, Frame *frame, const char *finish);
/* The text that follows the loop as it was written. */
const char *verification_text(HostWriter *h, const Nest *nest);

#endif
