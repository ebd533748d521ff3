/* Describes the images of a list to a kernel: the size of each, and where its samples lie.
 *
 * The table travels among the launch's arguments. So it needs no memory, the caller's array is free
 * when the call returns, and a graph can capture it. It holds some hundreds of images. */
#pragma once

#include "cuda/runtime/launch.cuh"

/* A channel follows it for each of the table's columns. */
struct alignas(pxw_channel) table_entry {
    uint32_t first_block, blocks;
    uint32_t width, height;

    /* The job has an offset from the listed channel where it would have a pointer. */
    DEVICE_FUNCTION pxw_channel channel(int column, const void *offset) const
    {
        pxw_channel own = reinterpret_cast<const pxw_channel *>(this + 1)[column];
        own.data = static_cast<char *>(own.data) + reinterpret_cast<ptrdiff_t>(offset);
        return own;
    }
};

struct image_table {
    /* CUDA takes 32,764 bytes of arguments, of which the job has the rest. */
    static constexpr int BYTES = 30000;
    int count, entry_size;
    uint32_t blocks;
    uint32_t blocks_each; /* 0 if they differ. */
    alignas(table_entry) char bytes[BYTES];

    __host__ __device__ const table_entry &operator[](int index) const
    {
        return *reinterpret_cast<const table_entry *>(bytes + index * entry_size);
    }

    /* For a grid in which the blocks of all images follow each other along x. */
    DEVICE_FUNCTION int image_of(uint32_t block) const
    {
        if (blocks_each > 0)
            return block / blocks_each;
        int low = 0;
        for (int high = count; high - low > 1;) {
            int middle = (low + high) / 2;
            (*this)[middle].first_block <= block ? low = middle : high = middle;
        }
        return low;
    }
};

template <class Job>
struct with_table : Job {
    image_table table;

    /* The table is large, so only what is filled in is ever set. */
    explicit with_table(const Job &job) : Job(job) {}
};

/* The channels of lists that a table holds. */
class table_columns
{
  public:
    /* Gives the column's number, and turns `data`, which is in the first image, into its offset. */
    int add(const pxw_image &list, int channel, void *&data)
    {
        const void *first = view_channel_of(&list, 0, channel).data;
        data = offset_address(nullptr, bytes_between(first, data));
        for (int c = 0; c < count; c++)
            if (column[c].list == &list && column[c].channel == channel)
                return c;
        column[count] = {&list, channel};
        return count++;
    }

    static int capacity(int columns)
    {
        return image_table::BYTES / int(sizeof(table_entry) + columns * sizeof(pxw_channel));
    }

    /* Enters as many images of a batch, from `first` on, as there is room for. `describe(size)`
     * gives the entry of an image of that size, but for its first block. */
    template <class Describe>
    void fill(image_table &table, const pxw_image &batch, int32_t first, Describe describe) const
    {
        table.entry_size = sizeof(table_entry) + count * sizeof(pxw_channel);
        table.blocks = table.count = 0;
        for (int32_t i = first; i < view_count(&batch) && table.count < capacity(count); i++) {
            table_entry entry = describe(*view_size_of(&batch, i));
            if (entry.blocks > INT32_MAX - table.blocks)
                break;
            entry.first_block = table.blocks;
            table.blocks += entry.blocks;
            table.blocks_each = i == first || entry.blocks == table.blocks_each ? entry.blocks : 0;
            char *place = table.bytes + table.count++ * table.entry_size;
            memcpy(place, &entry, sizeof entry);
            for (int c = 0; c < count; c++) {
                pxw_channel own = view_channel_of(column[c].list, i, column[c].channel);
                memcpy(place + sizeof entry + c * sizeof own, &own, sizeof own);
            }
        }
    }

  private:
    struct {
        const pxw_image *list;
        int channel;
    } column[8];
    int count = 0;
};
