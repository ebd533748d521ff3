#include "tools/layouts/records.h"

static void update_structs(record *records)
{
    for (int i = 0; i < RECORDS; i++) {
        records[i].first += RECORD_INCREMENT;
        records[i].second += RECORD_INCREMENT;
    }
}

static void update_struct_of_arrays(record_arrays *records)
{
    for (int i = 0; i < RECORDS; i++) {
        records->first[i] += RECORD_INCREMENT;
        records->second[i] += RECORD_INCREMENT;
    }
}

static void update_arrays(int32_t *restrict first, int32_t *restrict second)
{
    for (int i = 0; i < RECORDS; i++) {
        first[i] += RECORD_INCREMENT;
        second[i] += RECORD_INCREMENT;
    }
}

void update_records_on_cpu(void *memory, record_form form)
{
    record_arrays *arrays = memory;
    if (form == ARRAY_OF_STRUCTS)
        update_structs(memory);
    else if (form == STRUCT_OF_ARRAYS)
        update_struct_of_arrays(arrays);
    else
        update_arrays(arrays->first, arrays->second);
}

bool records_were_updated(const void *memory, record_form form, int times)
{
    const record *structs = memory;
    const record_arrays *arrays = memory;
    int32_t total = times * RECORD_INCREMENT;
    for (int i = 0; i < RECORDS; i++) {
        record found = form == ARRAY_OF_STRUCTS
                           ? structs[i]
                           : (record){arrays->first[i], arrays->second[i], arrays->third[i], false};
        if (found.first != total || found.second != total || found.third != 0)
            return false;
    }
    return true;
}
