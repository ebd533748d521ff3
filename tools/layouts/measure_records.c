/* Races the forms of a record, at sizes from the first cache to main memory. */
#include "tools/layouts/results.h"
#include <err.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_A_SIZE 0.08

enum {
    CPU_LINE = 64,
    GPU_SECTOR = 32,
    SMALLEST_BYTES = 4096
};

/* Records in one form. */
typedef struct trial {
    const device *device;
    pxw_image memory;
    field_place places[MAX_FIELDS];
    record_update update;
    uint64_t updates;
} trial;

static void begin_trial(trial *trial, const device *device, const record *record, record_form form,
                        int32_t count)
{
    *trial = (struct trial){.device = device, .update.records = (uint32_t)count};
    trial->memory = new_bytes(device, lay_out(record, form, (uint32_t)count, trial->places));
    for (int field = 0; field < record->field_count; field++)
        if (record->used[field])
            trial->update.fields[trial->update.field_count++] = trial->places[field];
}

static void run_trial(void *data)
{
    trial *trial = data;
    trial->updates++;
    ON_GPU(trial->device, update_records_on_gpu, update_records_on_cpu)
    (trial->memory.channel[0].data, &trial->update);
}

/* Writes what a field holds after so many updates. The sums are small enough to be exact. */
static void put_total(unsigned char *at, const field_place *place, uint64_t updates)
{
    uint64_t total = updates * RECORD_INCREMENT;
    const void *value = place->real        ? (place->size == 4 ? (void *)&(float){(float)total}
                                                               : (void *)&(double){(double)total})
                        : place->size == 1 ? (void *)&(uint8_t){(uint8_t)total}
                        : place->size == 2 ? (void *)&(uint16_t){(uint16_t)total}
                        : place->size == 4 ? (void *)&(uint32_t){(uint32_t)total}
                                           : (void *)&total;
    memcpy(at, value, place->size);
}

/* Whether every field of every record holds its total: the first block's, one by one, and the later
 * blocks' by being the same as the first. */
static bool holds_totals(const unsigned char *memory, const record *record, const trial *trial)
{
    for (int field = 0; field < record->field_count; field++) {
        const field_place *place = &trial->places[field];
        unsigned char total[sizeof(uint64_t)];
        put_total(total, place, record->used[field] ? trial->updates : 0);
        for (size_t i = 0; i < BLOCK; i++)
            if (memcmp(memory + place->start + i * place->stride, total, place->size) != 0)
                return false;
        /* Where fields share their blocks, the first one's comparison covers them all. */
        bool shares_blocks = place->block_stride > (size_t)BLOCK * place->size;
        const unsigned char *first = memory + place->start;
        size_t later_bytes = (size_t)(trial->update.records / BLOCK - 1) * place->block_stride;
        if ((field == 0 || !shares_blocks) &&
            memcmp(first, first + place->block_stride, later_bytes) != 0)
            return false;
    }
    return true;
}

static void end_trial(trial *trial, const record *record, record_form form)
{
    const device *device = trial->device;
    if (device->gpu) {
        pxw_image fetched = new_image(device, trial->memory, PXW_PLANAR, PXW_PINNED);
        check(device, pxw_convert(device->context, &trial->memory, &fetched));
        pxw_image_free(device->context, &trial->memory);
        trial->memory = fetched;
    }
    if (!holds_totals(trial->memory.channel[0].data, record, trial))
        errx(EXIT_FAILURE, "%s: the records hold wrong sums", record_form_names[form]);
    pxw_image_free(device->context, &trial->memory);
}

static void race_size(const device *device, const record *record, size_figures *size)
{
    trial trials[RIVAL_FORMS];
    contender contenders[RECORD_FORMS];
    for (record_form form = 0; form < RIVAL_FORMS; form++)
        begin_trial(&trials[form], device, record, form, size->records);
    for (record_form form = 0; form < RECORD_FORMS; form++)
        contenders[form] = (contender){
            run_trial, &trials[form == PLAIN_ARRAYS ? STRUCT_OF_ARRAYS : form], &size->forms[form]};
    race(device, contenders, RECORD_FORMS, SECONDS_A_SIZE);
    for (record_form form = 0; form < RIVAL_FORMS; form++)
        end_trial(&trials[form], record, form);
}

/* Counts the lines that one block's used fields lie in. No field crosses from one to the next. */
static double bytes_moved(const record *record, record_form form, uint32_t line)
{
    field_place places[MAX_FIELDS];
    (void)lay_out(record, form, BLOCK, places);
    int lines = 0;
    uint32_t last = UINT32_MAX;
    bool by_record = form == ARRAY_OF_STRUCTS;
    /* The fields are visited by rising address, so a line is new if it is not the last one. */
    for (int visit = 0; visit < BLOCK * record->field_count; visit++) {
        int field = by_record ? visit % record->field_count : visit / BLOCK;
        int i = by_record ? visit / record->field_count : visit % BLOCK;
        uint32_t own = (places[field].start + (uint32_t)i * places[field].stride) / line;
        if (record->used[field] && own != last) {
            lines++;
            last = own;
        }
    }
    return (double)lines * line / BLOCK;
}

record_figures measure_records(const device *device, const record *record, int32_t count)
{
    record_figures figures = {record, device->gpu ? GPU_SECTOR : CPU_LINE, .size_count = 1};
    for (record_form form = 0; form < RECORD_FORMS; form++)
        figures.moved[form] = bytes_moved(record, form, (uint32_t)figures.line);
    for (int32_t fewer = count / 2; figures.size_count < MAX_SIZES && fewer >= BLOCK &&
                                    (uint32_t)fewer * record->size >= SMALLEST_BYTES;
         fewer /= 2)
        figures.size_count++;
    for (int i = 0; i < figures.size_count; i++) {
        size_figures *size = &figures.sizes[i];
        size->records = (count >> (figures.size_count - 1 - i)) / BLOCK * BLOCK;
        show_progress(device, format_bytes((double)size->records * record->size).text);
        race_size(device, record, size);
    }
    return figures;
}
