/* Describes the images of a list to a kernel: an entry for each, and where its samples lie.
 *
 * The table travels among the launch's arguments. So it needs no memory, the caller's array is free
 * when the call returns, and a graph can capture it. It holds some hundreds of images. */
#pragma once

#include "cuda/runtime/launch.cuh"

/* CUDA takes 32,764 bytes of arguments, of which the job has the rest. */
constexpr int TABLE_BYTES = 30720;

/* A channel follows each entry for each of the table's columns. */
template <class Entry, int Bytes>
struct image_table {
    static_assert(sizeof(Entry) % alignof(pxw_channel) == 0);
    int count, entry_size;
    alignas(pxw_channel) char bytes[Bytes];

    __host__ __device__ const Entry &operator[](int index) const
    {
        return *reinterpret_cast<const Entry *>(bytes + index * entry_size);
    }
};

/* The job has an offset from the listed channel where it would have a pointer. */
template <class Entry>
DEVICE_FUNCTION pxw_channel listed_channel(const Entry &entry, int column, const void *offset)
{
    pxw_channel own = reinterpret_cast<const pxw_channel *>(&entry + 1)[column];
    own.data = static_cast<char *>(own.data) + reinterpret_cast<ptrdiff_t>(offset);
    return own;
}

/* For a grid in which the blocks of all images follow each other along x. */
struct table_entry {
    uint32_t first_block, blocks;
    uint32_t width, height;
};

struct block_table : image_table<table_entry, TABLE_BYTES> {
    uint32_t blocks;
    uint32_t blocks_each; /* 0 if they differ. */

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

template <class Job, class Table = block_table>
struct with_table : Job {
    Table table;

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

    static constexpr int capacity(int columns, size_t entry_size = sizeof(table_entry))
    {
        return TABLE_BYTES / int(entry_size + columns * sizeof(pxw_channel));
    }

    /* Appends the entry of an image, unless the table is full. */
    template <class Entry, int Bytes>
    bool enter(image_table<Entry, Bytes> &table, int32_t image, const Entry &entry) const
    {
        table.entry_size = sizeof entry + count * sizeof(pxw_channel);
        if ((table.count + 1) * table.entry_size > Bytes)
            return false;
        char *place = table.bytes + table.count++ * table.entry_size;
        memcpy(place, &entry, sizeof entry);
        for (int c = 0; c < count; c++) {
            pxw_channel own = view_channel_of(column[c].list, image, column[c].channel);
            memcpy(place + sizeof entry + c * sizeof own, &own, sizeof own);
        }
        return true;
    }

    /* Enters as many images of a batch, from `first` on, as there is room for. `describe(size)`
     * gives the entry of an image of that size, but for its first block. */
    template <class Describe>
    void fill(block_table &table, const pxw_image &batch, int32_t first, Describe describe) const
    {
        table.blocks = table.count = 0;
        for (int32_t i = first; i < view_count(&batch); i++) {
            table_entry entry = describe(*view_size_of(&batch, i));
            entry.first_block = table.blocks;
            if (entry.blocks > INT32_MAX - table.blocks || !enter(table, i, entry))
                return;
            table.blocks += entry.blocks;
            table.blocks_each = i == first || entry.blocks == table.blocks_each ? entry.blocks : 0;
        }
    }

  private:
    struct {
        const pxw_image *list;
        int channel;
    } column[8];
    int count = 0;
};
