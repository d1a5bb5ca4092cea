/* Symbolic integers as C, in the checked arithmetic of kiln/derive.h. Each atom is worked out once. */
#include "host/writer.h"

#include <string.h>

static const char *as_number(Formulas *f, const Expr *value) {
    const char *text = c_expr(&f->writer, value);
    return format(value->type == integer_type(8, false) ? "kiln_rt_unsigned(%s)" : "(kiln_i64)(%s)", text);
}

static const char *variable_text(Formulas *f, const Atom *atom) {
    const Footprint *footprint = f->frame->footprint;
    const Expr *value = map_get(&footprint->atom_values, atom);
    if (value)
        return as_number(f, value);
    bool has_value = atom->kind == ATOM_SETTLED || (atom->kind == ATOM_INPUT && CONTAINS(footprint->inputs, atom->var));
    return has_value ? as_number(f, variable(atom->var)) : "KILN_RT_NONE";
}

static const char *load_text(Formulas *f, const Atom *atom, const char *address) {
    const char *value = name_for(&f->writer.names, NEW(char, 0), "loaded");
    text_line(f->writer.syntax.out, "%s %s;",
              c_type(f->writer.file, atom->type == bool_type() ? integer_type(1, false) : atom->type), value);
    text_line(f->writer.syntax.out, "%s(&%s, (const char *)%s, sizeof %s);",
              CONTAINS(f->sure_loads, atom) ? "kiln_rt_load" : "kiln_rt_peek", value, address, value);
    const char *number = format(atom->type == integer_type(8, false) ? "kiln_rt_unsigned(%s)" : "(kiln_i64)%s", value);
    return format("%s == KILN_RT_NONE ? KILN_RT_NONE : %s", address, number);
}

static const char *scan_text(Formulas *f, const Atom *atom) {
    Atom *other = intern_atom(
        (Atom){.kind = atom->kind == ATOM_SCAN_LOW ? ATOM_SCAN_HIGH : ATOM_SCAN_LOW, .access = atom->access});
    const char *range = name_for(&f->writer.names, NEW(char, 0), "range");
    const Type *type = atom->access->value->type;
    int index = INDEX_OF(f->frame->footprint->boxes, map_get(&f->frame->footprint->box_of, atom->access));
    Text *out = f->writer.syntax.out;
    text_line(out, "kiln_i64 %s[2];", range);
    text_line(out, "if (!kiln_rt_scan(%s, boxes, %d, %ld, %d, &%s[0], &%s[1]))", f->accesses, index, type->size,
              type->is_signed, range, range);
    text_line(out, "    %s[0] = %s[1] = KILN_RT_NONE;", range, range);
    map_set(&f->values, other, format("%s[%d]", range, other->kind == ATOM_SCAN_HIGH));
    PUSH(f->defined, other);
    return format("%s[%d]", range, atom->kind == ATOM_SCAN_HIGH);
}

static const char *function_for(AtomKind kind) {
    static const char *const names[] = {
        [ATOM_DIVIDE] = "divide",   [ATOM_REMAINDER] = "remainder",
        [ATOM_FLOOR] = "floor",     [ATOM_MIN] = "min",
        [ATOM_MAX] = "max",         [ATOM_ALL] = "all",
        [ATOM_ANY] = "any",         [ATOM_BIT_AND] = "and",
        [ATOM_BIT_OR] = "or",       [ATOM_BIT_XOR] = "xor",
        [ATOM_TIGHTER] = "tighter",
    };
    return names[kind];
}

static const char *definition_text(Formulas *f, const Atom *atom) {
    const char *a = formula_text(f, atom->a), *b = formula_text(f, atom->b), *c = formula_text(f, atom->c);
    switch (atom->kind) {
    case ATOM_INPUT:
    case ATOM_SETTLED:
    case ATOM_TOTAL: return variable_text(f, atom);
    case ATOM_FIRST: return "first";
    case ATOM_LAST: return "last";
    case ATOM_LOAD: return load_text(f, atom, a);
    case ATOM_NUMBER: return a;
    case ATOM_WRAP: return format("kiln_rt_wrap(%s, %ld, %d)", a, 8 * atom->type->size, atom->type->is_signed);
    case ATOM_SELECT: return format("kiln_rt_select(%s, %s, %s)", c, a, b);
    case ATOM_POWER: return format("kiln_rt_power(%s)", a);
    case ATOM_FILL: return format("kiln_rt_fill(%s)", a);
    case ATOM_MISSING: return "KILN_RT_NONE";
    case ATOM_SCAN_LOW:
    case ATOM_SCAN_HIGH: return scan_text(f, atom);
    case ATOM_FRAME:
    case ATOM_COUNTER:
    case ATOM_UNKNOWN: internal_error((Span){0}, "a bound varies");
    default: return format("kiln_rt_%s(%s, %s)", function_for(atom->kind), a, b);
    }
}

static const char *atom_text(Formulas *f, Atom *atom) {
    if (!map_get(&f->values, atom)) {
        const char *definition = definition_text(f, atom), *name = definition;
        if (strchr(definition, '(')) {
            name = name_for(&f->writer.names, NEW(char, 0), atom->name ? atom->name : "bound");
            text_line(f->writer.syntax.out, "kiln_i64 %s = %s;", name, definition);
        }
        map_set(&f->values, atom, name);
        PUSH(f->defined, atom);
    }
    return map_get(&f->values, atom);
}

const char *formula_text(Formulas *f, const Poly *p) {
    if (!p)
        return "KILN_RT_NONE";
    const char *sum = NULL;
    FOR_EACH_REVERSED (term, p->terms) {
        const char *product = term.coefficient != 1 || !term.degree ? format("%ld", term.coefficient) : NULL;
        for (int i = 0; i < term.degree; i++)
            product = product ? format("kiln_rt_multiply(%s, %s)", product, atom_text(f, term.atoms[i]))
                              : atom_text(f, term.atoms[i]);
        sum = sum ? format("kiln_rt_add(%s, %s)", sum, product) : product;
    }
    return sum ? sum : "0";
}

Formulas new_formulas(HostWriter *h, Frame *frame, Text *out) {
    static const char *const parameters[] = {"frame", "given", "first", "last", "boxes", "shape"};
    Formulas f = {.writer = frame_writer(h, frame, out), .frame = frame};
    for (int i = 0; i < COUNT_OF(parameters); i++)
        name_for(&f.writer.names, parameters[i], parameters[i]);
    text_line(out, "%s *frame = (%s *)given;", frame->type, frame->type);
    return f;
}

void forget_formulas(Formulas *f, int count) {
    for (; f->defined.count > count; f->defined.count--)
        map_set(&f->values, LAST(f->defined), NULL);
}
