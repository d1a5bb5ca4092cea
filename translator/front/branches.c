#include "front/branches.h"

#include "base/paths.h"
#include "base/scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_HINT = 8 };

/* Portable code chooses among these by compiler, and they change no result. */
static const char hint_words[] = "static extern inline __inline __inline__ __forceinline restrict __restrict "
                                 "__restrict__ register _Noreturn ; KILN_COMPUTE KILN_PARALLEL";
static const char hint_calls[] = "__attribute__ __attribute __declspec _Pragma __pragma _Static_assert static_assert "
                                 "__builtin_assume __builtin_prefetch";
/* What a macro is where the compiler lacks the hint, as shape_of gives it. */
static const char empty_statements[] = "(void)0 ((void)0) do{}while(0) do{if(!(x))__builtin_unreachable();}while(0)";
/* And what one is that only says which way a test goes. */
static const char expectations[] = "x (x) !!(x) (!!(x)) __builtin_expect(x,N) __builtin_expect((x),N) "
                                   "__builtin_expect(!!(x),N) (__builtin_expect(x,N)) (__builtin_expect((x),N)) "
                                   "(__builtin_expect(!!(x),N))";
static const char layout_attributes[] = "packed __packed__ mode __mode__ vector_size __vector_size__ cleanup weak";
/* kilnc and the compiler are meant to differ on these. */
static const char own_macros[] = "KILN_GENERATED CMPLX CMPLXF";

typedef LIST(size_t) OffsetList;

/* An #if with its #elif, #else and #endif. */
typedef struct {
    OffsetList directives;
    bool has_else;
} Conditional;

typedef struct {
    Reach *reach;
    SourceFile *file;
    SkippedList skipped;
    int readings;
} Search;

static const char *directive_name(const char *bytes, size_t at) { return token_text(bytes, skip_blank(bytes, at + 1)); }

static bool has_word(const char *bytes, size_t at, size_t end, const char *words) {
    for (; at < end; at = skip_token(bytes, at))
        if (is_name_character(bytes[at]) && is_among(token_text(bytes, at), words))
            return true;
    return false;
}

static bool is_hint_macro(Reach *reach, const char *name, int depth);

/* Whether the text, without its directives, can do more than advise the compiler. */
static bool has_substance(Reach *reach, TextRange text, int depth) {
    const char *bytes = text.file->bytes;
    for (size_t at = skip_blank(bytes, text.begin), end = 0; at < text.end; at = skip_blank(bytes, end)) {
        const char *word = token_text(bytes, at);
        end = *word == '#' && starts_line(bytes, at) ? skip_directive(bytes, at) : skip_token(bytes, at);
        if (*word == '#' || is_among(word, hint_words))
            continue;
        if (!is_among(word, hint_calls) && !is_hint_macro(reach, word, depth + 1))
            return true;
        if (bytes[skip_blank(bytes, end)] == '(')
            end = skip_brackets(bytes, skip_blank(bytes, end));
        if (has_word(bytes, at, end, layout_attributes))
            return true;
    }
    return false;
}

/* A macro's body without blanks, with x for its first parameter and N for a 0 or 1 after a comma. */
static const char *shape_of(TextRange macro) {
    const char *bytes = macro.file->bytes, *parameter = "", *previous = "";
    size_t at = macro.begin;
    if (bytes[at] == '(') {
        parameter = token_text(bytes, skip_blank(bytes, at + 1));
        at = skip_brackets(bytes, at);
    }
    Text shape = {0};
    for (at = skip_blank(bytes, at); at < macro.end; at = skip_blank(bytes, skip_token(bytes, at))) {
        const char *word = token_text(bytes, at);
        bool is_outcome = equal(previous, ",") && is_among(word, "0 1");
        text_add(&shape, equal(word, parameter) ? "x" : is_outcome ? "N" : is_among(word, "x N") ? "?" : word);
        previous = word;
    }
    return text_string(&shape);
}

/* Such as LIKELY. Its plain forms differ as values, so one of them must be the built-in. */
static bool is_expectation_macro(Reach *reach, const char *name) {
    const MacroTexts *texts = *string_slot((Table *)reach->macros, name);
    bool expects = false;
    for (int i = 0; texts && i < texts->count; i++) {
        const char *shape = shape_of(texts->items[i]);
        if (!is_among(shape, expectations))
            return false;
        expects |= strstr(shape, "__builtin_expect") != NULL;
    }
    return expects;
}

