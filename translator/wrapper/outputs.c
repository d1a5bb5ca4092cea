#include "wrapper/outputs.h"

#include "base/paths.h"
#include "wrapper/process.h"

static bool is_input(Command command, const char *path) {
    FOR_EACH (argument, command) {
        const char *read = argument.role == ROLE_INPUT                           ? argument.word
                           : is_among(argument.word, "-include -imacros --with") ? argument.value
                                                                                 : NULL;
        /* A partial link may well add to its own output, and the linker looks after the others. */
        if (read && !is_among(suffix_of(read), ".o .a") && is_same_file(read, path))
            return true;
    }
    return false;
}

void check_outputs(Command command) {
    bool makes_text = find_flag(command, "-E -M -MM -S") != NULL;
    FOR_EACH (flag, command) {
        if (!flag.value || !is_among(flag.word, "-o -MF -MJ --report --serialize-diagnostics") ||
            !is_regular_file(flag.value))
            continue;
        bool may_be_source = makes_text && flag.role == ROLE_OUTPUT;
        if (is_input(command, flag.value) || (is_named_like_source(flag.value) && !may_be_source))
            fail("'%s' is a source, and is left as it is; give %s another file", flag.value, flag.word);
    }
}
