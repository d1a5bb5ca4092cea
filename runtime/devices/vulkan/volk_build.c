/* Compiles volk, which comes as source, under Kiln's names for its symbols. */
#include <volk_names.h>

#define VOLK_IMPLEMENTATION
#include <volk.h>
