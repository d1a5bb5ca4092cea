#include "driver/emit.h"

#include "glsl/glsl.h"
#include "ir/print.h"
#include "passes/passes.h"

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

Text write_kernels(const Plan *plan, Emit emit, Diagnostics *diagnostics) {
    Text out = {0};
    FOR_EACH (nest, plan->nests) {
        if (nest->survey)
            write_kernel(&out, plan, nest, nest->survey, emit, diagnostics);
        write_kernel(&out, plan, nest, &nest->kernel, emit, diagnostics);
    }
    return out;
}
