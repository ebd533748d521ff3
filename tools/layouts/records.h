/* The classic experiment: add 10 to two fields of many records, held in three forms. */
#ifndef PIXWEFT_LAYOUTS_RECORDS_H
#define PIXWEFT_LAYOUTS_RECORDS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RECORDS = 1 << 24,
    RECORD_INCREMENT = 10
};

typedef enum record_form {
    ARRAY_OF_STRUCTS,
    STRUCT_OF_ARRAYS,
    PLAIN_ARRAYS,
    RECORD_FORMS
} record_form;

typedef struct record {
    int32_t first, second, third;
    bool flag;
} record;

typedef struct record_arrays {
    int32_t first[RECORDS], second[RECORDS], third[RECORDS];
    bool flag[RECORDS];
} record_arrays;

/* `memory` has room for RECORDS records, and is used in the given form. Plain arrays lie where the
 * struct's would, but the code gets only their addresses. */
void update_records_on_cpu(void *memory, record_form form);

/* Queued on CUDA's default stream. */
void update_records_on_gpu(void *memory, record_form form);

/* Whether zeroed records in host memory have been updated so many times. */
bool records_were_updated(const void *memory, record_form form, int times);

#ifdef __cplusplus
}
#endif

#endif
