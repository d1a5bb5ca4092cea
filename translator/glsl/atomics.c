/* DEVICE_ATOMIC, as one small function for each operation, type and space. What GLSL has no atomic for, it does by
 * compare-and-swap on the word that holds the value. */
#include "glsl/module.h"
#include "ir/device.h"
#include "ir/walk.h"

typedef struct {
    Module *m;
    Text text;
    AtomicOp op;
    const Type *type;
    bool is_ordered;
} Atomic;

static const char *const names[] = {
    [ATOMIC_ADD] = "Add",  [ATOMIC_MIN] = "Min", [ATOMIC_MAX] = "Max",           [ATOMIC_AND] = "And",
    [ATOMIC_OR] = "Or",    [ATOMIC_XOR] = "Xor", [ATOMIC_EXCHANGE] = "Exchange", [ATOMIC_SWAP_IF] = "CompSwap",
    [ATOMIC_LOAD] = "Load"};

const char *word_declaration(Module *m, const Type *type, const Type *word_type) {
    const char *reference = reference_type(m, word_type);
    return format("%s memory = %s(%s);", reference, reference, type->size < 4 ? "address & ~3ul" : "address");
}

void write_swap_loop(Module *m, Text *out, const char *word, const Type *word_type, const char *next) {
    const char *type = glsl_type(m, word_type);
    m->loops = true;
    text_line(out, "%s old, seen = atomicOr(%s, %s(0));", type, word, type);
    text_open(out, "do");
    text_line(out, "old = seen;");
    text_line(out, "seen = atomicCompSwap(%s, old, %s);", word, next);
    text_close(out, "} while (seen != old);");
}

/* A function of the old value, the operand and the expected value. */
static const char *result_function(const Atomic *t) {
    Function **slot = (Function **)string_slot(&t->m->made, format("result of %s %s", names[t->op], t->type->name));
    if (!*slot) {
        Function *made = *slot =
            NEW(Function, .name = format("after%s_%s", names[t->op], t->type->name),
                .result = new_temporary("next", t->type, (Span){0}), .is_normal = true, .is_library = true);
        static const char *const parameters[] = {"found", "given", "expected"};
        const Expr *values[COUNT_OF(parameters)];
        for (int i = 0; i < COUNT_OF(parameters); i++) {
            PUSH(made->parameters, new_temporary(parameters[i], t->type, (Span){0}));
            values[i] = variable(LAST(made->parameters));
        }
        made->body = block_of(assign(variable(made->result), atomic_result(t->op, values[0], values[1], values[2])));
    }
    return glsl_function(t->m, *slot);
}

static bool is_native(const Atomic *t, const Type *word) {
    if (t->op == ATOMIC_LOAD || t->type->size != word->size)
        return t->op == ATOMIC_LOAD;
    if (t->op == ATOMIC_MIN || t->op == ATOMIC_MAX)
        return t->type == word;
    return t->op != ATOMIC_ADD || t->type->kind != TYPE_FLOAT;
}

/* Wherever is_native may fail, in any space that the pointer leads to. */
static bool may_be_retried(const Nest *nest, const Stmt *atomic) {
    const Type *type = atomic->arguments.items[0]->type;
    bool has_words = nest->grid && nest->grid->words;
    return type->kind == TYPE_FLOAT || type->size < 4 ||
           (has_words &&
            (type->size != nest->grid->word_bytes || atomic->variant == ATOMIC_MIN || atomic->variant == ATOMIC_MAX));
}

bool may_retry_atomics(const Nest *nest) {
    Block all = all_statements(nest->kernel.iteration->body);
    FOR_EACH (stmt, all)
        if (is_device(stmt, DEVICE_ATOMIC) && may_be_retried(nest, stmt))
            return true;
    return false;
}

