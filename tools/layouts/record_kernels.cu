/* The GPU's update: a thread for each record, as anyone would write it first. */
#include "tools/layouts/records.h"

namespace
{

constexpr unsigned THREADS = 256;

/* A thread loads so many fields before it stores any, as one compiled for the struct would. */
constexpr int FIELDS_AT_ONCE = 4;

__device__ uint64_t load(const unsigned char *at, int size)
{
    return size == 4   ? *reinterpret_cast<const uint32_t *>(at)
           : size == 8 ? *reinterpret_cast<const uint64_t *>(at)
           : size == 2 ? *reinterpret_cast<const uint16_t *>(at)
                       : *at;
}

__device__ void store_increased(unsigned char *at, const field_place &place, uint64_t bits)
{
    auto low = static_cast<uint32_t>(bits);
    if (place.size == 4)
        *reinterpret_cast<uint32_t *>(at) =
            place.real ? __float_as_uint(__uint_as_float(low) + RECORD_INCREMENT)
                       : low + RECORD_INCREMENT;
    else if (place.real)
        *reinterpret_cast<double *>(at) = __longlong_as_double(bits) + RECORD_INCREMENT;
    else if (place.size == 8)
        *reinterpret_cast<uint64_t *>(at) = bits + RECORD_INCREMENT;
    else if (place.size == 2)
        *reinterpret_cast<uint16_t *>(at) = static_cast<uint16_t>(low + RECORD_INCREMENT);
    else
        *at = static_cast<unsigned char>(low + RECORD_INCREMENT);
}

__global__ void update_records(unsigned char *memory, const __grid_constant__ record_update update)
{
    uint32_t own = blockIdx.x * THREADS + threadIdx.x;
    if (own >= update.records)
        return;
    for (int first = 0; first < update.field_count; first += FIELDS_AT_ONCE) {
        unsigned char *at[FIELDS_AT_ONCE] = {};
        uint64_t bits[FIELDS_AT_ONCE] = {};
#pragma unroll
        for (int i = 0; i < FIELDS_AT_ONCE; i++) {
            if (first + i == update.field_count)
                break;
            const field_place &place = update.fields[first + i];
            at[i] = memory +
                    (place.start + own / BLOCK * place.block_stride + own % BLOCK * place.stride);
            bits[i] = load(at[i], place.size);
        }
#pragma unroll
        for (int i = 0; i < FIELDS_AT_ONCE; i++) {
            if (first + i == update.field_count)
                break;
            store_increased(at[i], update.fields[first + i], bits[i]);
        }
    }
}

} // namespace

void update_records_on_gpu(unsigned char *memory, const record_update *update)
{
    update_records<<<(update->records + THREADS - 1) / THREADS, THREADS>>>(memory, *update);
}
