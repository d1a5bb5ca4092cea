/* Saves a call's parameters in a struct, and writes the function that makes the call again from it.
 *
 * The struct is declared twice, in the function and after it, where a parameter's name may mean something else. Every
 * pointer is saved as `void *`, so no type is needed that depends on another parameter. */
#include "host/turns.h"

static bool can_move(const FunctionPlan *function) { return function->source->can_move && !function->keeps_pragmas; }

static const char *struct_text(const ComputeFunction *source, bool is_inside) {
    Text text = {0};
    text_add(&text, "struct kiln_parameters { ");
    FOR_EACH (type, source->saved_types) {
        const char *like = is_inside ? source->function->parameters.items[type_at]->name : type;
        text_add(&text, format("%s kiln_%d; ", type ? format("__typeof__(%s)", like) : "void *", type_at));
    }
    text_add(&text, source->saved_types.count ? "}; " : "char kiln_nothing; }; ");
    return text_string(&text);
}

static const char *saved_text(const ComputeFunction *source) {
    StringList values = {0};
    FOR_EACH (parameter, source->function->parameters)
        PUSH(values,
             format("%s%s", source->saved_types.items[parameter_at] ? "" : "(void *)(kiln_u64)", parameter->name));
    return format("__extension__ &(struct kiln_parameters){%s}, sizeof(struct kiln_parameters), "
                  "__alignof__(struct kiln_parameters)",
                  values.count ? join(values, ", ") : "0");
}

/* Right after the function, since macros that are defined later might change what its names mean. */
static const char *write_call_again(HostWriter *h) {
    const ComputeFunction *source = h->function->source;
    const char *name = global_name(&h->file, NULL, format("%s_again", source->function->name));
    StringList values = {0};
    for (int i = 0; i < source->saved_types.count; i++)
        PUSH(values, format("((const struct kiln_parameters *)kiln_saved)->kiln_%d", i));
    text_line(&h->file.text, "static void %s(const void *) __attribute__((__cold__));", name);
    TextRange body = source->outline->text;
    insert_text(&h->edits, body.file, body.end,
                format(" KILN_RT_CALL_AGAIN_BEGIN static void %s(const void *kiln_saved) { %s(%s)(%s); } "
                       "KILN_RT_QUIET_END ",
                       name, struct_text(source, false), source->function->name, join(values, ", ")));
    return name;
}

static const char *write_turn(HostWriter *h, const char *footprint) {
    const FunctionPlan *function = h->function;
    const char *again = can_move(function) ? write_call_again(h) : "0";
    const char *name = global_name(&h->file, NULL, format("%s_turn", function->source->function->name));
    text_line(&h->file.text, "static const kiln_rt_turn %s = {0%s%s, %d, %s, %s};", name,
              function->turn.is_one_nest ? " | KILN_RT_ONE_NEST" : "",
              function->turn.has_effects ? " | KILN_RT_HAS_EFFECTS" : "", function->source->saved_types.count, again,
              footprint ? format("&%s", footprint) : "0");
    return name;
}

const char *turn_text(HostWriter *h, const char *descriptor) {
    const FunctionPlan *function = h->function;
    if (function == h->plan->functions.items[0])
        text_line(&h->file.text, "#include <kiln/turns.h>\n#include <kiln/verify.h>");
    HostFootprint whole = function->turn.footprint ? define_host_footprint(h, "whole", function->turn.footprint)
                                                   : (HostFootprint){NULL, ""};
    const char *turn = write_turn(h, whole.name);
    return format("kiln_rt_enter(&kiln_call, &%s, &%s); if (kiln_rt_is_refused(&kiln_call)) { %s%sif "
                  "(!kiln_rt_take_turn(&kiln_call, &%s, %s, %s)) { %s } } ",
                  descriptor, turn, can_move(function) ? struct_text(function->source, true) : "", whole.filled_frame,
                  turn, can_move(function) ? saved_text(function->source) : "0, 0, 0", whole.name ? "&kiln_frame" : "0",
                  failure_return(h));
}
