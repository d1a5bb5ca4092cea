/* What ISPC's `launch` calls. The tasks run on OpenMP's threads, and are done when it returns. */
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

typedef void Task(void *data, int thread, int threads, int task, int tasks, int x, int y, int z, int along_x,
                  int along_y, int along_z);

void *ISPCAlloc(void **handle, int64_t size, int32_t alignment);
void ISPCLaunch(void **handle, Task *task, void *data, int along_x, int along_y, int along_z);
void ISPCSync(void *handle);

void *ISPCAlloc(void **handle, int64_t size, int32_t alignment) {
    free(*handle); /* the arguments of an earlier launch, which has ended */
    if (posix_memalign(handle, (size_t)alignment, (size_t)size) != 0)
        abort();
    return *handle;
}

/* The kernels launch along x only. Guided shares even out the work, yet mostly give a thread the same part each time.
 */
void ISPCLaunch(void **handle, Task *task, void *data, int along_x, int along_y, int along_z) {
    (void)handle;
#pragma omp parallel for schedule(guided) if (along_x > 1)
    for (int x = 0; x < along_x; x++)
        task(data, omp_get_thread_num(), omp_get_num_threads(), x, along_x, x, 0, 0, along_x, along_y, along_z);
}

void ISPCSync(void *handle) { free(handle); }
