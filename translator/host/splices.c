/* Puts the runtime's calls into the user's text: around compute functions, their statements and their call sites. */
#include "host/turns.h"
#include "host/writer.h"
#include "kiln/abi.h"

/* A statement whose calls share residency. */
typedef struct {
    TextRange text;
    const char *after_call;
} Sharing;
typedef LIST(Sharing) SharingList;

const char *failure_return(const HostWriter *h) {
    if (h->function->source->never_returns)
        return "__builtin_exit(1);";
    return h->function->source->result_type ? "return __extension__(kiln_result){0};" : "return;";
}

/* Defined beside each translated function, so that a caller in another file can tell whether it was. */
static const char *translation_mark(const char *function) { return format("kiln_translated_%s", function); }

static const char *footprint_sync_text(HostWriter *h, const Footprint *footprint) {
    HostFootprint made = define_host_footprint(h, "host", footprint);
    return format("if (kiln_rt_resident()) { %skiln_rt_host(&%s, &kiln_frame); } ", made.filled_frame, made.name);
}

const char *sync_text(HostWriter *h, const Sync *sync) {
    const char *unshared = "", *name = NULL;
    if (sync->callee) {
        if (claim_global(&h->file, format("%s_is_translated", sync->callee), NULL, &name))
            text_line(&h->file.text, "extern const char %s __asm__(%s) __attribute__((__weak__));", name,
                      quoted(translation_mark(sync->callee)));
        unshared = format("if (!&%s) { kiln_rt_host_anywhere(); } ", name);
    }
    switch (sync->kind) {
    case SYNC_FOOTPRINT: return format("%s%s", unshared, footprint_sync_text(h, &sync->footprint));
    case SYNC_FREES: return format("kiln_rt_host_frees(%s); ", sync->freed->name);
    case SYNC_ALL: return "kiln_rt_host_anywhere(); ";
    case SYNC_NONE: break;
    }
    return unshared;
}

/* As a declaration, which C89 allows among the others. */
static const char *as_declaration(HostWriter *h, const char *statements) {
    return *statements ? format("int %s __attribute__((__unused__)) = __extension__({ %s0; }); ",
                                global_name(&h->file, NULL, "step"), statements)
                       : "";
}

/* The storage is new, so whatever a device has at its address is another object's. */
static const char *guard_text(HostWriter *h, const Var *var, bool with_extent) {
    const char *name = global_name(&h->file, NULL, format("%s_guard", var->name));
    const char *extent = with_extent && var->is_sized_array
                             ? format("kiln_rt_declare_extent(%s, (kiln_i64)sizeof(%s)); ", var->name, var->name)
                             : "";
    return format("__extension__ kiln_rt_local %s __attribute__((__cleanup__(kiln_rt_forget))) = {&%s, sizeof(%s)}; %s",
                  name, var->name, var->type == pointer_type() && !var->is_sized_array ? "void *" : var->name,
                  as_declaration(h, format("kiln_rt_forget(&%s); %s", name, extent)));
}

static void surround(HostWriter *h, TextRange text, const char *before, const char *after) {
    insert_text(&h->edits, text.file, text.begin, before);
    insert_text(&h->edits, text.file, text.end, after);
}

static void note_sharing(HostWriter *h, const Step *step) {
    const TextRange text = step->outline->text;
    if (!step->sync.shares || !text.file)
        return;
    if (!map_get(&h->sharing, text.file))
        map_set(&h->sharing, text.file, NEW(SharingList, 0));
    const char *after_call = format("if (kiln_rt_has_failed()) { %s } %s", failure_return(h),
                                    step->sync.repeats ? sync_text(h, &step->sync) : "");
    PUSH(*(SharingList *)map_get(&h->sharing, text.file), (Sharing){text, after_call});
}

static const char *text_after(HostWriter *h, const Step *step) {
    Text cleared = {0}, text = {0};
    FOR_EACH (var, step->sync.cleared)
        text_add(&cleared, format("kiln_rt_host_frees(%s); ", var->name));
    text_add(&text, step->outline->kind == OUTLINE_DECLARATION ? as_declaration(h, text_string(&cleared))
                                                               : text_string(&cleared));
    FOR_EACH (var, step->guarded)
        text_add(&text, guard_text(h, var, h->function->declares_extents));
    return text_string(&text);
}

static void splice_step(HostWriter *h, const Step *step);

static void splice_children(HostWriter *h, const Step *step) {
    const Nest *fused = NULL;
    int last = -1;
    FOR_EACH (child, step->children) {
        TextRange text = child->outline->text;
        if (child->fused) {
            fused = child->fused;
            last = child_at + fused->fused_loops - 1;
            insert_text(&h->edits, text.file, text.begin, launch_text(h, fused));
        }
        splice_step(h, child);
        if (fused && child_at == last)
            insert_text(&h->edits, text.file, text.end, launch_end_text(h, fused));
    }
}

