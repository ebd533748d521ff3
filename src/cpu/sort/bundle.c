#include "cpu/sort/bundle.h"

typedef struct transfer {
    const bundle *bundle;
    const accessor *image;
    bool loading;
    plane_content content;
    const key_rule *rule;
    void *const *plane;
    int planes;
} transfer;

int content_planes(plane_content content, const accessor *image)
{
    if (content == CONTENT_WORDS)
        return format_words(view_format(&image->view));
    return content == CONTENT_CHANNELS ? image->view.channels : 1;
}

size_t lines_breadth(const line_set *lines, size_t count)
{
    size_t major = (size_t)lines_major_size(lines);
    if (lines->slope == 0)
        return major;
    size_t rate = (size_t)(lines->slope < 0 ? -lines->slope : lines->slope);
    return smaller(major, divide_up(((size_t)lines_minor_size(lines) + count - 1) << 16, rate));
}

static void move_chunk(const transfer *transfer, const chunk *chunk, void *const plane[])
{
    const accessor *image = transfer->image;
    if (transfer->content == CONTENT_WORDS || transfer->content == CONTENT_CHANNELS) {
        (transfer->loading ? chunk_read_words : chunk_write_words)(
            image, chunk, plane, transfer->content == CONTENT_CHANNELS);
        return;
    }
    chunk_planes room;
    void *word[] = PLANES_OF(room);
    chunk_read_words(image, chunk, word, false);
    if (transfer->content == CONTENT_KEYS)
        image->kernels->make_keys(plane[0], word, chunk->size, transfer->rule);
    else
        image->kernels->make_verdicts(plane[0], word, chunk->size, view_format(&image->view));
}

/* Rows and the whole image are straight already. */
static void move_in_order(const transfer *transfer)
{
    const bundle *bundle = transfer->bundle;
    const accessor *image = transfer->image;
    int32_t width = bundle->lines->width;
    size_t first = (size_t)bundle->first_line * (size_t)width + (size_t)bundle->extent.first;
    size_t count = (size_t)bundle->line_count * (size_t)bundle->extent.length;
    chunk chunk;
    for (size_t done = 0; done < count; done += chunk.size) {
        void *plane[MAX_VALUES] = {0};
        for (int p = 0; p < transfer->planes; p++)
            plane[p] = (uint32_t *)transfer->plane[p] + done;
        chunk_in_order(&chunk, first + done, smaller(count - done, CHUNK), width,
                       image->access.flat);
        move_chunk(transfer, &chunk, plane);
    }
}

/* A tile has a row for each position, and a column for each line. */
static void tile_at(chunk *tile, const bundle *bundle, size_t offset, size_t rows)
{
    const line_set *lines = bundle->lines;
    tile->size = rows * (size_t)bundle->line_count;
    tile->run_count = 0;
    for (size_t row = 0; row < rows; row++) {
        int32_t y = lines_mirror(lines, bundle->extent.first + (int32_t)(offset + row));
        int64_t left = (int64_t)bundle->first_line - lines_drift(lines, y);
        int64_t begin = left > 0 ? left : 0, end = left + bundle->line_count;
        end = end < lines->width ? end : lines->width;
        if (begin < end)
            tile->run[tile->run_count++] =
                (run){(int32_t)begin, y, (uint32_t)(end - begin),
                      (uint32_t)((int64_t)row * bundle->line_count + begin - left)};
    }
}

static void move_steep(const transfer *transfer)
{
    const bundle *bundle = transfer->bundle;
    const kernels *kernels = transfer->image->kernels;
    size_t columns = (size_t)bundle->line_count, length = (size_t)bundle->extent.length;
    size_t most_rows = smaller(CHUNK / columns / 16 * 16, MAX_RUNS);
    chunk_planes room;
    void *staged[] = PLANES_OF(room);
    chunk tiles[2];
    tile_at(&tiles[0], bundle, 0, smaller(most_rows, length));
    for (size_t offset = 0, now = 0; offset < length; offset += most_rows, now = !now) {
        size_t rows = smaller(most_rows, length - offset);
        tile_at(&tiles[!now], bundle, offset + rows, smaller(most_rows, length - offset - rows));
        chunk_prefetch(transfer->image, &tiles[!now]);
        if (transfer->loading)
            move_chunk(transfer, &tiles[now], staged);
        for (int p = 0; p < transfer->planes; p++) {
            uint32_t *straight = (uint32_t *)transfer->plane[p] + offset;
            if (transfer->loading)
                kernels->transpose(straight, bundle->pitch, staged[p], columns, rows, columns);
            else
                kernels->transpose(staged[p], columns, straight, bundle->pitch, columns, rows);
        }
        if (!transfer->loading)
            move_chunk(transfer, &tiles[now], staged);
    }
}

typedef struct interval {
    int64_t begin, end;
} interval;

