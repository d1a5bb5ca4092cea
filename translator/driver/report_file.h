/* Where --report puts its page. */
#ifndef KILN_DRIVER_REPORT_FILE_H
#define KILN_DRIVER_REPORT_FILE_H

#include "driver/options.h"

void save_report(const Options *options, StringList inputs, const Text *page, Diagnostics *diagnostics);

#endif
