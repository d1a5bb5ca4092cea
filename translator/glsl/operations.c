/* The operations of STMT_DEVICE, but for the atomic ones. */
#include "glsl/module.h"
#include "ir/device.h"

const char *control_word(Module *m, size_t field) {
    return format("%s(kiln_control + %zuul)", load_function(m, integer_type(8, false), 8, SPACE_DIRECT), field);
}

const char *stack_address_text(Module *m) {
    const char *stacks = control_word(m, offsetof(kiln_rt_control, stacks));
    return format("%s + gl_GlobalInvocationID.x * %s", stacks, control_word(m, offsetof(kiln_rt_control, stack_bytes)));
}

/* `barrier()` would order shared memory only. */
static const char *barrier_function(Module *m) {
    const char *name = NULL;
    if (claim_name(m, "kiln_barrier", &name))
        text_line(&m->functions,
                  "void %s() {\n    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | "
                  "gl_StorageSemanticsShared,\n        gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | "
                  "gl_SemanticsMakeVisible);\n}",
                  name);
    return name;
}

const char *barrier_text(Module *m, int variant) {
    if (m->coherence) /* in Vulkan's memory model, `barrier()` makes nothing visible */
        return format("%s()", barrier_function(m));
    return variant == BARRIER_OF_SHARED ? "barrier()" : "groupMemoryBarrier(); barrier()";
}

/* lavapipe 22 takes a fence for a barrier, and ends a group as soon as some of its threads have come past their last.
 */
const char *fence_text(Module *m) {
    const char *name = NULL;
    if (claim_name(m, "kiln_fence", &name)) {
        text_line(&m->globals, "layout(constant_id = %d) const bool kiln_no_fences = false;", KILN_RT_SPEC_NO_FENCES);
        text_open(&m->functions, "void %s()", name);
        text_line(&m->functions, "if (!kiln_no_fences)");
        text_line(&m->functions,
                  "    memoryBarrier(gl_ScopeQueueFamily, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,");
        text_line(&m->functions,
                  "        gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);");
        text_close(&m->functions, "}");
    }
    return format("%s()", name);
}

static const char *any_function(Module *m) {
    const char *name = NULL, *barrier = barrier_function(m);
    if (!claim_name(m, "kiln_in_any_thread", &name))
        return name;
    Text *out = &m->functions;
    text_line(&m->globals, "shared uint kiln_answer;");
    text_open(out, "bool %s(bool value)", name);
    text_line(out, "%s();", barrier);
    text_line(out, "if (gl_LocalInvocationID.x == 0u)");
    text_line(out, "    kiln_answer = 0u;");
    text_line(out, "%s();", barrier);
    text_line(out, "if (value)");
    text_line(out, "    atomicOr(kiln_answer, 1u);");
    text_line(out, "%s();", barrier);
    text_line(out, "return kiln_answer != 0u;");
    text_close(out, "}");
    return name;
}

static const char *log_function(Module *m) {
    const char *name = NULL;
    if (!claim_name(m, "kiln_log", &name))
        return name;
    const Type *count = integer_type(4, false);
    const char *reference = reference_type(m, count), *load = load_function(m, count, 4, SPACE_DIRECT);
    const char *store = store_function(m, integer_type(8, false), 8, SPACE_DIRECT),
               *log = control_word(m, offsetof(kiln_rt_control, log));
    Text *out = &m->functions;
    text_open(out, "void %s(uint64_t kiln_kind, uint64_t value, uint64_t kiln_iteration)", name);
    text_line(out, "%s memory = %s(kiln_control + %zuul);", reference, reference, offsetof(kiln_rt_control, log_count));
    text_line(out, "uint count = atomicAdd(memory.value, 1u);");
    text_open(out, "if (count < %s(kiln_control + %zuul))", load, offsetof(kiln_rt_control, log_room));
    text_line(out, "uint64_t address = %s + %zuul * count;", log, sizeof(kiln_rt_record));
    text_line(out, "%s(address + %zuul, kiln_iteration);", store, offsetof(kiln_rt_record, iteration));
    text_line(out, "%s(address + %zuul, kiln_kind);", store, offsetof(kiln_rt_record, kind));
    text_line(out, "%s(address + %zuul, value);", store, offsetof(kiln_rt_record, value));
    text_close(out, "}");
    text_close(out, "}");
    return name;
}

static const char *subgroup_text(Module *m, SubgroupOp op, StringList arguments) {
    static const char *const functions[] = {[SUBGROUP_SUM] = "subgroupAdd",
                                            [SUBGROUP_MIN] = "subgroupMin",
                                            [SUBGROUP_MAX] = "subgroupMax",
                                            [SUBGROUP_SCAN] = "subgroupInclusiveAdd",
                                            [SUBGROUP_EXCLUSIVE_SCAN] = "subgroupExclusiveAdd"};
    m->uses_subgroups = true;
    if (op == SUBGROUP_SIZE || op == SUBGROUP_LANE)
        return op == SUBGROUP_SIZE ? "int(gl_SubgroupSize)" : "int(gl_SubgroupInvocationID)";
    if (op == SUBGROUP_BALLOT)
        return format("packUint2x32(subgroupBallot(%s).xy)", arguments.items[0]);
    if (op == SUBGROUP_SHUFFLE)
        return format("subgroupShuffle(%s, uint(%s) & gl_SubgroupSize - 1u)", arguments.items[0], arguments.items[1]);
    return format("%s(%s)", functions[op], arguments.items[0]);
}

const char *operation_text(Module *m, const Stmt *stmt, StringList arguments) {
    switch (stmt->device) {
    case DEVICE_BARRIER: return barrier_text(m, stmt->variant);
    case DEVICE_ANY: return format("%s(%s)", any_function(m), arguments.items[0]);
    case DEVICE_FENCE: return fence_text(m);
    case DEVICE_SUBGROUP: return subgroup_text(m, (SubgroupOp)stmt->variant, arguments);
    case DEVICE_LOG: return format("%s(%dul, %s)", log_function(m), stmt->variant, join(arguments, ", "));
    case DEVICE_STACK: return format("0x%lxul + kiln_frame_bytes", FRAME_TAG);
    case DEVICE_STACK_BYTES:
        return format("int64_t(%s - kiln_frame_bytes)", control_word(m, offsetof(kiln_rt_control, stack_bytes)));
    case DEVICE_WORKSPACE: return control_word(m, offsetof(kiln_rt_control, workspace));
    default: internal_error(stmt->span, "the operation '%s' is left in a shader", device_op_name(stmt->device));
    }
}
