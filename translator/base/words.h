/* Command lines as text: response files in gcc's format, and settings such as KILN_CC. */
#ifndef KILN_BASE_WORDS_H
#define KILN_BASE_WORDS_H

#include "base/text.h"

/* White space parts the words. Quotes of either kind hold one together, and a backslash protects any character. */
StringList split_words(const char *text);
/* The text that split_words turns back into these words. */
const char *quote_words(StringList words);
/* Replaces each @FILE by the words in it, also within them. As in gcc, one that cannot be read stays as it is. Returns
 * false if the files name each other without end. */
bool expand_response_files(StringList *words);

void append_words(StringList *words, StringList more);
#define ADD_WORDS(words, ...)                                                                                          \
    append_words(words, (StringList){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0})

#endif
