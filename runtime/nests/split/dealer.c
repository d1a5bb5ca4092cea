/* A member takes half of its part of what is left, so hands start large and the members finish together. */
#include "nests/split/dealer.h"

enum { TRIAL_PART = 16 }; /* of an equal share, for a member whose speed is unknown */

/* One whose speed is unknown is still at its first hand, and counts as no slower than this member. */
static double rate_of_others(const Dealer *dealer, int member) {
    double rate = 0;
    for (int i = 0; i < dealer->members; i++)
        if (i != member && !dealer->has_left[i])
            rate += dealer->rates[i] > 0 ? dealer->rates[i] : dealer->rates[member];
    return rate;
}

static uint64_t hand_size(const Dealer *dealer, int member) {
    double left = (double)(dealer->count - dealer->next), own = dealer->rates[member];
    if (own <= 0)
        return max_u64(dealer->count / TRIAL_PART / (uint64_t)dealer->members, 1);
    double others = rate_of_others(dealer, member);
    if (left * own < others) /* they would finish all the rest before it finished one */
        return 0;
    double cells = others > 0 ? left * own / (own + others) / 2 : left, most = own * dealer->most_seconds;
    return max_u64((uint64_t)(cells < most ? cells : most), 1);
}

uint64_t kiln_deal(Dealer *dealer, int member, bool is_first) {
    uint64_t left = dealer->count - dealer->next, size = hand_size(dealer, member);
    if (is_first) {
        uint64_t reserved = (uint64_t)(dealer->members - 1 - member);
        size = max_u64(min_u64(size, left - min_u64(left, reserved)), 1);
    }
    size = min_u64(size, left);
    dealer->next += size;
    dealer->has_left[member] = size == 0;
    return size;
}