static bool is_hint_macro(Reach *reach, const char *name, int depth) {
    const MacroTexts *texts = depth < DEEPEST_HINT ? *string_slot((Table *)reach->macros, name) : NULL;
    for (int i = 0; texts && i < texts->count; i++) {
        TextRange body = texts->items[i];
        if (body.file->bytes[body.begin] == '(')
            body.begin = skip_brackets(body.file->bytes, body.begin);
        if (!is_among(shape_of(texts->items[i]), empty_statements) && has_substance(reach, body, depth))
            return false;
    }
    return texts != NULL;
}

/* As in `#ifndef M_PI`: whether math.h gives the name depends on -std, but the number is the same. */
static bool restates_constant(const char *bytes, size_t name) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"M_PI", M_PI},
                     {"M_PI_2", M_PI_2},
                     {"M_PI_4", M_PI_4},
                     {"M_1_PI", M_1_PI},
                     {"M_2_PI", M_2_PI},
                     {"M_E", M_E},
                     {"M_LN2", M_LN2},
                     {"M_LN10", M_LN10},
                     {"M_LOG2E", M_LOG2E},
                     {"M_LOG10E", M_LOG10E},
                     {"M_SQRT2", M_SQRT2},
                     {"M_SQRT1_2", M_SQRT1_2},
                     {"M_2_SQRTPI", M_2_SQRTPI}};
    for (int i = 0; i < COUNT_OF(constants); i++) {
        if (!is_token(bytes, name, constants[i].name))
            continue;
        size_t body = skip_blank(bytes, skip_token(bytes, name));
        bool is_bracketed = bytes[body] == '(';
        char *end = NULL;
        return strtod(bytes + body + is_bracketed, &end) == constants[i].value &&
               skip_blank(bytes, (size_t)(end - bytes) + is_bracketed) >= skip_directive(bytes, name);
    }
    return false;
}

/* What one branch does for the marked functions, with the headers that it includes. */
typedef struct {
    Text directives; /* those on macros that count, and the conditions around them, without blanks */
    bool sets_macros, has_declarations;
    Table seen; /* headers, by path */
} Outcome;

/* The header that libclang found, or in a branch that it skipped the one beside the file; null if there is none. */
static SourceFile *header_at(const SourceFile *file, size_t directive, size_t name) {
    FOR_EACH (inclusion, file->inclusions)
        if (inclusion.directive.begin == directive)
            return inclusion.header;
    if (file->bytes[name] != '"')
        return NULL;
    const char *literal = token_text(file->bytes, name);
    const char *path = format("%.*s%.*s", (int)(base_name(file->path) - file->path), file->path,
                              (int)strcspn(literal + 1, "\""), literal + 1);
    Text text = {0};
    return is_regular_file(path) && read_file(path, &text)
               ? NEW(SourceFile, .path = path, .bytes = text_string(&text), .size = text.size)
               : NULL;
}

static void add_tokens(Text *out, const char *bytes, size_t at, size_t end) {
    for (; at < end; at = skip_blank(bytes, skip_token(bytes, at)))
        text_add(out, format("%s ", token_text(bytes, at)));
}

static void add_outcome(Reach *reach, TextRange text, Outcome *outcome);

static void add_header_outcome(Reach *reach, SourceFile *header, Outcome *outcome) {
    void **is_seen = header ? string_slot(&outcome->seen, resolved_path(header->path)) : NULL;
    if (!is_seen || *is_seen)
        return;
    *is_seen = outcome;
    FOR_EACH (reached, reach->texts)
        outcome->has_declarations |= reached.text.file == header && !reached.is_marked;
    add_outcome(reach, (TextRange){header, 0, header->size}, outcome);
}

