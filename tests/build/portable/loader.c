/* Calls a plug-in from a thread that ends only after the plug-in has been closed, twice. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static int values[1000] = {1};

static void *use_plugin(void *unused) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(int, int *))dlsym(plugin, "scale"))(1000, values);
    dlclose(plugin);
    return unused;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, use_plugin, NULL);
        pthread_join(thread, NULL);
    }
    printf("%d\n", values[0]);
}