static void on_word(Atomic *t, const char *word, const Type *word_type) {
    Text *out = &t->text;
    const char *type = glsl_type(t->m, word_type), *value = format("%s(%s)", type, bits_text(t->type, "value"));
    bool is_part = t->type->size < word_type->size;
    const char *found = value_of_bits(t->m, t->type, is_part ? "uint(old >> bit)" : "old");
    if (is_part)
        text_line(out, "int bit = 8 * (int(address) & %ld);", word_type->size - 1);
    if (is_native(t, word_type)) {
        const char *expected =
            t->op == ATOMIC_SWAP_IF ? format("%s(%s), ", type, bits_text(t->type, "kiln_expected")) : "";
        text_line(out, "%s old = %s;", type,
                  t->op == ATOMIC_LOAD ? format("atomicOr(%s, %s(0))", word, type)
                                       : format("atomic%s(%s, %s%s)", names[t->op], word, expected, value));
    } else {
        const char *next = format(
            "%s(%s)", type, bits_text(t->type, format("%s(%s, value, kiln_expected)", result_function(t), found)));
        const char *mask = format("%s(0x%lxu)", type, is_part ? integer_max(integer_type(t->type->size, false)) : 0);
        write_swap_loop(t->m, out, word, word_type,
                        is_part ? format("old & ~(%s << bit) | (%s & %s) << bit", mask, next, mask) : next);
    }
    if (t->is_ordered)
        text_line(out, "%s;", fence_text(t->m));
    text_line(out, "return %s;", found);
}

static void in_memory(Atomic *t) {
    bool keeps_sign =
        (t->op == ATOMIC_MIN || t->op == ATOMIC_MAX) && t->type->kind == TYPE_INTEGER && t->type->size >= 4;
    const Type *word = keeps_sign ? t->type : word_holding(t->type);
    text_line(&t->text, "%s", word_declaration(t->m, t->type, word));
    on_word(t, "memory.value", word);
}

/* No other thread can see it. */
static void in_frame(Atomic *t) {
    const char *load = load_function(t->m, t->type, 8, SPACE_FRAME),
               *store = store_function(t->m, t->type, 8, SPACE_FRAME);
    text_line(&t->text, "%s old = %s(address);", glsl_type(t->m, t->type), load);
    text_line(&t->text, "%s(address, %s(old, value, kiln_expected));", store, result_function(t));
    text_line(&t->text, "return old;");
}

static const char *function_in(const Atomic *model, Space space);

static void in_any_space(Atomic *t) {
    TaggedSpaces spaces = tagged_spaces(t->m);
    FOR_EACH (tagged, spaces) {
        /* Shared memory has wide words if any wide atomic may reach it. */
        if (tagged.space == SPACE_SHARED && t->type->size > t->m->nest->grid->word_bytes)
            continue;
        text_line(&t->text, "if ((address & 0x%lxul) != 0ul)", tagged.tag);
        text_line(&t->text, "    return %s(address, value, kiln_expected);", function_in(t, tagged.space));
    }
    require_lookup(t->m);
    text_line(&t->text, "address = kiln_locate(address, %ldul, line, range);", t->type->size);
    text_line(&t->text, "return address != 0ul ? %s(address, value, kiln_expected) : kiln_expected;",
              function_in(t, SPACE_DIRECT));
}

static const char *function_in(const Atomic *model, Space space) {
    Atomic t = {model->m, {0}, model->op, model->type, model->is_ordered};
    const char *name = NULL, *type = glsl_type(t.m, t.type);
    if (!claim_name(
            t.m, format("%s%s%s_%s", t.is_ordered ? "ordered_" : "do_", space_prefix(space), names[t.op], t.type->name),
            &name))
        return name;
    text_open(&t.text, "%s %s(uint64_t address, %s value, %s kiln_expected%s)", type, name, type, type,
              space == SPACE_ANY ? ", uint line, inout u64vec3 range" : "");
    if (t.is_ordered && (space == SPACE_DIRECT || space == SPACE_SHARED))
        text_line(&t.text, "%s;", fence_text(t.m));
    switch (space) {
    case SPACE_COHERENT:
    case SPACE_DIRECT: in_memory(&t); break;
    case SPACE_FRAME: in_frame(&t); break;
    case SPACE_ANY: in_any_space(&t); break;
    case SPACE_SHARED: on_word(&t, shared_word(t.m), integer_type(t.m->nest->grid->word_bytes, false)); break;
    }
    text_close(&t.text, "}");
    text_add(&t.m->functions, text_string(&t.text));
    return name;
}

const char *atomic_function(Module *m, const Stmt *stmt) {
    const Expr *place = stmt->arguments.items[0];
    return function_in(&(Atomic){m, {0}, (AtomicOp)stmt->variant, place->type, stmt->is_ordered}, place->space);
}
