/* kilnc, from its command line to its output. */
#include "analysis/solver.h"
#include "base/paths.h"
#include "driver/emit.h"
#include "driver/message_flags.h"
#include "driver/output.h"
#include "driver/report_file.h"
#include "driver/sarif.h"
#include "explain/explain.h"
#include "glsl/glsl.h"
#include "host/host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Both libclang and the translator recurse as deeply as the source nests. Only what is touched takes memory. */
#define STACK_BYTES ((size_t)1 << 29)

/* Also after an error, which the report then shows. */
static void explain(const Options *options, const Plan *plan, Diagnostics *diagnostics) {
    Findings *findings = study(options->front.path, plan, !diagnostics->errors);
    StringList inputs = inputs_of(options, plan ? plan->program : NULL);
    if (options->explains) {
        Text text = write_explanation(findings);
        write_file(inputs, NULL, &text, diagnostics);
    }
    if (options->report) {
        Text page = write_report(findings, diagnostics);
        save_report(options, inputs, &page, diagnostics);
    }
}

static void translate(const Options *options, Diagnostics *diagnostics) {
    hold_messages(diagnostics);
    Program *program = open_program(&options->front, diagnostics);
    Plan *plan = program ? make_plan(program, options->plan, diagnostics) : NULL;
    Text output = {0};
    if (plan && !diagnostics->errors)
        output = options->emit == EMIT_C ? write_translation(plan, options->macros, diagnostics)
                                         : write_kernels(plan, options->emit, diagnostics);
    release_messages(diagnostics);
    if (options->explains || options->report)
        explain(options, plan, diagnostics);
    if (plan && !diagnostics->errors && options->asks_for_output)
        write_outputs(options, program, &output, diagnostics);
    if (program)
        close_program(program);
    close_shader_compiler();
    close_solver();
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
    Job job = {.options.front.include_folder = beside_executable(KILN_INCLUDE_FROM_BIN),
               .diagnostics.has_colour = terminal_has_colour()};
    if (parse_options(argc, argv, &job.options, &job.diagnostics)) {
        if (job.options.emit >= EMIT_HELP)
            fputs(job.options.emit == EMIT_HELP ? usage : "kilnc " KILN_VERSION "\n", stdout);
        else
            run_on_large_stack(&job);
    }
    if (job.options.gives_sarif)
        fputs(sarif_log(&job.diagnostics), stderr);
    release_all_memory();
    return job.diagnostics.errors > 0;
}
