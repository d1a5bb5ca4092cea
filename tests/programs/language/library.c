// The pure parts of the C library, and Kiln's random numbers.
// parallel: run_checks 200
#include "parts/checks.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int sign(int value) { return (value > 0) - (value < 0); }

static long position(const char *found, const char *text) { return found ? found - text : -1; }

static Hash strings(unsigned x) {
    char text[32] = "ab";
    strcpy(text + x % 3, x & 8 ? "cab, bage" : "bba");
    strncat(text, &"xyzzy"[x % 2], 9);
    Hash hash = strlen(text);
    MIX(sign(strcmp(text, "abcab"))), MIX(sign(strncmp(text, "abb", x % 5)));
    MIX(position(strchr(text, 'a' + (int)(x % 3)), text)), MIX(position(strrchr(text, 'b'), text));
    MIX(position(strstr(text, "ba"), text)), MIX(strspn(text, "ab")), MIX(strcspn(text, ",z"));
    return hash;
}

static Hash bytes(unsigned x) {
    char text[12] = "0123456789";
    memmove(text + x % 4, text + x / 4 % 4, x % 7);
    memset(text + 9, 'x', x % 3);
    Hash hash = (Hash)sign(memcmp(text, "0123345", x % 8));
    MIX(position(memchr(text, '4', x % 12), text)), MIX(text[x % 12]);
    return hash;
}

static Hash characters(unsigned x) {
    int c = (int)(x % 257) - 1;
    Hash hash = !isalpha(c) + 2u * !isdigit(c) + 4u * !isspace(c) + 8u * !(ispunct)(c) + 16u * !isxdigit(c);
    MIX(!isupper(c) + 2 * !islower(c) + 4 * !iscntrl(c) + 8 * !isprint(c) + 16 * !isblank(c) + 32 * !isalnum(c));
    MIX(toupper(c)), MIX((tolower)(c));
    return hash;
}

static Hash numbers_as_text(unsigned x) {
    char text[16], *end;
    Hash hash = (Hash)snprintf(text, x % 8 + 9, "%+5d|%#x", (int)x % 3000, x);
    MIX(strtol(text, &end, 10));
    MIX(strtoul(end + 1, NULL, 0)), MIX(div((int)x, 7).rem);
    MIX(snprintf(NULL, 0, "%u", x)), MIX(strtoimax(text, NULL, 10));
    return hash;
}

static Hash reals_as_text(unsigned x) {
    char text[32], *end;
    snprintf(text, sizeof text, "%d.%ue%d;", (int)x % 1000, x, (int)(x % 660) - 335);
    double real = strtod(text, &end);
    Hash hash;
    memcpy(&hash, &real, sizeof hash);
    return mix(hash, (Hash)(end - text));
}

static int ascending(const void *a, const void *b) { return *(const short *)a - *(const short *)b; }

static Hash sorting(unsigned x) {
    short values[7], wanted = 3;
    for (unsigned k = 0; k < 7; k++)
        values[k] = (short)(x >> 4 * k & 15);
    qsort(values, x % 3 + 5, sizeof *values, ascending);
    Hash hash = bsearch(&wanted, values, 5, sizeof *values, ascending) != NULL;
    for (int k = 0; k < 7; k++)
        MIX(values[k]);
    return hash;
}

static Hash random_numbers(unsigned x) {
    kiln_rng rng = kiln_rng_init(42, x);
    Hash hash = kiln_random_u64(x, 1);
    MIX(kiln_rng_below(&rng, 1000));
    MIX(kiln_rng_float(&rng) * 0x1p24f);
    MIX(kiln_rng_double(&rng) * 0x1p53);
    return hash;
}

#define CHECKS(X) X(strings) X(bytes) X(characters) X(numbers_as_text) X(reals_as_text) X(sorting) X(random_numbers)
RUN_CHECKS(CHECKS)

int main(void) {
    print_checks();
    /* The first words of Philox4x32-10 for all zeros, all ones and the digits of pi. */
    return kiln_random_u64(0, 0) != 0x6627e8d5e169c58d || kiln_random_at(~0ul, ~0ul, ~0ul) != 0x408f276d41c83b0e ||
           kiln_random_at(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88) != 0xd16cfe0994fdcceb;
}
