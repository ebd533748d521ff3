/* A thread for each record, as anyone would write it first. */
#include "tools/layouts/records.h"

namespace
{

constexpr int THREADS = 256;

__device__ int own_record()
{
    return blockIdx.x * THREADS + threadIdx.x;
}

__global__ void update_structs(record *records)
{
    records[own_record()].first += RECORD_INCREMENT;
    records[own_record()].second += RECORD_INCREMENT;
}

__global__ void update_struct_of_arrays(record_arrays *records)
{
    records->first[own_record()] += RECORD_INCREMENT;
    records->second[own_record()] += RECORD_INCREMENT;
}

__global__ void update_arrays(int32_t *__restrict__ first, int32_t *__restrict__ second)
{
    first[own_record()] += RECORD_INCREMENT;
    second[own_record()] += RECORD_INCREMENT;
}

} // namespace

void update_records_on_gpu(void *memory, record_form form)
{
    auto *arrays = static_cast<record_arrays *>(memory);
    if (form == ARRAY_OF_STRUCTS)
        update_structs<<<RECORDS / THREADS, THREADS>>>(static_cast<record *>(memory));
    else if (form == STRUCT_OF_ARRAYS)
        update_struct_of_arrays<<<RECORDS / THREADS, THREADS>>>(arrays);
    else
        update_arrays<<<RECORDS / THREADS, THREADS>>>(arrays->first, arrays->second);
}
