/* The functions of string.h and strings.h on strings, in the "C" locale. They count with indexes, so that the
 * translator sees which array each access is in. */

typedef unsigned long size_t;

static inline size_t length_of(const char *text) {
    size_t i = 0;
    while (text[i])
        i++;
    return i;
}

static inline size_t length_within(const char *text, size_t most) {
    size_t i = 0;
    while (i < most && text[i])
        i++;
    return i;
}

static inline int folded(char c, _Bool folds) { return folds && c >= 'A' && c <= 'Z' ? c + 32 : (unsigned char)c; }

static inline int compare(const char *a, const char *b, _Bool folds) {
    size_t i = 0;
    while (a[i] && folded(a[i], folds) == folded(b[i], folds))
        i++;
    return folded(a[i], folds) - folded(b[i], folds);
}

static inline int compare_within(const char *a, const char *b, size_t most, _Bool folds) {
    for (size_t i = 0; i < most; i++)
        if (!a[i] || folded(a[i], folds) != folded(b[i], folds))
            return folded(a[i], folds) - folded(b[i], folds);
    return 0;
}

/* These two return the length. */
static inline size_t copy(char *to, const char *from) {
    size_t i = 0;
    while ((to[i] = from[i]))
        i++;
    return i;
}

static inline size_t copy_padded(char *to, const char *from, size_t count) {
    size_t length = length_within(from, count);
    for (size_t i = 0; i < count; i++)
        to[i] = i < length ? from[i] : 0;
    return length;
}

static inline size_t position_or_end(const char *text, int wanted) {
    size_t i = 0;
    while (text[i] && text[i] != (char)wanted)
        i++;
    return i;
}

static inline size_t span(const char *text, const char *set, _Bool is_inside) {
    size_t i = 0;
    while (text[i] && (set[position_or_end(set, text[i])] != 0) == is_inside)
        i++;
    return i;
}

static inline char *find(const char *text, const char *wanted, _Bool folds) {
    size_t length = length_of(wanted), i = 0;
    for (; compare_within(text + i, wanted, length, folds); i++)
        if (!text[i])
            return 0;
    return (char *)text + i;
}

size_t kiln_lib_strlen(const char *text) { return length_of(text); }
size_t kiln_lib_strnlen(const char *text, size_t most) { return length_within(text, most); }
int kiln_lib_strcmp(const char *a, const char *b) { return compare(a, b, 0); }
int kiln_lib_strcoll(const char *a, const char *b) { return compare(a, b, 0); }
int kiln_lib_strcasecmp(const char *a, const char *b) { return compare(a, b, 1); }
int kiln_lib_strncmp(const char *a, const char *b, size_t most) { return compare_within(a, b, most, 0); }
int kiln_lib_strncasecmp(const char *a, const char *b, size_t most) { return compare_within(a, b, most, 1); }
char *kiln_lib_strcpy(char *to, const char *from) { return copy(to, from), to; }
char *kiln_lib_stpcpy(char *to, const char *from) { return to + copy(to, from); }
char *kiln_lib_strncpy(char *to, const char *from, size_t count) { return copy_padded(to, from, count), to; }
char *kiln_lib_stpncpy(char *to, const char *from, size_t count) { return to + copy_padded(to, from, count); }
char *kiln_lib_strcat(char *to, const char *from) { return copy(to + length_of(to), from), to; }
char *kiln_lib_strchrnul(const char *text, int wanted) { return (char *)text + position_or_end(text, wanted); }
size_t kiln_lib_strspn(const char *text, const char *set) { return span(text, set, 1); }
size_t kiln_lib_strcspn(const char *text, const char *set) { return span(text, set, 0); }
char *kiln_lib_strstr(const char *text, const char *wanted) { return find(text, wanted, 0); }
char *kiln_lib_strcasestr(const char *text, const char *wanted) { return find(text, wanted, 1); }

char *kiln_lib_strncat(char *to, const char *from, size_t most) {
    size_t end = length_of(to), length = length_within(from, most);
    for (size_t i = 0; i <= length; i++)
        to[end + i] = i < length ? from[i] : 0;
    return to;
}

size_t kiln_lib_strxfrm(char *to, const char *from, size_t size) {
    return length_of(from) < size ? copy(to, from) : length_of(from);
}

size_t kiln_lib_strlcpy(char *to, const char *from, size_t size) {
    size_t length = length_of(from);
    for (size_t i = 0; i <= length && i < size; i++)
        to[i] = i + 1 < size ? from[i] : 0;
    return length;
}

size_t kiln_lib_strlcat(char *to, const char *from, size_t size) {
    size_t end = length_within(to, size);
    return end + kiln_lib_strlcpy(to + end, from, size - end);
}

char *kiln_lib_strchr(const char *text, int wanted) {
    size_t i = position_or_end(text, wanted);
    return text[i] == (char)wanted ? (char *)text + i : 0;
}

char *kiln_lib_strrchr(const char *text, int wanted) {
    long i = (long)length_of(text);
    while (i >= 0 && text[i] != (char)wanted)
        i--;
    return i >= 0 ? (char *)text + i : 0;
}

char *kiln_lib_index(const char *text, int wanted) { return kiln_lib_strchr(text, wanted); }
char *kiln_lib_rindex(const char *text, int wanted) { return kiln_lib_strrchr(text, wanted); }

char *kiln_lib_strpbrk(const char *text, const char *set) {
    size_t i = span(text, set, 0);
    return text[i] ? (char *)text + i : 0;
}

char *kiln_lib_strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (!token)
        return 0;
    size_t end = span(token, separators, 0);
    *rest = token[end] ? token + end + 1 : 0;
    if (token[end])
        token[end] = 0;
    return token;
}

char *kiln_lib_strtok_r(char *text, const char *separators, char **rest) {
    char *token = text ? text : *rest;
    token += span(token, separators, 1);
    size_t end = span(token, separators, 0);
    *rest = token + end + (token[end] != 0);
    if (token[end])
        token[end] = 0;
    return end ? token : 0;
}

/* The translator takes these where it knows the size of the array. */
char *kiln_lib_strchr_within(const char *text, int wanted, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (!text[i] || text[i] == (char)wanted)
            return text[i] == (char)wanted ? (char *)text + i : 0;
    return 0;
}

char *kiln_lib_strcpy_within(char *to, const char *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (!(to[i] = from[i]))
            break;
    return to;
}

char *kiln_lib_strcat_within(char *to, const char *from, size_t size) {
    size_t end = length_within(to, size);
    for (size_t i = 0, taken = 0; i < size; i++)
        if (i >= end && !(to[i] = from[taken++]))
            break;
    return to;
}
