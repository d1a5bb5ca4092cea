/* Prints a region from the IR, on one line, with its own copies of the user's scalars. */
#include "host/writer.h"

#include <string.h>

static const char *address_from_user(CWriter *w, const Var *var) {
    return var->object ? format("(%s)", read_from_user(w->context, var)) : NULL;
}

/* The user's own names are still needed, for addresses and for the results. */
static void name_variables(CWriter *w, Block code) {
    VarList mentioned = mentioned_variables(code);
    FOR_EACH (var, mentioned) {
        if (var->storage != STORAGE_LOCAL || var->object || map_get(&w->names.names, var))
            continue;
        const char *type = c_type(w->file, var->type);
        text_line(w->syntax.out, "%s %s __attribute__((__unused__)) = %s;", type,
                  name_for(&w->names, var, format("kiln_own_%s", var->name)), is_aggregate(var->type) ? "{}" : "0");
        map_set(&w->syntax.hoisted, var, var);
    }
}

static void print_pieces(HostWriter *h, PieceList pieces);

static void print_parts(HostWriter *h, const Piece *piece) {
    const Stmt *stmt = LAST(piece->code);
    Text *out = h->region->syntax.out;
    if (stmt->kind == STMT_LOOP) {
        text_open(out, "for (;;)");
        print_pieces(h, piece->other);
    }
    text_line(out, "%s", sync_text(h, &piece->sync));
    text_open(out, "if (%s)", c_expr(h->region, LAST(piece->lifted)->value));
    print_pieces(h, piece->body);
    text_else(out);
    if (stmt->kind == STMT_LOOP)
        text_line(out, "break; }");
    else
        print_pieces(h, piece->other);
    text_close(out, "}");
}

static void print_pieces(HostWriter *h, PieceList pieces) {
    Text *out = h->region->syntax.out;
    FOR_EACH (piece, pieces) {
        if (piece->has_parts) {
            print_parts(h, piece);
            continue;
        }
        text_line(out, "%s", piece->nest ? launch_text(h, piece->nest) : sync_text(h, &piece->sync));
        print_statements(&h->region->syntax, piece->lifted);
        text_line(out, "%s", piece->nest ? launch_end_text(h, piece->nest) : "");
    }
}

static const char *on_one_line(const Text *text) {
    Text line = {0};
    for (const char *c = text_string(text); *c; c++) {
        if (*c == '\n')
            c += strspn(c, "\n ") - 1;
        text_append(&line, *c == '\n' ? " " : c, 1);
    }
    return text_string(&line);
}

static const char *guard_text(HostWriter *h, const Footprint *guard) {
    HostFootprint made = define_host_footprint(h, "split", guard);
    return format("if (__extension__({ %skiln_rt_may_split(&%s, &kiln_frame); })) ", made.filled_frame, made.name);
}

void splice_region(HostWriter *h, const Step *step) {
    const Region *region = step->region;
    TextRange range = (region->value ? region->value : step->outline)->text;
    Text text = {0};
    CWriter writer = new_c_writer(&h->file, &text);
    writer.outer_variable = address_from_user;
    writer.context = h;
    if (region->value)
        text_line(&text, "__extension__({ %s kiln_value;", c_type(&h->file, region->value->result->type));
    text_line(&text, "{ %s{ KILN_RT_QUIET_BEGIN",
              region->guard             ? guard_text(h, region->guard)
              : region->needs_residents ? "if (kiln_rt_resident()) "
                                        : "if (1) ");
    FOR_EACH (piece, region->pieces)
        name_variables(&writer, piece->lifted);
    FOR_EACH (var, region->inputs)
        text_line(&text, "%s = %s;", c_expr(&writer, variable(var)), read_from_user(h, var));
    h->region = &writer;
    print_pieces(h, region->pieces);
    h->region = NULL;
    FOR_EACH (var, region->outputs)
        text_line(&text, "%s", write_to_user(h, var, c_expr(&writer, variable(var))));
    /* The text stays even where it never runs, so that what it uses still counts as used. */
    text_line(&text, "KILN_RT_QUIET_END } else { %s", region->value ? "kiln_value = (" : "");
    insert_text(&h->edits, range.file, range.begin, on_one_line(&text));
    insert_text(&h->edits, range.file, range.end, region->value ? "); } } kiln_value; })" : " } }");
}
