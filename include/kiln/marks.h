/* The words that a programmer adds to plain C.
 *
 * A file is read in one of three ways: by kilnc (__KILN__), as kilnc's output (__KILN__ and KILN_GENERATED), or as it
 * stands. Only kilnc sees the marks. */
#ifndef KILN_MARKS_H
#define KILN_MARKS_H

#if defined(__KILN__) && !defined(KILN_GENERATED)

extern const int kiln_mark_parallel;
void kiln_mark_extent(const volatile void *pointer, __INT64_TYPE__ bytes);

/* The types that atomics and subgroup operations take. C89 has no name for the two longest. */
#define KILN_FOR_EACH_WORD_TYPE(F)                                                                                     \
    F(int)                                                                                                             \
    F(unsigned)                                                                                                        \
    F(long) F(unsigned long) F(__typeof__(__extension__ 0LL)) F(__typeof__(__extension__ 0ULL)) F(float) F(double)

#define KILN_COMPUTE __attribute__((annotate("compute")))
#define KILN_GLSL(body) __attribute__((annotate("glsl:" body)))
/* A statement, not a pragma, so that it reaches the syntax tree from inside macros too. */
#define KILN_PARALLEL                                                                                                  \
    if (kiln_mark_parallel)                                                                                            \
        ;                                                                                                              \
    else
#define KILN_EXTENT(pointer, count)                                                                                    \
    kiln_mark_extent(pointer, (__INT64_TYPE__)(count) * (__INT64_TYPE__)sizeof *(pointer))

#else

/* On a function's definition or prototype: its parallel loops become kernels. */
#define KILN_COMPUTE
/* On a helper: the body to use in GLSL, with the C parameters' names. The C body serves the CPU. */
#define KILN_GLSL(body)
/* Before a `for`: a promise that its iterations may run in any order. */
#define KILN_PARALLEL

/* A statement: a promise that `count` elements can be read at `pointer`, and that the function stays within them. */
#ifdef KILN_GENERATED
#define KILN_EXTENT(pointer, count)                                                                                    \
    kiln_rt_name_extent(pointer, (kiln_i64)(count) * (kiln_i64)sizeof *(pointer), #pointer)
#else
#define KILN_EXTENT(pointer, count) ((void)sizeof *(pointer), (void)sizeof(count))
#endif

#endif

#endif
