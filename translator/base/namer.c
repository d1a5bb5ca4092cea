#include "base/namer.h"

#include "base/text.h"

#include <ctype.h>

enum { LONGEST_NAME = 200 };

/* ASCII, with no leading or doubled underscore: C and GLSL keep those for themselves. */
static const char *plain_name(const char *wanted) {
    Text name = {0};
    for (const char *c = wanted; *c && name.size < LONGEST_NAME; c++) {
        if ((unsigned char)*c < 0x80 && isalnum((unsigned char)*c))
            text_append(&name, c, 1);
        else if (name.size && name.bytes[name.size - 1] != '_')
            text_add(&name, "_");
    }
    const char *plain = text_string(&name);
    return isalpha((unsigned char)*plain) && !starts_with(plain, "gl_") && !starts_with(plain, "GL_")
               ? plain
               : format("v%s", plain);
}

static bool is_free(const Namer *namer, const char *name) {
    if (namer->is_reserved && namer->is_reserved(name))
        return false;
    for (; namer; namer = namer->outer)
        if (*string_slot((Table *)&namer->taken, name))
            return false;
    return true;
}

const char *name_for(Namer *namer, const void *thing, const char *wanted) {
    const Namer *scope = namer;
    do {
        const char *known = map_get(&scope->names, thing);
        if (known)
            return known;
    } while ((scope = scope->outer));
    const char *stem = plain_name(wanted), *name = stem;
    /* Numbering goes on from the stem's last use, or a thousand temporaries would take a million tries. */
    int **next = (int **)string_slot(&namer->taken, format("%s next", stem));
    if (!*next)
        *next = NEW(int, 1);
    while (!is_free(namer, name))
        name = format("%s%s%d", stem, ends_with(stem, "_") ? "" : "_", (**next)++);
    *string_slot(&namer->taken, name) = (void *)name;
    map_set(&namer->names, thing, name);
    return name;
}
