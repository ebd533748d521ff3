/* Reads a record's description, and lays it out. */
#include "tools/layouts/records.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Arrays that lay a power of two apart would fight for the same places in a cache. */
#define GAP_BETWEEN_ARRAYS 256

const char *const record_form_names[RECORD_FORMS] = {"array of structs", "struct of arrays",
                                                     "blocks of both", "plain arrays"};

static const field_type field_types[] = {
    {"u8", 1, false},  {"i8", 1, false},  {"u16", 2, false}, {"i16", 2, false}, {"u32", 4, false},
    {"i32", 4, false}, {"u64", 8, false}, {"i64", 8, false}, {"f32", 4, true},  {"f64", 8, true}};

static const field_type *type_named(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof field_types / sizeof *field_types; i++)
        if (strlen(field_types[i].name) == length && !memcmp(field_types[i].name, name, length))
            return &field_types[i];
    return NULL;
}

static uint32_t round_up(uint32_t number, uint32_t unit)
{
    return (number + unit - 1) / unit * unit;
}

static const char *read_types(const char *list, record *record)
{
    uint32_t widest = 1;
    do {
        size_t length = strcspn(list, ",");
        const field_type *type = type_named(list, length);
        if (!type)
            return "--record takes a list of u8, i8, u16, i16, u32, i32, u64, i64, f32 and f64";
        if (record->field_count == MAX_FIELDS)
            return "--record takes 64 fields at most";
        uint32_t offset = round_up(record->size, type->size);
        record->types[record->field_count] = type;
        record->offsets[record->field_count++] = offset;
        record->size = offset + type->size;
        widest = type->size > widest ? type->size : widest;
        list += length;
    } while (*list++);
    record->size = round_up(record->size, widest);
    return NULL;
}

static const char *read_used(const char *list, record *record)
{
    do {
        char *end;
        long field = strtol(list, &end, 10);
        if (!isdigit((unsigned char)*list) || (*end && *end != ',') || field >= record->field_count)
            return "--use takes a list of the record's fields, counted from 0";
        if (record->used[field])
            return "--use names a field twice";
        record->used[field] = true;
        list = end;
    } while (*list++);
    return NULL;
}

const char *read_record(const char *types, const char *used, record *record)
{
    memset(record, 0, sizeof *record);
    const char *fault = read_types(types, record);
    if (!fault && used)
        fault = read_used(used, record);
    for (int field = 0; field < record->field_count; field++) {
        record->used[field] |= !used;
        record->used_bytes += record->used[field] ? record->types[field]->size : 0;
    }
    return fault;
}

size_t lay_out(const record *record, record_form form, uint32_t records, field_place *places)
{
    uint32_t packed = 0, start = 0;
    for (int field = 0; field < record->field_count; field++)
        packed += record->types[field]->size;
    for (int field = 0; field < record->field_count; field++) {
        uint32_t size = record->types[field]->size;
        field_place *place = &places[field];
        *place =
            (field_place){start, BLOCK * size, size, (uint16_t)size, record->types[field]->real};
        if (form == ARRAY_OF_STRUCTS) {
            place->start = record->offsets[field];
            place->block_stride = BLOCK * record->size;
            place->stride = record->size;
        } else if (form == BLOCKS_OF_BOTH) {
            place->block_stride = BLOCK * packed;
            start += BLOCK * size;
        } else {
            start += records * size + GAP_BETWEEN_ARRAYS;
        }
    }
    return form == ARRAY_OF_STRUCTS ? (size_t)records * record->size
           : form == BLOCKS_OF_BOTH ? (size_t)records * packed
                                    : start;
}
