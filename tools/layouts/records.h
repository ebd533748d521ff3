/* The classic experiment: add 10 to some fields of many records, held in several forms. A form is
 * only data, the place of each field, so the same code runs them all. */
#ifndef PIXWEFT_LAYOUTS_RECORDS_H
#define PIXWEFT_LAYOUTS_RECORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MAX_FIELDS = 64,
    BLOCK = 64, /* Records in a block, so that even a field of one byte fills a line of cache. */
    RECORD_INCREMENT = 10
};

typedef enum record_form {
    ARRAY_OF_STRUCTS,
    STRUCT_OF_ARRAYS,
    BLOCKS_OF_BOTH,
    /* The very memory of the struct of arrays, timed again. Any difference is noise. */
    PLAIN_ARRAYS,
    RECORD_FORMS,
    RIVAL_FORMS = PLAIN_ARRAYS
} record_form;

extern const char *const record_form_names[RECORD_FORMS];

typedef struct field_type {
    const char *name;
    uint32_t size;
    bool real;
} field_type;

typedef struct record {
    const field_type *types[MAX_FIELDS];
    bool used[MAX_FIELDS];
    int field_count;
    uint32_t offsets[MAX_FIELDS], size; /* As C lays the struct out. */
    uint32_t used_bytes;
} record;

/* The field of record i lies at start + i / BLOCK * block_stride + i % BLOCK * stride. */
typedef struct field_place {
    uint32_t start, block_stride, stride;
    uint16_t size;
    bool real;
} field_place;

/* All that an update needs to know. */
typedef struct record_update {
    field_place fields[MAX_FIELDS];
    int field_count;
    uint32_t records; /* A multiple of BLOCK. */
} record_update;

/* Reads lists such as "f32,f32,u8" and "0,1", where NULL uses every field. Returns what is wrong
 * with them, or NULL. */
const char *read_record(const char *types, const char *used, record *record);

/* Gives the place of every field, and returns the bytes that all of them take. */
size_t lay_out(const record *record, record_form form, uint32_t records, field_place *places);

void update_records_on_cpu(unsigned char *memory, const record_update *update);

/* Queued on CUDA's default stream. */
void update_records_on_gpu(unsigned char *memory, const record_update *update);

#ifdef __cplusplus
}
#endif

#endif
