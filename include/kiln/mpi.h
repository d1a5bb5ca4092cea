/* One call on all the ranks of a communicator. Link Kiln::kiln_mpi; kiln.h alone needs no MPI.
 *
 * Without KILN_RUNTIME or the translator, each rank does all the work itself, and gets the same results. */
#ifndef KILN_MPI_H
#define KILN_MPI_H

#include "../kiln.h"

#include <mpi.h>

#if defined(KILN_RUNTIME) || defined(__KILN__)

/* As KILN_LAUNCH, after a communicator: KILN_MPI_LAUNCH(MPI_COMM_WORLD, f(n, x), .device = "vulkan").
 *
 * Every rank makes the same call on equal data. Each runs a part of every loop nest or grid, and all end with all the
 * results. If one fails, all give its status. */
#define KILN_MPI_LAUNCH(communicator, ...)                                                                             \
    kiln_mpi_end(kiln_mpi_begin(communicator, __FILE__, __LINE__) ? KILN_LAUNCH(__VA_ARGS__) : KILN_ERROR_USAGE)

#ifdef __cplusplus
extern "C" {
#endif

/* The macro's own. */
int kiln_mpi_begin(MPI_Comm communicator, const char *file, int line);
kiln_status kiln_mpi_end(kiln_status status);

#ifdef __cplusplus
}
#endif

#else

#define KILN_MPI_LAUNCH(communicator, ...) ((void)(communicator), KILN_LAUNCH(__VA_ARGS__))

#endif

#endif
