/* What the functions that read numbers from text share. */
#pragma once

typedef unsigned long size_t;

/* 36 for what is no digit in any base. */
static inline int digit_of(char c) {
    return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'z' ? (c | 32) - 'a' + 10 : 36;
}

static inline size_t leading_spaces(const char *text) {
    size_t i = 0;
    while (text[i] == ' ' || (text[i] >= '\t' && text[i] <= '\r'))
        i++;
    return i;
}
