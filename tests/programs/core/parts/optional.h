/* Included only where __has_include finds it. */
#define FACTOR 3
