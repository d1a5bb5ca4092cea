/* GLSL to SPIR-V, through glslang. */
#include "glsl/glsl.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, OP_DECORATE = 71, NO_CONTRACTION = 42 };
enum { OP_TYPE_VOID = 19, OP_F_NEGATE = 127, OP_F_ADD = 129, OP_F_SUB = 131, OP_F_MUL = 133, OP_F_DIV = 136 };
enum { OP_VECTOR_TIMES_SCALAR = 142, OP_DOT = 148, OP_TYPE_FORWARD_POINTER = 39 };
enum { OP_CONVERT_F_TO_U = 109, OP_CONVERT_U_TO_F = 112, OP_F_CONVERT = 115 };
enum { OP_LOAD = 61, OP_STORE = 62, AVAILABLE_OR_VISIBLE = 0x18 };

static bool is_started;

static bool is_float_arithmetic(uint32_t opcode) {
    return opcode == OP_F_NEGATE || opcode == OP_F_ADD || opcode == OP_F_SUB || opcode == OP_F_MUL ||
           opcode == OP_F_DIV || (opcode >= OP_VECTOR_TIMES_SCALAR && opcode <= OP_DOT) ||
           (opcode >= OP_CONVERT_F_TO_U && opcode <= OP_CONVERT_U_TO_F) || opcode == OP_F_CONVERT;
}

/* Without this, drivers reassociate, and drop a conversion there and back. GLSL's `precise` reaches only what flows
 * into a variable of the same function. */
static Spirv with_exact_arithmetic(const uint32_t *words, size_t count) {
    size_t first_type = HEADER_WORDS;
    while ((words[first_type] & 0xffff) < OP_TYPE_VOID || (words[first_type] & 0xffff) > OP_TYPE_FORWARD_POINTER)
        first_type += words[first_type] >> 16;
    Spirv spirv = {0};
    for (size_t i = 0; i < first_type; i++)
        PUSH(spirv, words[i]);
    for (size_t i = first_type; i < count; i += words[i] >> 16) {
        const uint32_t decoration[] = {3 << 16 | OP_DECORATE, is_float_arithmetic(words[i] & 0xffff) ? words[i + 2] : 0,
                                       NO_CONTRACTION};
        for (int k = 0; decoration[1] && k < COUNT_OF(decoration); k++)
            PUSH(spirv, decoration[k]);
    }
    for (size_t i = first_type; i < count; i++)
        PUSH(spirv, words[i]);
    return spirv;
}

/* glslang makes each access to shared or coherent memory available or visible by itself, which Kiln's barriers and
 * fences do for all of them at once. lavapipe 22 would count each such access as a barrier, and so lose step between
 * threads whose loops differ in length. The scope of that is an instruction's last operand. */
static Spirv without_flush_at_each_access(Spirv given) {
    Spirv spirv = {0};
    for (int at = 0; at < given.count;) {
        uint32_t *words = given.items + at, opcode = words[0] & 0xffff;
        int length = at < HEADER_WORDS ? 1 : (int)(words[0] >> 16), flags = opcode == OP_LOAD ? 4 : 3;
        at += length;
        if ((opcode == OP_LOAD || opcode == OP_STORE) && length > flags && words[flags] & AVAILABLE_OR_VISIBLE) {
            words[flags] &= ~(uint32_t)AVAILABLE_OR_VISIBLE;
            words[0] = (uint32_t)--length << 16 | opcode;
        }
        for (int i = 0; i < length; i++)
            PUSH(spirv, words[i]);
    }
    return spirv;
}

static int line_at(const char *source, const char *position) {
    int line = 1;
    for (; source < position; source++)
        line += *source == '\n';
    return line;
}

/* The log reads "ERROR: 0:LINE: message". */
static void report_failure(const Shader *shader, const char *log, Diagnostics *diagnostics) {
    const char *error = strstr(log, "ERROR: 0:");
    char *message = (char *)log;
    long line = error ? strtol(error + strlen("ERROR: 0:"), &message, 10) : 0;
    message += strspn(message, ": ");
    const Verbatim *culprit = NULL;
    for (const Verbatim *each = shader->verbatim.items; each && each < shader->verbatim.items + shader->verbatim.count;
         each++) {
        const char *start = strstr(shader->source, each->text);
        /* A body that leaves a bracket open shows only further down. */
        if (start && line >= line_at(shader->source, start) &&
            (!each->function->is_library || line <= line_at(shader->source, start + strlen(each->text))))
            culprit = each;
    }
    int length = (int)strcspn(message, "\n");
    if (culprit)
        report(diagnostics, SEVERITY_ERROR, culprit->function->glsl_span, "in the GLSL body of '%s': %.*s",
               culprit->function->name, length, message);
    else
        report(diagnostics, SEVERITY_ERROR, shader->span,
               "glslang refuses line %ld of this loop's shader: %.*s; this is a fault in Kiln, please report it with "
               "--emit=glsl",
               line, length, message);
}

static Spirv link_shader(const Shader *shader, glslang_shader_t *parsed, int messages, Diagnostics *diagnostics) {
    Spirv spirv = {0};
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, parsed);
    if (glslang_program_link(program, messages)) {
        /* Without the validator, which is slow on deep branches and whose findings were not read; the tests run it. */
        glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_COMPUTE,
                                                    &(glslang_spv_options_t){.disable_optimizer = true});
        spirv = with_exact_arithmetic(glslang_program_SPIRV_get_ptr(program), glslang_program_SPIRV_get_size(program));
        spirv = without_flush_at_each_access(spirv);
    } else {
        report_failure(shader, glslang_program_get_info_log(program), diagnostics);
    }
    glslang_program_delete(program);
    return spirv;
}

Spirv compile_shader(const Shader *shader, Diagnostics *diagnostics) {
    is_started = is_started || glslang_initialize_process();
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_2,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_5,
        .code = shader->source,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT, // NOLINT(*EnumCastOutOfRange)
        .resource = glslang_default_resource(),
    };
    glslang_shader_t *parsed = glslang_shader_create(&input);
    Spirv spirv = {0};
    if (glslang_shader_preprocess(parsed, &input) && glslang_shader_parse(parsed, &input))
        spirv = link_shader(shader, parsed, (int)input.messages, diagnostics);
    else
        report_failure(shader, glslang_shader_get_info_log(parsed), diagnostics);
    glslang_shader_delete(parsed);
    return spirv;
}

void close_shader_compiler(void) {
    if (is_started)
        glslang_finalize_process();
    is_started = false;
}
