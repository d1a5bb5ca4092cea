/* String literals. libclang spells them anew, with its own few escapes. */
#include "front/lower.h"
#include "ir/walk.h"

#include <stdlib.h>
#include <string.h>

static uint32_t read_number(const char **text, int most_digits, int base) {
    char *digits = format("%.*s", most_digits, *text), *end = NULL;
    uint32_t value = (uint32_t)strtoul(digits, &end, base);
    *text += end - digits;
    return value;
}

static uint32_t read_character(const char **text) {
    static const char names[] = "abfnrtv", values[] = "\a\b\f\n\r\t\v";
    char first = *(*text)++;
    if (first != '\\')
        return (unsigned char)first;
    if (**text >= '0' && **text <= '7')
        return read_number(text, 3, 8);
    char letter = *(*text)++;
    if (letter == 'x' || letter == 'u' || letter == 'U')
        return read_number(text, letter == 'u' ? 4 : 8, 16);
    const char *name = strchr(names, letter);
    return (unsigned char)(name ? values[name - names] : letter);
}

const Expr *string_contents(CXCursor literal, const Type *array) {
    const char *text = strchr(name_of(literal), '"') + 1;
    ExprList units = {0};
    while (text[0] && text[1]) {
        if (starts_with(text, "\"\"")) { /* ends a hexadecimal escape */
            text += 2;
            continue;
        }
        uint32_t code = read_character(&text);
        if (code > 0xffff && array->element->size == 2) {
            PUSH(units, integer_constant(array->element, 0xd800 + ((code - 0x10000) >> 10)));
            code = 0xdc00 + (code & 0x3ff);
        }
        PUSH(units, integer_constant(array->element, code));
    }
    units.count = units.count < array->length ? units.count : (int)array->length;
    return compose(array, units);
}

const char *known_text(const Expr *pointer) {
    const Expr *array = pointer->kind == EXPR_ADDRESS ? operand(pointer, 0) : NULL;
    const Expr *contents = array && array->kind == EXPR_VARIABLE ? array->var->value : NULL;
    if (!contents || contents->kind != EXPR_COMPOSE || contents->type->kind != TYPE_ARRAY ||
        contents->type->element->kind != TYPE_INTEGER || contents->type->element->size != 1)
        return NULL;
    char *text = allocate((size_t)contents->operands.count + 1);
    FOR_EACH (each, contents->operands)
        text[each_at] = (char)each->integer;
    return (int64_t)strlen(text) < contents->type->length ? text : NULL;
}
