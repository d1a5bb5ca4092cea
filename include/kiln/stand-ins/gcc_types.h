/* Types that gcc has built in. kilnc reads this before each source; the user's compiler never sees it. */
#pragma clang system_header

typedef float _Float32;
typedef double _Float64;
typedef double _Float32x;
#ifdef __x86_64__
typedef long double _Float64x;
typedef long double __float80;
typedef __float128 _Float128;
#endif
