/* ctype.h in the "C" locale. A class that holds gives glibc's bit for it, as on the host. */

enum {
    UPPER = 0x100,
    LOWER = 0x200,
    ALPHA = 0x400,
    DIGIT = 0x800,
    HEX_DIGIT = 0x1000,
    SPACE = 0x2000,
    PRINTING = 0x4000,
    GRAPHIC = 0x8000,
    BLANK = 1,
    CONTROL = 2,
    PUNCTUATION = 4,
    ALPHANUMERIC = 8
};

static inline _Bool is_within(int c, int first, int last) {
    return (unsigned)c - (unsigned)first <= (unsigned)(last - first);
}

static inline int classes_of(int c) {
    int named = (is_within(c, 'A', 'Z') ? UPPER | ALPHA | ALPHANUMERIC : 0) |
                (is_within(c, 'a', 'z') ? LOWER | ALPHA | ALPHANUMERIC : 0) |
                (is_within(c, '0', '9') ? DIGIT | HEX_DIGIT | ALPHANUMERIC : 0) |
                (is_within(c | 32, 'a', 'f') ? HEX_DIGIT : 0);
    if (is_within(c, '!', '~'))
        return PRINTING | GRAPHIC | (named ? named : PUNCTUATION);
    return (c == ' '               ? PRINTING
            : is_within(c, 0, 127) ? CONTROL
                                   : 0) |
           (c == ' ' || c == '\t' ? BLANK : 0) | (c == ' ' || is_within(c, '\t', '\r') ? SPACE : 0);
}

/* A negative char stands for the unsigned one, unless it is EOF. */
static inline int unchanged(int c) { return is_within(c, -128, -2) ? c + 256 : c; }

unsigned short kiln_op_character_classes(int c) { return (unsigned short)classes_of(c); }
int kiln_lib_isupper(int c) { return classes_of(c) & UPPER; }
int kiln_lib_islower(int c) { return classes_of(c) & LOWER; }
int kiln_lib_isalpha(int c) { return classes_of(c) & ALPHA; }
int kiln_lib_isdigit(int c) { return is_within(c, '0', '9'); } /* compilers do this one themselves */
int kiln_lib_isxdigit(int c) { return classes_of(c) & HEX_DIGIT; }
int kiln_lib_isspace(int c) { return classes_of(c) & SPACE; }
int kiln_lib_isprint(int c) { return classes_of(c) & PRINTING; }
int kiln_lib_isgraph(int c) { return classes_of(c) & GRAPHIC; }
int kiln_lib_isblank(int c) { return classes_of(c) & BLANK; }
int kiln_lib_iscntrl(int c) { return classes_of(c) & CONTROL; }
int kiln_lib_ispunct(int c) { return classes_of(c) & PUNCTUATION; }
int kiln_lib_isalnum(int c) { return classes_of(c) & ALPHANUMERIC; }
int kiln_lib_isascii(int c) { return is_within(c, 0, 127); }
int kiln_lib_toascii(int c) { return c & 127; }
int kiln_lib_tolower(int c) { return is_within(c, 'A', 'Z') ? c + 32 : unchanged(c); }
int kiln_lib_toupper(int c) { return is_within(c, 'a', 'z') ? c - 32 : unchanged(c); }
