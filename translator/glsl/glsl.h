/* Writes a kernel as GLSL and compiles it to SPIR-V. */
#ifndef KILN_GLSL_GLSL_H
#define KILN_GLSL_GLSL_H

#include "schedules/schedules.h"

/* A body that the user wrote in GLSL. */
typedef struct {
    const Function *function;
    const char *text; /* as it stands in the source */
} Verbatim;

typedef struct {
    const char *source;
    LIST(Verbatim) verbatim;
    Span span;
    int64_t frame_bytes; /* that each thread needs in device memory */
    Schedules schedules;
} Shader;

typedef LIST(uint32_t) Spirv;

Shader write_shader(const Plan *plan, const Nest *nest, const Kernel *kernel);
/* Whether the nest's shaders may loop on a compare-and-swap, for STMT_UPDATE and for DEVICE_ATOMIC. */
bool may_retry_updates(const Nest *nest);
bool may_retry_atomics(const Nest *nest);

/* Empty after an error. */
Spirv compile_shader(const Shader *shader, Diagnostics *diagnostics);
void close_shader_compiler(void);

#endif
