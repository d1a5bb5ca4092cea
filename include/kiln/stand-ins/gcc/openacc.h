/* Leads kilnc to gcc's own header. The user's compiler never sees this. */
#include <include/openacc.h>
