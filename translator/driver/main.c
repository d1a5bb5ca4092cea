/* kilnc, from its command line to its output. */
#include "analysis/solver.h"
#include "driver/output.h"
#include "glsl/glsl.h"
#include "host/host.h"
#include "ir/print.h"
#include "passes/passes.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Both libclang and the translator recurse as deeply as the source nests. Only what is touched takes memory. */
#define STACK_BYTES ((size_t)1 << 29)

static void write_ir(Text *out, const Nest *nest, const Kernel *kernel) {
    FunctionList functions = {0};
    Function *own[] = {kernel->start, kernel->combine, kernel->iteration};
    text_line(out, "%s %s at line %d", kernel == nest->survey ? "survey" : "kernel", nest->name, nest->span.line);
    for (int i = 0; i < COUNT_OF(own); i++) {
        if (!own[i])
            continue;
        add_called_functions(&functions, own[i]->body);
        PUSH(functions, own[i]);
    }
    FOR_EACH (function, functions)
        print_ir_function(out, function);
}

static void write_kernel(Text *out, const Plan *plan, const Nest *nest, const Kernel *kernel, Emit emit,
                         Diagnostics *diagnostics) {
    if (out->size && emit != EMIT_SPIRV)
        text_add(out, "\n");
    if (emit == EMIT_IR) {
        write_ir(out, nest, kernel);
        return;
    }
    Shader shader = write_shader(plan, nest, kernel);
    Spirv spirv = emit == EMIT_SPIRV ? compile_shader(&shader, diagnostics) : (Spirv){0};
    if (emit == EMIT_GLSL)
        text_add(out, shader.source);
    text_append(out, spirv.items, (size_t)spirv.count * sizeof *spirv.items);
}

static Text write_kernels(const Plan *plan, Emit emit, Diagnostics *diagnostics) {
    Text out = {0};
    FOR_EACH (nest, plan->nests) {
        if (nest->survey)
            write_kernel(&out, plan, nest, nest->survey, emit, diagnostics);
        write_kernel(&out, plan, nest, &nest->kernel, emit, diagnostics);
    }
    return out;
}

static void translate(const Options *options, Diagnostics *diagnostics) {
    Program *program = open_program(&options->front, diagnostics);
    if (!program)
        return;
    Plan *plan = make_plan(program, options->plan, diagnostics);
    Text output = {0};
    if (!diagnostics->errors)
        output = options->emit == EMIT_C ? write_translation(plan, options->macros, diagnostics)
                                         : write_kernels(plan, options->emit, diagnostics);
    if (!diagnostics->errors)
        write_outputs(options, program, &output, diagnostics);
    close_program(program);
    close_shader_compiler();
    close_solver();
}

/* Beside the executable, so that an installed tree can be moved. */
static const char *find_include_folder(void) {
    char *self = realpath("/proc/self/exe", NULL);
    const char *folder = self ? format("%.*s/" KILN_INCLUDE_FROM_BIN, (int)(strrchr(self, '/') - self), self) : ".";
    char *real = realpath(folder, NULL);
    folder = real ? format("%s", real) : folder;
    free(self);
    free(real);
    return folder;
}

typedef struct {
    Options options;
    Diagnostics diagnostics;
} Job;

static void *run_job(void *context) {
    Job *job = context;
    translate(&job->options, &job->diagnostics);
    return NULL;
}

static void run_on_large_stack(Job *job) {
    pthread_attr_t attributes;
    pthread_t thread;
    setenv("LIBCLANG_NOTHREADS", "1", 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, run_job, job) == 0)
        pthread_join(thread, NULL);
    else
        run_job(job);
    pthread_attr_destroy(&attributes);
}

int main(int argc, char **argv) {
    Job job = {.options.front.include_folder = find_include_folder()};
    if (parse_options(argc, argv, &job.options, &job.diagnostics)) {
        if (job.options.emit >= EMIT_HELP)
            fputs(job.options.emit == EMIT_HELP ? usage : "kilnc " KILN_VERSION "\n", stdout);
        else
            run_on_large_stack(&job);
    }
    release_all_memory();
    return job.diagnostics.errors > 0;
}