static void splice_step(HostWriter *h, const Step *step) {
    const Outline *outline = step->outline;
    TextRange text = outline->text;
    note_sharing(h, step);
    if (step->region) {
        splice_region(h, step);
        return;
    }
    if (step->nest) {
        surround(h, text, launch_text(h, step->nest), launch_end_text(h, step->nest));
        return;
    }
    if (outline->kind == OUTLINE_ON_ENTRY)
        return;
    const char *before = sync_text(h, &step->sync), *after = text_after(h, step);
    FOR_EACH (child, step->children)
        if (child->outline->kind == OUTLINE_ON_ENTRY)
            before = format("%s%s", before, sync_text(h, &child->sync));
    bool is_plain = !*before && !*after;
    if (!is_plain && outline->kind == OUTLINE_DECLARATION)
        surround(h, text, as_declaration(h, before), format(" %s", after));
    else if (!is_plain && outline->kind == OUTLINE_REPEATEDLY)
        surround(h, text, format("(__extension__({ %s}), ", before), ")");
    else if (!is_plain)
        insert_text(&h->edits, text.file, text.begin, format("{ %s", before));
    splice_children(h, step);
    if (!is_plain && outline->kind != OUTLINE_DECLARATION && outline->kind != OUTLINE_REPEATEDLY)
        insert_text(&h->edits, text.file, text.end, format(" %s}", after));
}

static const char *parameter_text(CWriter *w, const Var *var) {
    return format("(%s)", read_from_user(w->context, var));
}

static bool is_plain_formula(const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (!is_plain_formula(each))
            return false;
    if (expr->kind == EXPR_VARIABLE)
        return !is_aggregate(expr->type) && (!expr->var->is_temporary || expr->var->spelling);
    return expr->kind != EXPR_DEREF && expr->kind != EXPR_CALL;
}

static const char *extents_text(HostWriter *h) {
    Text text = {0};
    CWriter writer = new_c_writer(&h->file, &text);
    writer.outer_variable = parameter_text;
    writer.context = h;
    FOR_EACH (extent, h->function->source->extents)
        if (h->function->declares_extents && is_plain_formula(extent->arguments.items[1]))
            text_add(&text, format("kiln_rt_name_extent(%s, %s, \"%s\"); ", extent->arguments.items[0]->var->name,
                                   c_expr(&writer, extent->arguments.items[1]), extent->arguments.items[0]->var->name));
    return text_string(&text);
}

static const char *entry_text(HostWriter *h) {
    const ComputeFunction *source = h->function->source;
    const Function *function = source->function;
    const char *name = global_name(&h->file, NULL, function->name);
    text_line(&h->file.text, "static const kiln_rt_function %s = {%d, %s, %s, %d};", name, KILN_ABI_VERSION,
              quoted(function->name), quoted(function->span.file), function->span.line);
    if (source->is_external)
        text_line(&h->file.text, "const char %s_mark __asm__(%s) __attribute__((__weak__)) = 1;", name,
                  quoted(translation_mark(function->name)));
    Text text = {0};
    if (source->result_type)
        text_add(&text, format(" typedef __typeof__(%s) kiln_result;", source->result_type));
    text_add(&text,
             format(" kiln_rt_call kiln_call __attribute__((__cleanup__(kiln_rt_end))); %s", turn_text(h, name)));
    text_add(&text, format("%s%s{ ", h->function->is_eager ? "kiln_rt_host_anywhere(); " : "", extents_text(h)));
    FOR_EACH (var, h->function->guarded)
        text_add(&text, guard_text(h, var, false));
    return text_string(&text);
}

/* The body never runs, but stays, so that what it uses still counts as used. */
static void splice_grid(HostWriter *h, TextRange body, const Nest *nest) {
    surround(h, (TextRange){body.file, body.begin + 1, body.end - 1},
             format("kiln_i32 kiln_groups[3], kiln_threads[3]; if (!kiln_rt_launch_shape(kiln_groups, kiln_threads)) { "
                    "return; } %s",
                    launch_text(h, nest)),
             launch_end_text(h, nest));
}

void splice_function(HostWriter *h, const FunctionPlan *function) {
    TextRange body = function->source->outline->text;
    h->function = function;
    insert_text(&h->edits, body.file, body.begin + 1, entry_text(h));
    if (function->body->nest)
        splice_grid(h, body, function->body->nest);
    splice_children(h, function->body);
    insert_text(&h->edits, body.file, body.end - 1, "} ");
    FOR_EACH (pragma, function->source->pragmas)
        if (!function->keeps_pragmas)
            erase_text(&h->edits, pragma);
}

static const Sharing *sharing_of(const HostWriter *h, TextRange call_text) {
    const SharingList *all = map_get(&h->sharing, call_text.file);
    for (int i = 0; all && i < all->count; i++)
        if (all->items[i].text.begin <= call_text.begin && call_text.end <= all->items[i].text.end)
            return &all->items[i];
    return NULL;
}

/* A condition or a value that already has text around it may begin or end just where the call does. */
static void surround_call(HostWriter *h, TextRange text, const char *before, const char *after) {
    insert_text(&h->edits, text.file, text.begin, before);
    insert_text_first(&h->edits, text.file, text.end, after);
}

void splice_call_sites(HostWriter *h) {
    FOR_EACH (site, h->plan->program->call_sites) {
        const Sharing *sharing = sharing_of(h, site.text);
        const char *before = format("(kiln_rt_site(%s, %s, %d, %d), ", quoted(site.callee), quoted(site.span.file),
                                    site.span.line, sharing != NULL);
        const char *value = sharing && site.has_value ? global_name(&h->file, NULL, "value") : NULL;
        if (value)
            surround_call(h, site.text, format("__extension__({ __auto_type %s = %s", value, before),
                          format("); %sKILN_RT_MAY_BE_UNUSED(%s); })", sharing->after_call, value));
        else if (sharing)
            surround_call(h, site.text, format("__extension__({ %s", before), format("); %s})", sharing->after_call));
        else
            surround_call(h, site.text, before, ")");
    }
}
