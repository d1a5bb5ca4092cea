/* One of two headers, of which each compiler includes only one. */
#define OFFSET 2
