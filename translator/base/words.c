#include "base/words.h"

#include <ctype.h>

enum { MOST_RESPONSE_FILES = 2000 };

static const char *read_word(const char **text) {
    Text word = {0};
    char quote = 0;
    const char *at = *text;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1])
            text_append(&word, ++at, 1);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else
            text_append(&word, at, 1);
    }
    *text = at;
    return text_string(&word);
}

StringList split_words(const char *text) {
    StringList words = {0};
    while (*text) {
        if (isspace((unsigned char)*text))
            text++;
        else
            PUSH(words, read_word(&text));
    }
    return words;
}

const char *quote_words(StringList words) {
    Text text = {0};
    FOR_EACH (word, words) {
        text_add(&text, "\"");
        for (const char *at = word; *at; at++) {
            text_add(&text, *at == '"' || *at == '\\' ? "\\" : "");
            text_append(&text, at, 1);
        }
        text_add(&text, "\"\n");
    }
    return text_string(&text);
}

static bool add_expanded(StringList *out, StringList words, int *files) {
    FOR_EACH (word, words) {
        Text contents = {0};
        if (*word != '@' || !read_file(word + 1, &contents))
            PUSH(*out, word);
        else if (++*files > MOST_RESPONSE_FILES || !add_expanded(out, split_words(text_string(&contents)), files))
            return false;
    }
    return true;
}

bool expand_response_files(StringList *words) {
    StringList given = *words;
    *words = (StringList){0};
    return add_expanded(words, given, &(int){0});
}

void append_words(StringList *words, StringList more) {
    FOR_EACH (word, more)
        PUSH(*words, word);
}