static interval intersect(interval a, interval b)
{
    return (interval){a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
}

/* The columns in which shallow lines pass through row `y`. */
static interval columns_in_row(const bundle *bundle, int64_t y)
{
    const line_set *lines = bundle->lines;
    if (lines->slope == 0)
        return (interval){0, lines->width};
    int64_t least = bundle->first_line - y;
    int64_t entry = lines->slope < 0 ? 1 - least - bundle->line_count : least;
    return (interval){lines_reach(lines, entry), lines_reach(lines, entry + bundle->line_count)};
}

static interval rows_over(const bundle *bundle, interval columns)
{
    const line_set *lines = bundle->lines;
    int64_t left = bundle->first_line - (int64_t)lines_drift(lines, (int32_t)columns.begin);
    int64_t right = bundle->first_line - (int64_t)lines_drift(lines, (int32_t)columns.end - 1);
    interval rows = {left < right ? left : right,
                     (left < right ? right : left) + bundle->line_count};
    return intersect(rows, (interval){0, lines->height});
}

/* At most CHUNK columns of a shallow bundle, and how far their runs have been dealt into chunks. */
typedef struct shear {
    const bundle *bundle;
    interval columns, rows;
    interval rest; /* Of the row before those that are left. */
    /* Where each column's pixel in row `base_row` would be in a plane. */
    int64_t base_row;
    uint32_t offset[CHUNK];
} shear;

static void shear_begin(shear *shear, const bundle *bundle, interval columns)
{
    const line_set *lines = bundle->lines;
    shear->bundle = bundle;
    shear->columns = columns;
    shear->rows = rows_over(bundle, columns);
    shear->rest = (interval){0};
    int64_t least =
        lines_drift(lines, (int32_t)(lines->slope < 0 ? columns.end - 1 : columns.begin));
    shear->base_row = bundle->first_line - least;
    for (int32_t x = (int32_t)columns.begin; x < columns.end; x++)
        shear->offset[x - columns.begin] =
            (uint32_t)((lines_drift(lines, x) - least) * (int64_t)bundle->pitch +
                       (lines_mirror(lines, x) - bundle->extent.first));
}

static void next_chunk(shear *shear, chunk *chunk)
{
    chunk->size = 0;
    chunk->run_count = 0;
    while (chunk->size < CHUNK && chunk->run_count < MAX_RUNS) {
        interval *rest = &shear->rest;
        if (rest->begin < rest->end) {
            size_t length = smaller((size_t)(rest->end - rest->begin), CHUNK - chunk->size);
            chunk->run[chunk->run_count++] =
                (run){(int32_t)rest->begin, (int32_t)shear->rows.begin - 1, (uint32_t)length,
                      (uint32_t)chunk->size};
            chunk->size += length;
            rest->begin += (int64_t)length;
        } else if (shear->rows.begin < shear->rows.end) {
            *rest = intersect(shear->columns, columns_in_row(shear->bundle, shear->rows.begin++));
        } else {
            return;
        }
    }
}

static void shear_chunk(const transfer *transfer, const shear *shear, const chunk *chunk)
{
    chunk_planes room;
    void *staged[] = PLANES_OF(room);
    ptrdiff_t line_size = (ptrdiff_t)(shear->bundle->pitch * sizeof(uint32_t));
    if (transfer->loading)
        move_chunk(transfer, chunk, staged);
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        const uint32_t *offsets = shear->offset + (run->x - shear->columns.begin);
        for (int p = 0; p < transfer->planes; p++) {
            uint32_t *straight =
                offset_address(transfer->plane[p], (run->y - shear->base_row) * line_size);
            if (transfer->loading)
                scatter_values(straight, (uint32_t *)staged[p] + run->offset, offsets, run->length);
            else
                gather_values((uint32_t *)staged[p] + run->offset, straight, offsets, UINT32_MAX,
                              run->length);
        }
    }
    if (!transfer->loading)
        move_chunk(transfer, chunk, staged);
}

static void move_shallow(const transfer *transfer)
{
    const bundle *bundle = transfer->bundle;
    line_extent extent = bundle->extent;
    int64_t left = lines_mirror(bundle->lines, extent.first) -
                   (bundle->lines->backward ? extent.length - 1 : 0);
    for (interval all = {left, left + extent.length}; left < all.end; left += CHUNK) {
        shear shear;
        chunk chunks[2];
        shear_begin(&shear, bundle, intersect(all, (interval){left, left + CHUNK}));
        next_chunk(&shear, &chunks[0]);
        for (int now = 0; chunks[now].size > 0; now = !now) {
            next_chunk(&shear, &chunks[!now]);
            chunk_prefetch(transfer->image, &chunks[!now]);
            shear_chunk(transfer, &shear, &chunks[now]);
        }
    }
}

static void move(transfer transfer)
{
    const line_set *lines = transfer.bundle->lines;
    transfer.planes = content_planes(transfer.content, transfer.image);
    if (lines->whole || lines_are_rows(lines))
        move_in_order(&transfer);
    else
        (lines->steep ? move_steep : move_shallow)(&transfer);
}

void bundle_load(const bundle *bundle, const accessor *image, plane_content content,
                 const key_rule *rule, void *const plane[])
{
    move((transfer){bundle, image, true, content, rule, plane, 0});
}

void bundle_store(const bundle *bundle, const accessor *image, plane_content content,
                  void *const plane[])
{
    move((transfer){bundle, image, false, content, NULL, plane, 0});
}
