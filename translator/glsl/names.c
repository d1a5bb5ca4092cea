/* The names that are free in C but taken in GLSL. */
#include "glsl/module.h"

#include <fnmatch.h>
#include <string.h>

static const char keywords[] =
    "main active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue "
    "default demote devicecoherent discard do double else enum extern external false filter fixed flat float for goto "
    "half highp if in inline inout input int interface invariant layout long lowp mediump namespace noinline "
    "nonprivate noperspective out output packed partition patch precise precision public queuefamilycoherent readonly "
    "resource restrict return sample sampler shadercallcoherent shared short sizeof smooth static struct "
    "subgroupcoherent subroutine superp switch template this true typedef uint uniform union unsigned using varying "
    "void volatile while workgroupcoherent writeonly defined VULKAN terminateInvocation";

/* A function of the user's would hide these from the GLSL that the user and devlib write. */
static const char functions[] =
    "abs acos acosh all any asin asinh atan atanh barrier bitCount bitfieldExtract bitfieldInsert bitfieldReverse ceil "
    "clamp cos cosh cross degrees determinant distance dot equal exp exp2 faceforward findLSB findMSB floor fma fract "
    "frexp greaterThan greaterThanEqual imulExtended inverse inversesqrt isinf isnan ldexp length lessThan "
    "lessThanEqual log log2 matrixCompMult max min mix mod modf normalize not notEqual outerProduct pow radians "
    "reflect "
    "refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texture transpose trunc uaddCarry "
    "umulExtended usubBorrow";

static const char *const patterns[] = {
    "*vec[234]",
    "*mat[234]",
    "*mat[234]x[234]",
    "*sampler[123A-Z]*",
    "*image[123A-Z]*",
    "*texture[123A-Z]*",
    "*subpassInput*",
    "*Bits[T]o*",
    "atomic[A-Z]*",
    "*pack[A-Z136]*",
    "*EXT",
    "*NV",
    "*AMD",
    "*ARB",
    "subgroup[A-Z]*",
    "*[mM]emoryBarrier*",
    "controlBarrier",
    "noise[1-4]",
};

bool is_reserved_in_glsl(const char *name) {
    /* A numbered name is always free, but for this one. */
    if (strchr(name, '_'))
        return equal(name, "atomic_uint") || ends_with(name, "_t") ||
               (starts_with(name, "spirv_") && !strpbrk(name, "0123456789"));
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return is_among(name, keywords) || is_among(name, functions);
}

bool claim_name(Module *m, const char *wanted, const char **name) {
    void **made = string_slot(&m->made, wanted);
    bool is_new = !*made;
    *made = (void *)made;
    *name = name_for(&m->names, (const void *)made, wanted);
    return is_new;
}
