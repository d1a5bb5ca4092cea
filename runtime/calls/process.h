/* What must happen when the runtime is first used, a thread ends, the process exits, or it forks. */
#ifndef KILN_PROCESS_H
#define KILN_PROCESS_H

/* Before a thread first makes or runs an asynchronous call. */
void kiln_watch_thread(void);

/* Before anything else that a thread does in the runtime. */
void kiln_start_runtime(void);

#endif
