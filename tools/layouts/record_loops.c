/* The CPU's update. It finishes a block before the next, so memory is crossed once in every form.
 */
#include "tools/layouts/records.h"

/* Neighbouring fields get a loop of their own, which the compiler makes vectors of. */
#define ADD_TO_BLOCK(type)                                                                         \
    do {                                                                                           \
        if (place->stride == sizeof(type)) {                                                       \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < BLOCK; i++)((type *)first)[i] +=        \
                RECORD_INCREMENT;                                                                  \
        } else {                                                                                   \
            _Pragma("GCC unroll 8") for (size_t i = 0, stride = place->stride; i < BLOCK; i++) *   \
                (type *)(first + i * stride) += RECORD_INCREMENT;                                  \
        }                                                                                          \
    } while (0)

static void update_block(unsigned char *first, const field_place *place)
{
    if (place->real && place->size == sizeof(float))
        ADD_TO_BLOCK(float);
    else if (place->real)
        ADD_TO_BLOCK(double);
    else if (place->size == sizeof(uint8_t))
        ADD_TO_BLOCK(uint8_t);
    else if (place->size == sizeof(uint16_t))
        ADD_TO_BLOCK(uint16_t);
    else if (place->size == sizeof(uint32_t))
        ADD_TO_BLOCK(uint32_t);
    else
        ADD_TO_BLOCK(uint64_t);
}

void update_records_on_cpu(unsigned char *memory, const record_update *update)
{
    for (size_t block = 0; block < update->records / BLOCK; block++) {
        for (int field = 0; field < update->field_count; field++) {
            const field_place *place = &update->fields[field];
            update_block(memory + place->start + block * place->block_stride, place);
        }
    }
}
