/* The IR's types. They are interned, so equal types are the same pointer, across source files too.
 *
 * Sizes and offsets are the host's. Pointers have no pointee: each access states its own type. */
#ifndef KILN_IR_TYPE_H
#define KILN_IR_TYPE_H

#include "base/memory.h"

typedef enum { TYPE_BOOL, TYPE_INTEGER, TYPE_FLOAT, TYPE_POINTER, TYPE_ARRAY, TYPE_RECORD } TypeKind;

typedef struct Type Type;

typedef struct {
    const char *name;
    const Type *type;
    int64_t offset;
} Field;
typedef LIST(Field) FieldList;

struct Type {
    TypeKind kind;
    const char *name;
    int64_t size;
    int align;
    bool is_signed;
    const Type *element; /* of an array */
    int64_t length;
    FieldList fields; /* of a record; they do not overlap */
    bool holds_pointers;
};

const Type *bool_type(void);
const Type *pointer_type(void);
const Type *integer_type(int64_t size, bool is_signed);
const Type *float_type(int64_t size);
const Type *int32_type(void);
const Type *int64_type(void);
const Type *array_type(const Type *element, int64_t length);
const Type *record_type(const char *name, FieldList fields, int64_t size, int align);
/* Lays the fields out as C would. */
const Type *laid_out_record_type(const char *name, FieldList fields);
/* Plain words, for what has no fields of its own: unions, bit-fields and types that no kernel computes with. */
const Type *blob_type(const char *name, int64_t size, int align);
const Type *complex_type(const Type *part);

bool is_aggregate(const Type *type);
bool has_padding(const Type *type);
bool is_half(const Type *type);
int64_t integer_min(const Type *type);
/* INT64_MAX for the 64-bit unsigned type too. */
int64_t integer_max(const Type *type);
/* The value of this type that has the same low bits. */
int64_t wrap_integer(const Type *type, uint64_t bits);
/* Whether every value of the integer or bool type `from` is one of `to`. */
bool holds_all_of(const Type *to, const Type *from);

/* The members or elements of an aggregate. */
int64_t part_count(const Type *type);
Field part_of(const Type *type, int64_t index);

/* The scalars in a type, in order of address; names are paths such as ".at.x". */
int64_t leaf_count(const Type *type);
FieldList leaves_of(const Type *type);

/* The alignment that is left `offset` bytes past an address aligned to `align`. */
int align_at(int align, int64_t offset);
int64_t round_up(int64_t value, int64_t multiple);

/* A shader copies or clears more leaves than this by a loop, and passes them to no function. The time that a driver
 * takes over them as one value grows with the square of their number. */
enum { LONG_MOVE = 128 };

#endif
