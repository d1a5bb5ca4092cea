// with: base/memory.c base/text.c base/words.c driver/command.c driver/message_flags.c base/diagnostics.c
// seed: -c "a b.c" -o'x y'.o -MD -MF x\\ y.d -Wp,-DA=1,-MMD,f -x c - -x none b.o -lm
// seed: --include=a.h -Xlinker --output --with h.c -Wno-serial-loop -isystem/x --std=c99 ""
#include "driver/command.h"
#include "fuzz.h"

static bool are_equal(StringList a, StringList b) {
    return a.count == b.count && equal(quote_words(a), quote_words(b));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_string(data, size);
    StringList words = split_words(text);
    assert(are_equal(split_words(quote_words(words)), words));
    Command command = read_command(words);
    FOR_EACH (argument, command)
        assert(argument.word && (argument.role == ROLE_INPUT || (*argument.word == '-' && !argument.language)));
    assert(command_words(command, ~0U).count >= command.count);
    release_all_memory();
    free(text);
    return 0;
}
