/* A mistake in these variables is kept for the first call to report, with its site. */
#include "calls/debugging.h"

#include "base/timeline.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

Debugging kiln_debugging = {.tolerance = -1};

static kiln_status read_tolerance(const char *text) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *rest = NULL;
    double tolerance = plain ? strtod_l(text, &rest, plain) : strtod(text, &rest);
    if (plain)
        freelocale(plain);
    if (*rest || rest == text || !(tolerance >= 0))
        return FAIL(KILN_ERROR_SETTING,
                    "KILN_VERIFY_TOLERANCE is '%.100s', which is not a tolerance; give a number such as 1e-3, or 0",
                    text);
    kiln_debugging.tolerance = tolerance;
    return KILN_OK;
}

static kiln_status read_variables(void) {
    const char *verify = getenv("KILN_VERIFY"), *tolerance = getenv("KILN_VERIFY_TOLERANCE");
    const char *profile = secure_getenv("KILN_PROFILE");
    kiln_debugging.verifies = verify && *verify && strcmp(verify, "0") != 0;
    if (tolerance && *tolerance)
        TRY(read_tolerance(tolerance));
    return profile && *profile ? kiln_open_timeline(profile) : KILN_OK;
}

void kiln_read_debugging_variables(void) {
    kiln_debugging.status = read_variables();
    kiln_debugging.failure = *kiln_failure();
}
