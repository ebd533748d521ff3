#include "cuda/sort/listed_rows.cuh"

static void list_view(listed_sort &work, table_columns &columns, int number, const pxw_image &batch)
{
    word_view &view = work.numbered(work, number);
    /* The channels of packed pixels all follow from the first. */
    bool packed = access_of_batch(&batch, 0, access_for_writing).path == ACCESS_PACKED;
    for (int c = 0; c < batch.channels && batch.images; c++)
        work.column[number][c] = columns.add(batch, packed ? 0 : c, view.channel[c].data);
}

static pxw_status launch_on_part(const cuda_device &gpu, void (*kernel)(listed_sort),
                                 launch_shape shape, int lines_a_block, const sort_job &part,
                                 int32_t &done)
{
    listed_sort work({views_of(part)});
    table_columns columns;
    memset(work.column, -1, sizeof work.column);
    list_view(work, columns, work.SOURCE, part.source);
    list_view(work, columns, work.SOURCE + 1, part.source);
    list_view(work, columns, work.SOURCE + 2, part.destination);
    columns.fill(work.table, part.source, 0, [&](const pxw_image &size) {
        return table_entry{0, divide_up<uint32_t>(size.height, lines_a_block), uint32_t(size.width),
                           uint32_t(size.height)};
    });
    done += work.table.count;
    shape.blocks = work.table.blocks;
    return launch(gpu, kernel, shape, work);
}

pxw_status launch_on_lines(const cuda_device &gpu, void (*evenly_spaced)(sort_views),
                           void (*listed)(listed_sort), launch_shape shape, int lines_a_block,
                           const sort_job &job)
{
    int32_t count = view_count(&job.source);
    if (!job.source.images && !job.destination.images) {
        shape.blocks = dim3(divide_up<uint32_t>(lines_count(&job.lines), lines_a_block), 1, count);
        return launch(gpu, evenly_spaced, shape, views_of(job));
    }
    for (int32_t done = 0; done < count;)
        TRY(launch_on_part(gpu, listed, shape, lines_a_block,
                           part_of(job, done, table_columns::capacity(1)), done));
    return PXW_OK;
}
