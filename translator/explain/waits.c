/* The host statements that make data come back from a device early. */
#include "explain/findings.h"

typedef struct {
    TransferList transfers;
    RemarkList found;
} Waits;

static bool only_goes_in(const Waits *waits, const char *name) {
    FOR_EACH (transfer, waits->transfers)
        if (equal(transfer.name, name))
            return !transfer.comes_out;
    return false;
}

static void add_wait(Waits *waits, const Sync *sync, Span span) {
    StringList names = {0};
    FOR_EACH (box, sync->footprint.boxes)
        if (!only_goes_in(waits, box->name) && !is_listed(names, format("'%s'", box->name)))
            PUSH(names, format("'%s'", box->name));
    if (sync->kind == SYNC_ALL && !sync->shares)
        PUSH(waits->found, (Remark){"host", "this may reach any array, so all results come back first", span});
    else if (sync->kind == SYNC_FOOTPRINT && names.count)
        PUSH(waits->found,
             (Remark){"host", format("any newer data that this uses of %s comes back first", listed(names)), span});
}

/* Code of the device library is put down to the user's statement. */
static void add_piece_waits(Waits *waits, PieceList pieces, Span statement) {
    FOR_EACH (piece, pieces) {
        Span span = piece->code.count ? piece->code.items[0]->span : statement;
        if (piece->code.count)
            add_wait(waits, &piece->sync, is_users(span) ? span : statement);
        add_piece_waits(waits, piece->body, statement);
        add_piece_waits(waits, piece->other, statement);
    }
}

static void add_waits(Waits *waits, const Step *step) {
    add_wait(waits, &step->sync, step->outline->span);
    if (step->region)
        add_piece_waits(waits, step->region->pieces, step->outline->span);
    FOR_EACH (child, step->children)
        add_waits(waits, child);
}

RemarkList find_waits(const Step *body, TransferList transfers) {
    Waits waits = {.transfers = transfers};
    add_waits(&waits, body);
    return waits.found;
}
