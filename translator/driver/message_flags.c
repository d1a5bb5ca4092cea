#include "driver/message_flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The warning whose name follows the prefix, or null. */
static WarningSetting *setting_for(Diagnostics *diagnostics, const char *flag, const char *prefix) {
    for (int i = 0; i < WARNING_COUNT && starts_with(flag, prefix); i++)
        if (equal(flag + strlen(prefix), warning_name((Warning)i)))
            return &diagnostics->settings[i];
    return NULL;
}

static bool apply_warning_flag(Diagnostics *diagnostics, const char *flag) {
    WarningSetting *setting = NULL;
    if ((setting = setting_for(diagnostics, flag, "-W")))
        setting->is_off = false;
    else if ((setting = setting_for(diagnostics, flag, "-Wno-")))
        setting->is_off = true;
    else if ((setting = setting_for(diagnostics, flag, "-Werror=")))
        *setting = (WarningSetting){.is_error = true};
    else if ((setting = setting_for(diagnostics, flag, "-Wno-error=")))
        *setting = (WarningSetting){.is_off = setting->is_off, .is_never_error = true};
    return setting != NULL;
}

bool names_kiln_warning(const char *flag) { return apply_warning_flag(&(Diagnostics){0}, flag); }

bool terminal_has_colour(void) {
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && !equal(terminal, "dumb") && !(refusal && *refusal);
}

bool apply_message_flag(Diagnostics *diagnostics, const char *flag) {
    const struct {
        const char *on, *off;
        bool *setting;
    } switches[] = {{"-Werror", "-Wno-error", &diagnostics->warnings_are_errors},
                    {"-w", "", &diagnostics->hides_warnings},
                    {"-fdiagnostics-color -fdiagnostics-color=always -fcolor-diagnostics",
                     "-fno-diagnostics-color -fdiagnostics-color=never -fno-color-diagnostics",
                     &diagnostics->has_colour},
                    {"-fno-diagnostics-show-caret -fno-caret-diagnostics",
                     "-fdiagnostics-show-caret -fcaret-diagnostics", &diagnostics->hides_excerpts}};
    for (int i = 0; i < COUNT_OF(switches); i++)
        if (is_among(flag, switches[i].on) || is_among(flag, switches[i].off)) {
            *switches[i].setting = is_among(flag, switches[i].on);
            return true;
        }
    if (equal(flag, "-fdiagnostics-color=auto"))
        diagnostics->has_colour = terminal_has_colour();
    return is_among(flag, "-fdiagnostics-color=auto -Wall -Wextra") || apply_warning_flag(diagnostics, flag);
}

const char *all_warning_names(void) {
    StringList names = {0};
    for (int i = 0; i < WARNING_COUNT; i++)
        PUSH(names, warning_name((Warning)i));
    return join(names, ", ");
}