static void add_outcome(Reach *reach, TextRange text, Outcome *outcome) {
    const char *bytes = text.file->bytes;
    for (size_t at = text.begin, end = 0; at < text.end && bytes[at]; at = end) {
        end = bytes[at] == '#' ? skip_directive(bytes, at) : skip_token(bytes, at);
        if (bytes[at] != '#')
            continue;
        const char *kind = directive_name(bytes, at);
        size_t operand = skip_blank(bytes, skip_token(bytes, skip_blank(bytes, at + 1)));
        const char *name = token_text(bytes, operand);
        bool counts = is_among(kind, "define undef") && is_reached(reach, name) && !is_hint_macro(reach, name, 0) &&
                      !is_expectation_macro(reach, name) && !restates_constant(bytes, operand);
        outcome->sets_macros |= counts;
        if (counts || starts_with(kind, "if") || starts_with(kind, "el") || equal(kind, "endif"))
            add_tokens(&outcome->directives, bytes, at, end);
        else if (equal(kind, "include"))
            add_header_outcome(reach, header_at(text.file, at, operand), outcome);
    }
}

/* Branches that define their macros alike may be exchanged. */
static bool has_different_outcomes(Reach *reach, SourceFile *file, Conditional conditional) {
    const char *common = conditional.has_else ? NULL : "";
    for (int i = 0; i + 1 < conditional.directives.count; i++) {
        const size_t *at = &conditional.directives.items[i];
        Outcome outcome = {0};
        add_outcome(reach, (TextRange){file, skip_directive(file->bytes, at[0]), at[1]}, &outcome);
        const char *own = outcome.sets_macros ? text_string(&outcome.directives) : "";
        if (outcome.has_declarations || (common && !equal(common, own)))
            return true;
        common = own;
    }
    return false;
}

/* A branch that leaves a whole marked function out takes its kernels with it, which is no fault. */
static bool meets_reached_text(Reach *reach, TextRange whole) {
    FOR_EACH (reached, reach->texts) {
        TextRange text = reached.text;
        bool is_around = whole.begin < text.begin && text.end <= whole.end;
        if (text.file == whole.file && text.begin < whole.end && whole.begin < text.end &&
            !(is_around && reached.is_marked))
            return has_substance(reach, whole, 0);
    }
    return false;
}

/* The compiler may be given it too, and then reads it twice. */
static bool is_forced(const Search *search) {
    FOR_EACH (header, search->reach->front->program->forced_headers)
        if (header.file == search->file)
            return true;
    return false;
}

static void judge(const Search *search, Conditional conditional) {
    SourceFile *file = search->file;
    OffsetList at = conditional.directives;
    size_t first = at.items[0], condition_end = skip_directive(file->bytes, first);
    bool is_guard = file->is_included_once && starts_with(directive_name(file->bytes, first), "if") &&
                    !file->bytes[skip_blank(file->bytes, skip_directive(file->bytes, LAST(at)))] &&
                    has_word(file->bytes, first, condition_end, "ifndef defined");
    bool is_unread = first > 0 && times_skipped(search->skipped, first - 1, LAST(at)) >= search->readings;
    if (is_guard || is_unread || has_word(file->bytes, first, condition_end, own_macros))
        return;
    if (!meets_reached_text(search->reach, (TextRange){file, first, LAST(at)}) &&
        !has_different_outcomes(search->reach, file, conditional))
        return;
    int taken = 0;
    for (int i = 0; i + 1 < at.count; i++) {
        int times = search->readings - times_skipped(search->skipped, at.items[i], at.items[i + 1]);
        if (times <= 0)
            PUSH(file->untaken_branches, at.items[i]);
        taken += times;
    }
    if (!conditional.has_else && taken == search->readings && !is_forced(search))
        PUSH(file->untaken_branches, LAST(at));
}

void find_untaken_branches(Reach *reach, CXFile file) {
    Search search = {reach, source_file(reach->front, file), skipped_in(reach->front, file),
                     times_read(reach->front, file)};
    const char *bytes = search.file->bytes;
    LIST(Conditional) open = {0};
    for (size_t at = 0; bytes[at]; at = bytes[at] == '#' ? skip_directive(bytes, at) : skip_token(bytes, at)) {
        const char *name = bytes[at] == '#' ? directive_name(bytes, at) : "";
        if (is_among(name, "if ifdef ifndef"))
            PUSH(open, (Conditional){0});
        else if (!open.count || !is_among(name, "elif elifdef elifndef else endif"))
            continue;
        PUSH(LAST(open).directives, at);
        LAST(open).has_else |= equal(name, "else");
        if (equal(name, "endif"))
            judge(&search, open.items[--open.count]);
    }
}
