// Subgroup operations agree with the size and the lanes that the device reports, whatever those are.
// parallel: survey 192
// parallel: block_sum 1024
#include <kiln.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 192 };

typedef struct {
    int size, lane, leader, sum, least, scan, before, rotated, sum_of_odd;
    float most;
    double real_sum;
    int64_t wide_sum;
    uint64_t ballot;
} Seen;

static int value_of(int i) { return i * 29 % 53 - 20; }

KILN_KERNEL static void survey(Seen *seen) {
    int i = kiln_global_id(0), v = value_of(i);
    Seen s = {.size = kiln_subgroup_size(), .lane = kiln_subgroup_lane()};
    s.leader = kiln_subgroup_shuffle(i, 0);
    s.sum = kiln_subgroup_sum(v);
    s.least = kiln_subgroup_min(v);
    s.most = kiln_subgroup_max((float)v / 2);
    s.scan = kiln_subgroup_scan(v);
    s.before = kiln_subgroup_exclusive_scan(v);
    s.rotated = kiln_subgroup_shuffle(v, (s.lane + 1) % s.size);
    s.real_sum = kiln_subgroup_sum(v * 0.25);
    s.wide_sum = kiln_subgroup_sum(v * 10000000001LL);
    s.ballot = kiln_subgroup_ballot(v > 0);
    if (i % 2)
        s.sum_of_odd = kiln_subgroup_sum(v);
    seen[i] = s;
}

static int is_wrong(const Seen *seen, int i) {
    Seen s = seen[i], e = {.least = 99, .most = -99};
    for (int k = 0; k < THREADS; k++) {
        int v = value_of(k), lane = seen[k].lane;
        if (seen[k].leader != s.leader)
            continue;
        e.size++;
        e.sum += v;
        e.least = v < e.least ? v : e.least;
        e.most = (float)v / 2 > e.most ? (float)v / 2 : e.most;
        e.before += lane < s.lane ? v : 0;
        e.rotated += lane == (s.lane + 1) % s.size ? v : 0;
        e.sum_of_odd += k % 2 && i % 2 ? v : 0;
        e.ballot |= (uint64_t)(v > 0) << lane;
    }
    return s.size != e.size || s.sum != e.sum || s.least != e.least || s.most != e.most || s.before != e.before ||
           s.scan != e.before + value_of(i) || s.rotated != e.rotated || s.sum_of_odd != e.sum_of_odd ||
           s.real_sum != e.sum * 0.25 || s.wide_sum != e.sum * 10000000001LL || s.ballot != e.ballot;
}

KILN_KERNEL static void block_sum(int n, int *total) {
    int sum = 0;
    for (int i = kiln_global_id(0); i < n; i += kiln_group_size(0) * kiln_group_count(0))
        sum += value_of(i);
    sum = kiln_subgroup_sum(sum);
    if (kiln_subgroup_lane() == 0)
        kiln_atomic_add(total, sum);
}

int main(void) {
    static Seen seen[THREADS];
    KILN_LAUNCH(survey(seen), .groups = {3}, .threads = {64});
    int wrong = 0, total = 0;
    for (int i = 0; i < THREADS; i++)
        wrong += is_wrong(seen, i);
    KILN_LAUNCH(block_sum(10007, &total), .groups = {8}, .threads = {128});
    for (int i = 0; i < 10007; i++)
        total -= value_of(i);
    printf("wrong %d, sum off by %d\n", wrong, total);
    return 0;
}
