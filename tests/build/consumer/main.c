/* Prints what each kernel computes. This file is not translated. */
#include "kernels.h"
#include <stdio.h>

#ifndef KILN_RUNTIME
#error "Kiln::kiln defines KILN_RUNTIME"
#endif

static void show(const char *name, void (*function)(int, long *)) {
    long out[100];
    function(100, out);
    printf("%s %ld\n", name, out[99]);
}

int main(void) {
    show("sum_of_flags", sum_of_flags);
    show("text_size", text_size);
    show("standard", standard);
    show("char_sign", char_sign);
    show("left", left);
    show("right", right);
    show("plugin", plugin);
    show("for_parent", for_parent);
    show("for_sibling", for_sibling);
    return 0;
}
