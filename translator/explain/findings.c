/* Gathers the findings about each marked function. */
#include "explain/findings.h"

#include "base/paths.h"
#include "glsl/glsl.h"
#include "ir/walk.h"

#include <stdlib.h>
#include <string.h>

#define VERDICT_WORD(constant, word, phrase) word,
#define VERDICT_PHRASE(constant, word, phrase) phrase,

const char *verdict_word(Verdict verdict) {
    static const char *const words[] = {KILN_VERDICTS(VERDICT_WORD)};
    return words[verdict];
}

const char *verdict_phrase(Verdict verdict) {
    static const char *const phrases[] = {KILN_VERDICTS(VERDICT_PHRASE)};
    return phrases[verdict];
}

bool is_users(Span span) { return span.file && !is_kilns_file(span.file); }

const char *direction_of(Transfer transfer) {
    return !transfer.comes_out ? "in" : transfer.goes_in ? "in and out" : "out";
}

const char *listed(StringList items) {
    if (items.count < 2)
        return join(items, "");
    return format("%s and %s", join((StringList){items.items, items.count - 1, 0}, ", "), LAST(items));
}

/* A mark reads `//@ LINE "FILE"`, with the file as quoted() writes it. */
static Span read_mark(const char *mark) {
    char *at = NULL;
    int line = (int)strtol(mark, &at, 10);
    Text file = {0};
    for (at += strlen(" \""); *at && *at != '"'; at++) {
        char c = *at == '\\' ? *++at : *at;
        if (at[-1] == '\\' && c >= '0' && c <= '3') {
            c = (char)strtol(format("%.3s", at), NULL, 8);
            at += 2;
        }
        text_append(&file, &c, 1);
    }
    return (Span){.file = text_string(&file), .line = line};
}

/* A mark holds until the next one, or the end of its function. */
static KernelListing listing_of(const char *name, const char *source) {
    KernelListing listing = {.name = name};
    Span origin = {0};
    for (size_t length = 0; *source; source += length + (source[length] != '\0')) {
        length = strcspn(source, "\n");
        const char *line = format("%.*s", (int)length, source), *start = line + strspn(line, " ");
        if (starts_with(start, "//@ ")) {
            origin = read_mark(start + strlen("//@ "));
            continue;
        }
        origin = start == line ? (Span){0} : origin;
        PUSH(listing.lines, (ShaderLine){line, *start == '}' ? (Span){0} : origin});
    }
    return listing;
}

static void add_kernel(FunctionFindings *found, const Plan *plan, const Nest *nest, const Kernel *kernel) {
    Plan marked = *plan;
    marked.options.marks_lines = true;
    Shader shader = write_shader(&marked, nest, kernel);
    PUSH(found->kernels,
         listing_of(kernel == nest->survey ? format("the survey of %s", nest->name) : nest->name, shader.source));
    Spirv spirv = compile_shader(&shader, &(Diagnostics){.is_silent = true});
    add_features(&found->features, nest, kernel, spirv.items, spirv.count);
}

static StringList marked_callees(const Function *function) {
    FunctionList callees = {0};
    Block statements = all_statements(function->body);
    FOR_EACH (stmt, statements)
        if (stmt->callee && stmt->callee->is_compute)
            ADD_ONCE(callees, stmt->callee);
    StringList names = {0};
    FOR_EACH (callee, callees)
        PUSH(names, format("'%s'", callee->name));
    return names;
}

static FunctionFindings *study_function(const Plan *plan, const ComputeFunction *source, const FunctionPlan *planned,
                                        Table *refusals, bool has_kernels) {
    FunctionFindings *found =
        NEW(FunctionFindings, .function = source->function, .callees = marked_callees(source->function));
    if (planned && planned->body)
        add_nests(planned->body, &found->nests);
    found->loops = find_verdicts(source, found->nests, refusals);
    found->transfers = find_transfers(source->function, found->nests);
    if (planned && found->nests.count)
        found->waits = find_waits(planned->body, found->transfers);
    if (planned && planned->body)
        add_fusion_remarks(planned->body, found->loops);
    FOR_EACH (nest, found->nests) {
        add_lane_remarks(plan, source->function, nest, found->loops);
        if (has_kernels && nest->survey)
            add_kernel(found, plan, nest, nest->survey);
        if (has_kernels)
            add_kernel(found, plan, nest, &nest->kernel);
    }
    return found;
}

Findings *study(const char *path, const Plan *plan, bool has_kernels) {
    Findings *findings = NEW(Findings, .path = path, .has_plan = plan != NULL);
    if (!plan)
        return findings;
    Table plans = {0}, refusals = index_refusals(plan);
    FOR_EACH (planned, plan->functions)
        map_set(&plans, planned->source, planned);
    FOR_EACH (source, plan->program->functions)
        PUSH(findings->functions, study_function(plan, source, map_get(&plans, source), &refusals, has_kernels));
    return findings;
}
