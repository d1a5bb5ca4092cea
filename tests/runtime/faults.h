/* A shim between the runtime and both Vulkan and the C library, put there by the linker's --wrap.
 *
 * FAULT=vulkan:N:RESULT  the Nth Vulkan call that can fail gives that VkResult; a lost device stays lost
 * FAULT=host:N           the Nth request for memory or a thread fails, among those that the runtime can do without
 * FAULT=records:K        every Kth of the others fails, each in a forked copy that must end in an error
 * FAULT=list             prints each call that can fail, with its number */
#ifndef FAULTS_H
#define FAULTS_H

#include <stdbool.h>

/* Prints the failed expectation and exits with status 3. */
#define EXPECT(condition) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, #condition))
_Noreturn void fail_test(const char *file, int line, const char *what);

/* While paused, nothing fails or is counted. */
void pause_faults(bool paused);
/* Waits for all that the driver has been given, whatever the runtime has been told. */
void let_device_finish(void);
/* Checks that the Vulkan objects still alive are those of an idle runtime, and prints the count of faults. */
void end_faults(void);

#endif
