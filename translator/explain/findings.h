/* What the explanation and the report both show. Every string is plain text. */
#ifndef KILN_EXPLAIN_FINDINGS_H
#define KILN_EXPLAIN_FINDINGS_H

#include "explain/explain.h"

/* Constant, the word that styles it, and how it reads. The first four are parallel. */
#define KILN_VERDICTS(X)                                                                                               \
    X(PROVEN, "proven", "parallel, proven")                                                                            \
    X(IDIOM, "idiom", "parallel, as an idiom")                                                                         \
    X(ASSERTED, "asserted", "parallel, as asserted")                                                                   \
    X(GRID, "grid", "a grid kernel")                                                                                   \
    X(IN_THREAD, "thread", "in order within each thread")                                                              \
    X(LAUNCHES, "launches", "in order on the host, launching kernels")                                                 \
    X(SERIAL, "serial", "in order on the host")

#define KILN_VERDICT_CONSTANT(constant, word, phrase) VERDICT_##constant,
typedef enum { KILN_VERDICTS(KILN_VERDICT_CONSTANT) VERDICT_COUNT } Verdict;

const char *verdict_word(Verdict verdict);
const char *verdict_phrase(Verdict verdict);

/* A labelled statement about some place. */
typedef struct {
    const char *label, *text;
    Span span; /* may have no file */
} Remark;
typedef LIST(Remark) RemarkList;

typedef struct {
    Span span;
    int position; /* among those found, which keeps their sorting stable */
    Verdict verdict;
    const Nest *nest; /* that it is part of, or null */
    RemarkList remarks;
} LoopFinding;
typedef LIST(LoopFinding) LoopFindingList;

typedef struct {
    const char *name;
    Span span; /* of its first access */
    bool goes_in, comes_out;
    const char *reach; /* such as "reads x[0 .. n - 1]" */
} Transfer;
typedef LIST(Transfer) TransferList;

typedef struct {
    const char *name, *serves; /* Vulkan's, and what it is for */
    RemarkList causes;
} Feature;
typedef LIST(Feature) FeatureList;

typedef struct {
    const char *text;
    Span origin; /* only its file and line; no file for Kiln's own code */
} ShaderLine;

typedef struct {
    const char *name;
    LIST(ShaderLine) lines;
} KernelListing;

typedef struct {
    const Function *function;
    StringList callees; /* the marked functions that it calls, each in quotes */
    NestList nests;
    LoopFindingList loops;
    TransferList transfers;
    RemarkList waits; /* host statements that need data back */
    FeatureList features;
    LIST(KernelListing) kernels;
} FunctionFindings;

struct Findings {
    const char *path;
    bool has_plan;
    LIST(FunctionFindings *) functions;
};

/* findings.c */
/* Not in Kiln's headers or its device library. */
bool is_users(Span span);
const char *direction_of(Transfer transfer);
/* "a", "a and b", "a, b and c" */
const char *listed(StringList items);

/* loops.c */
Table index_refusals(const Plan *plan);
LoopFindingList find_verdicts(const ComputeFunction *source, NestList nests, Table *refusals);

/* lanes.c: adds to the findings of the nest's loops. */
void add_lane_remarks(const Plan *plan, const Function *function, const Nest *nest, LoopFindingList loops);
void add_fusion_remarks(const Step *step, LoopFindingList loops);

/* grounds.c: why the nest is parallel. */
Verdict find_grounds(const Nest *nest, RemarkList *remarks);
void find_grid_facts(const Nest *nest, RemarkList *remarks);

/* ranges.c */
typedef struct {
    const Poly *low, *high; /* null if they cannot be put briefly */
    bool counts_pointees;   /* the unit is what the pointer points to, not the scalar that is accessed */
} Range;

/* Over all iterations, in elements. */
Range range_of(const Nest *nest, const Box *box);
/* As C; null if that would be long or obscure. */
const char *formula_of(const Poly *p);

/* transfers.c */
TransferList find_transfers(const Function *function, NestList nests);

/* waits.c */
RemarkList find_waits(const Step *body, TransferList transfers);

/* features.c: adds those that this kernel's SPIR-V declares. */
void add_features(FeatureList *features, const Nest *nest, const Kernel *kernel, const uint32_t *words, int count);

#endif
