#include "driver/compiler_flags.h"

#include "base/paths.h"
#include "driver/message_flags.h"

#include <string.h>
#include <unistd.h>

static const char folder_flags[] = "-I -isystem -iquote -idirafter -isysroot --sysroot -iprefix";
static const char header_flags[] = "-include -imacros";
static const char meaningful_prefixes[] =
    "-std= --sysroot= -march= -msse -mssse -mavx -mfma -mf16c -mbmi -mpopcnt -mlzcnt -maes -mpclmul -mno-sse -mno-avx "
    "-mno-fma -fpack-struct -mlong-double- -fmacro-prefix-map= -ffile-prefix-map=";
static const char meaningful_flags[] =
    "-ansi -pthread -nostdinc -fsigned-char -funsigned-char -fno-signed-char -fno-unsigned-char -fshort-enums "
    "-fno-short-enums -fshort-wchar -fms-extensions -fgnu89-inline -trigraphs -mms-bitfields -ffreestanding -fno-asm "
    "-fno-short-wchar -mno-ms-bitfields -fno-pack-struct -fno-gnu89-inline -undef -madx -msha -mgfni";
static const char unsupported_flags[] =
    "-m16 -m32 -mx32 -fsingle-precision-constant -funsigned-bitfields -fno-signed-bitfields -fsso-struct=big-endian "
    "-mbig-endian";
/* These change the structs that generated C shares with the runtime, which was built without them. */
static const char packing_flags[] = "-fpack-struct -fpack-struct=1 -fpack-struct=2 -fpack-struct=4";

static bool is_meaningful(const char *flag) {
    StringList prefixes = split_words(meaningful_prefixes);
    FOR_EACH (prefix, prefixes)
        if (starts_with(flag, prefix))
            return true;
    return is_among(flag, meaningful_flags);
}

/* A header that is not in the folder is searched for like any other. */
static const char *located_value(CommandArgument flag, const char *folder) {
    const char *path = folder ? path_in(folder, flag.value) : flag.value;
    bool is_there = is_among(flag.word, header_flags) && access(path, F_OK) == 0;
    return is_there || is_among(flag.word, folder_flags) ? path : flag.value;
}

static bool use_valued_flag(Options *options, CommandArgument flag, const char *folder, Diagnostics *diagnostics) {
    if (!is_among(flag.word, "-D -U -iwithprefix -iwithprefixbefore") && !is_among(flag.word, folder_flags) &&
        !is_among(flag.word, header_flags))
        return false;
    if (!flag.value) {
        report(diagnostics, SEVERITY_ERROR, (Span){0}, "'%s' needs a value", flag.word);
        return true;
    }
    ADD_WORDS(&options->front.flags, flag.word, located_value(flag, folder));
    if (is_among(flag.word, "-D -U"))
        PUSH(options->macros, format("%s%s", flag.word, flag.value));
    return true;
}

bool use_compiler_flag(Options *options, CommandArgument flag, const char *folder, Diagnostics *diagnostics) {
    if (use_valued_flag(options, flag, folder, diagnostics))
        return true;
    if (is_among(flag.word, packing_flags))
        report(diagnostics, SEVERITY_ERROR, (Span){0},
               "'%s' is not supported: it changes the structs of Kiln's runtime; pack your own with #pragma pack",
               flag.word);
    else if (is_meaningful(flag.word))
        PUSH(options->front.flags, flag.word);
    else if (equal(flag.word, "-fopenmp") || starts_with(flag.word, "-fopenmp="))
        PUSH(options->front.flags, "-D_OPENMP=201511"); /* the flag itself would hide the loops under the pragmas */
    else if (is_among(flag.word, "-ffast-math -Ofast -fno-fast-math"))
        options->plan.fast_math = !equal(flag.word, "-fno-fast-math");
    else if (is_among(flag.word, "-fwrapv -fno-strict-overflow -fno-wrapv"))
        options->plan.signed_wraps = !equal(flag.word, "-fno-wrapv");
    else if (is_among(flag.word, unsupported_flags))
        report(diagnostics, SEVERITY_ERROR, (Span){0},
               "'%s' is not supported: kernels would not compute what the compiler does", flag.word);
    else
        return false;
    return true;
}

/* What the compiler's driver hands on unread to the part that parses C. */
static StringList handed_on(CommandArgument flag) {
    StringList words = {0};
    if (flag.value && is_among(flag.word, "-Xpreprocessor -Xclang"))
        PUSH(words, flag.value);
    for (const char *at = starts_with(flag.word, "-Wp,") ? flag.word + strlen("-Wp") : ""; *at;
         at += 1 + strcspn(at + 1, ","))
        PUSH(words, format("%.*s", (int)strcspn(at + 1, ","), at + 1));
    return words;
}

void use_compiler_flags(Options *options, StringList words, const char *folder, Diagnostics *diagnostics) {
    Command command = read_command(words);
    StringList for_preprocessor = {0};
    FOR_EACH (flag, command) {
        StringList inner = handed_on(flag);
        if (inner.count)
            append_words(&for_preprocessor, inner);
        else if (names_kiln_warning(flag.word))
            apply_message_flag(diagnostics, flag.word);
        else if (flag.role & (ROLE_COMPILE | ROLE_FORCED))
            use_compiler_flag(options, flag, folder, diagnostics);
    }
    if (for_preprocessor.count)
        use_compiler_flags(options, for_preprocessor, folder, diagnostics);
}
