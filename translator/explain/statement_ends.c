/* Where a loop or a function ends, from its text: the IR of an inlined helper no longer knows. */
#include "base/scan.h"
#include "explain/markup.h"

#include <string.h>

typedef struct {
    const char *text;
    LIST(size_t) line_starts;
} Listing;

static const Listing *listing_of(Table *listings, Sources *sources, const char *path) {
    Listing **listing = (Listing **)string_slot(listings, path);
    if (*listing)
        return *listing;
    StringList lines = source_lines(sources, path);
    size_t start = 0;
    *listing = NEW(Listing, .text = join(lines, "\n"));
    FOR_EACH (line, lines) {
        PUSH((*listing)->line_starts, start);
        start += strlen(line) + 1;
    }
    return *listing;
}

static size_t statement_end(const char *text, size_t at) {
    int depth = 0, open_dos = 0, open_ifs = 0;
    for (size_t end = at; text[at]; at = skip_blank(text, end)) {
        end = text[at] == '#' ? skip_directive(text, at) : skip_token(text, at);
        depth += (text[at] == '(' || text[at] == '{') - (text[at] == ')' || text[at] == '}');
        open_dos += depth == 0 && is_token(text, at, "do");
        open_ifs += depth == 0 ? is_token(text, at, "if") - is_token(text, at, "else") : 0;
        if (depth > 0 || (text[at] != ';' && text[at] != '}'))
            continue;
        bool has_else = open_ifs > 0 && is_token(text, skip_blank(text, end), "else");
        if (depth < 0 || (!has_else && open_dos-- == 0))
            break;
    }
    return at;
}

int last_line_of_statement(Table *listings, Sources *sources, Span start) {
    const Listing *listing = listing_of(listings, sources, start.file);
    size_t width = strlen(source_lines(sources, start.file).items[start.line - 1]), column = (size_t)start.column - 1;
    size_t end =
        statement_end(listing->text, listing->line_starts.items[start.line - 1] + (column < width ? column : 0));
    int line = start.line;
    while (line < listing->line_starts.count && listing->line_starts.items[line] <= end)
        line++;
    return line;
}
