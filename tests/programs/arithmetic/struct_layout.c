// Structs keep the host's layout: inner and tail padding, nesting, 12-byte vectors and packed members.
// parallel: update 2003
#include <kiln.h>
#include <stddef.h>
#include <stdio.h>

enum { N = 2003 };
typedef struct {
    double weight;
    int id;
} Inner;
typedef struct {
    Inner inner;
    int last;
} Outer;
typedef struct {
    float x, y, z;
} Point;
typedef struct {
    signed char tag;
    Point at;
    short marks[3];
    long long stamp;
    unsigned char spare;
} Record;
typedef struct __attribute__((packed)) {
    unsigned char kind;
    int count;
    double level;
    short spare;
} Packed;

KILN_COMPUTE void update(int n, const Outer *outer, Point *point, Record *record, Packed *packed, int *layout) {
    for (int i = 0; i < n; i++) {
        Outer copy = outer[i];
        Point p = point[i];
        point[i] = (Point){p.z, p.x + (float)copy.inner.weight, p.y};
        record[i].tag = (signed char)(record[i].tag - copy.last);
        record[i].at = p;
        record[i].marks[1] = (short)(record[i].marks[0] - record[i].marks[2]);
        record[i].stamp += (long long)copy.last * copy.inner.id;
        packed[i].count += packed[i].kind * copy.last;
        packed[i].level = packed[i].level * 2 + copy.inner.weight;
        layout[i] = i % 3 == 0 ? sizeof copy : i % 3 == 1 ? offsetof(Outer, last) : sizeof(Packed);
    }
}

static unsigned long long hash;
static void note(long long v) { hash = hash * 31 + (unsigned long long)v; }

int main(void) {
    static Outer outer[N];
    static Point point[N];
    static Record record[N];
    static Packed packed[N];
    static int layout[N];
    for (int i = 0; i < N; i++) {
        outer[i] = (Outer){{i % 9, 5000000 + i}, 1000 - i};
        point[i] = (Point){i, -2 * i, i % 11};
        record[i] = (Record){i % 200 - 100, {0, 0, 0}, {i, 77, 3 * i}, i * 9000000000LL, i % 256};
        packed[i] = (Packed){i % 251, -70000 * i, 1e12 + i, -i};
    }
    update(N, outer, point, record, packed, layout);
    printf("size %d, last at %d, packed size %d\n", layout[0], layout[1], layout[2]);
    for (int i = 0; i < N; i++)
        note(layout[i]), note(point[i].x), note(point[i].y), note(point[i].z);
    printf("points %llu\n", hash);
    for (const Record *r = record; r < record + N; r++) {
        note(r->tag), note(r->at.x), note(r->at.y), note(r->at.z);
        note(r->marks[0]), note(r->marks[1]), note(r->marks[2]), note(r->stamp), note(r->spare);
    }
    printf("records %llu\n", hash);
    for (int i = 0; i < N; i++)
        note(packed[i].kind), note(packed[i].count), note(packed[i].level), note(packed[i].spare);
    printf("packed %llu\n", hash);
}
