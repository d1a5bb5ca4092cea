/* A progress bar for the samples whose kernels run long. */
#ifndef SAMPLES_PROGRESS_H
#define SAMPLES_PROGRESS_H

/* From now on, a kernel that takes over 100 ms draws a bar on standard error, if that is a terminal. */
void show_progress(void);

#endif
