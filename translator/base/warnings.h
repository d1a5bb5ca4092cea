/* Every warning, with the name that -Wno-NAME and -Werror=NAME take. docs/kilnc.md describes each. */
#ifndef KILN_BASE_WARNINGS_H
#define KILN_BASE_WARNINGS_H

#define KILN_WARNINGS(X)                                                                                               \
    X(SERIAL_LOOP, "serial-loop")                                                                                      \
    X(UNKNOWN_EXTENT, "unknown-extent")                                                                                \
    X(PLAIN_FUNCTION, "plain-function")                                                                                \
    X(LATE_MARK, "late-mark")                                                                                          \
    X(DIVERGENT_BARRIER, "divergent-barrier")                                                                          \
    X(LONG_DOUBLE, "long-double")                                                                                      \
    X(HELPER_FILE, "helper-file")

#define KILN_WARNING_CONSTANT(constant, name) WARNING_##constant,
typedef enum { KILN_WARNINGS(KILN_WARNING_CONSTANT) WARNING_COUNT } Warning;

#endif
