/* What the files that write the host's side share. */
#ifndef KILN_HOST_WRITER_H
#define KILN_HOST_WRITER_H

#include "cpu/c_writer.h"
#include "host/edits.h"
#include "ir/walk.h"
#include "schedules/schedules.h"

typedef struct {
    const Plan *plan;
    Diagnostics *diagnostics;
    StringList macros;
    CFile file;   /* goes ahead of the user's text */
    Text trailer; /* and this after it */
    Edits edits;
    Table sharing; /* the statements whose calls share residency, by SourceFile */
    const FunctionPlan *function;
    Schedules schedules; /* of the latest shader */
    int64_t frame_bytes; /* the most that a shader of the nest at hand needs */
    CWriter *region;     /* names the variables while a region is printed */
} HostWriter;

/* The struct that a splice fills, and that the generated functions work on. */
typedef struct {
    const char *type;
    const Nest *nest; /* null for a host statement */
    const Footprint *footprint;
    VarList variables;
    Namer names;
} Frame;

/* frames.c */
Frame *define_frame(HostWriter *h, const char *name, const Footprint *footprint, const Nest *nest);
const char *frame_field(Frame *frame, const Var *var);
/* A writer for a function whose parameter `frame` is the frame. */
CWriter frame_writer(HostWriter *h, Frame *frame, Text *out);
/* The user's variable, or address of one, as a value of its IR type; and the statement that sets it. */
const char *read_from_user(HostWriter *h, const Var *var);
const char *write_to_user(HostWriter *h, const Var *var, const char *value);
/* Declares `kiln_frame` and fills it. */
const char *fill_frame(HostWriter *h, Frame *frame);

/* formulas.c */
typedef struct {
    CWriter writer;
    Frame *frame;
    const char *accesses; /* the table's name */
    Table values;         /* the variable that holds each Atom */
    AtomList defined;
    AtomList sure_loads; /* of memory that can be read, and that no device holds */
} Formulas;

/* Starts the body of a function whose parameter `given` is the frame. */
Formulas new_formulas(HostWriter *h, Frame *frame, Text *out);
/* Writes whatever lines it needs first. */
const char *formula_text(Formulas *f, const Poly *p);
/* For the end of a block: forgets the atoms defined since there were `count`. */
void forget_formulas(Formulas *f, int count);

/* footprints.c: returns an initialiser for a kiln_rt_footprint. */
const char *write_footprint(HostWriter *h, Frame *frame, const char *name, bool is_survey);
/* A footprint that belongs to no nest: its descriptor, and the text that declares and fills `kiln_frame` for it. */
typedef struct {
    const char *name, *filled_frame;
} HostFootprint;
HostFootprint define_host_footprint(HostWriter *h, const char *purpose, const Footprint *footprint);

/* nests.c: defines the descriptor, and returns the text that goes before the loop; the second goes after it. */
const char *launch_text(HostWriter *h, const Nest *nest);
const char *launch_end_text(HostWriter *h, const Nest *nest);

/* measure.c: defines the descriptor's `measure` and returns its name. */
const char *write_measure(HostWriter *h, Frame *frame);
/* The simple operations in one of the kernel's iterations, from this loop inwards. */
const char *work_text(Formulas *f, const Nest *nest, const Loop *loop, const char *unknown_passes);

/* glance.c: defines the descriptor's `glance` and returns its name, or "0". */
const char *write_glance(HostWriter *h, Frame *frame);

/* splices.c */
const char *failure_return(const HostWriter *h);
const char *sync_text(HostWriter *h, const Sync *sync);
void splice_function(HostWriter *h, const FunctionPlan *function);
void splice_call_sites(HostWriter *h);

/* regions.c */
void splice_region(HostWriter *h, const Step *step);

#endif
