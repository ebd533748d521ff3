#include "cpu/sort/bundle.h"

typedef struct transfer {
    const bundle *bundle;
    const accessor *image;
    bool loading;
    plane_content content;
    const key_rule *rule;
    void *const *plane;
    int planes;
    size_t size, chunk_size; /* Of an element in bytes, and of a chunk in pixels. */
} transfer;

int content_planes(plane_content content, const accessor *image)
{
    if (content == CONTENT_WORDS)
        return format_words(view_format(&image->view));
    return content == CONTENT_CHANNELS || content == CONTENT_BYTES ? image->view.channels : 1;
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
    if (transfer->content == CONTENT_BYTES) {
        (transfer->loading ? chunk_read : chunk_write)(image, chunk, plane, false);
        return;
    }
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

static void move_listed(const transfer *transfer)
{
    chunk chunk;
    chunk.size = transfer->bundle->point_count;
    chunk.points = transfer->bundle->points;
    chunk.run_count = 0;
    move_chunk(transfer, &chunk, transfer->plane);
}

static void move_in_order(const transfer *transfer)
{
    const bundle *bundle = transfer->bundle;
    int32_t width = transfer->image->view.width;
    size_t length = (size_t)bundle->extent.length, lines = (size_t)bundle->line_count;
    size_t at_once = bundle->pitch == length ? lines : 1;
    for (size_t line = 0; line < lines; line += at_once) {
        size_t first = line_start(bundle->lines, bundle->first_line + (int32_t)line) +
                       (size_t)bundle->extent.first;
        chunk chunk;
        for (size_t done = 0; done < at_once * length; done += chunk.size) {
            void *plane[MAX_VALUES] = {0};
            for (int p = 0; p < transfer->planes; p++)
                plane[p] =
                    (char *)transfer->plane[p] + (line * bundle->pitch + done) * transfer->size;
            chunk_in_order(&chunk, first + done,
                           smaller(at_once * length - done, transfer->chunk_size), width,
                           transfer->image->access.flat);
            move_chunk(transfer, &chunk, plane);
        }
    }
}

/* Whether the bundle is all the columns of an image with no gap between its rows. */
static bool tiles_are_runs(const transfer *transfer)
{
    const line_set *lines = transfer->bundle->lines;
    return lines->slope == 0 && !lines->backward && transfer->bundle->line_count == lines->width &&
           transfer->image->access.flat;
}

/* A tile has a row for each position, and a column for each line. */
static void tile_at(chunk *tile, const transfer *transfer, size_t offset, size_t rows)
{
    const bundle *bundle = transfer->bundle;
    const line_set *lines = bundle->lines;
    tile->size = rows * (size_t)bundle->line_count;
    tile->points = NULL;
    tile->run_count = 0;
    if (rows > 0 && tiles_are_runs(transfer)) {
        tile->run[tile->run_count++] =
            (run){0, bundle->extent.first + (int32_t)offset, (uint32_t)tile->size, 0};
        return;
    }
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
    size_t most_rows = smaller(transfer->chunk_size / columns / 16 * 16,
                               tiles_are_runs(transfer) ? SIZE_MAX : MAX_RUNS);
    chunk_planes room;
    void *staged[] = PLANES_OF(room);
    chunk tiles[2];
    tile_at(&tiles[0], transfer, 0, smaller(most_rows, length));
    for (size_t offset = 0, now = 0; offset < length; offset += most_rows, now = !now) {
        size_t rows = smaller(most_rows, length - offset);
        tile_at(&tiles[!now], transfer, offset + rows, smaller(most_rows, length - offset - rows));
        chunk_prefetch(transfer->image, &tiles[!now]);
        if (transfer->loading)
            move_chunk(transfer, &tiles[now], staged);
        for (int p = 0; p < transfer->planes; p++) {
            char *straight = (char *)transfer->plane[p] + offset * transfer->size;
            if (transfer->loading)
                kernels->transpose(straight, bundle->pitch, staged[p], columns, rows, columns,
                                   transfer->size);
            else
                kernels->transpose(staged[p], columns, straight, bundle->pitch, columns, rows,
                                   transfer->size);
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
    /* Row y goes to line (y - base_row) % line_count, which leaves each column rotated. */
    int64_t base_row;
    int32_t rotation[CHUNK]; /* What undoes that, or on storing does it. */
} shear;

static void shear_begin(shear *shear, const bundle *bundle, interval columns, bool loading)
{
    line_set lines = *bundle->lines;
    shear->bundle = bundle;
    shear->columns = columns;
    shear->rows = rows_over(bundle, columns);
    shear->rest = (interval){0};
    int32_t left = (int32_t)columns.begin, last = (int32_t)(columns.end - 1 - left);
    int32_t most = lines_drift(&lines, lines.slope < 0 ? left : left + last);
    shear->base_row = (int64_t)bundle->first_line - most;
    /* lines_drift() by steps from the left, which stay within 32 bits. */
    int32_t fraction = lines_drift_fraction(&lines, left),
            at_left = most - lines_drift(&lines, left);
    for (int32_t i = 0; i <= last && bundle->line_count > 1; i++) {
        int32_t down = at_left - ((fraction + i * lines.slope) >> 16);
        shear->rotation[i] = loading ? down : bundle->line_count * CHUNK - down;
    }
}

static void next_chunk(shear *shear, chunk *chunk, size_t most)
{
    chunk->points = NULL;
    chunk->size = 0;
    chunk->run_count = 0;
    while (chunk->size < most && chunk->run_count < MAX_RUNS) {
        interval *rest = &shear->rest;
        if (rest->begin < rest->end) {
            size_t length = smaller((size_t)(rest->end - rest->begin), most - chunk->size);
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

/* `left` is the column at which the planes begin. */
static void shear_chunk(const transfer *transfer, const shear *shear, const chunk *chunk,
                        int64_t left)
{
    const bundle *bundle = shear->bundle;
    chunk_planes room;
    void *staged[] = PLANES_OF(room);
    if (transfer->loading)
        move_chunk(transfer, chunk, staged);
    for (const run *run = chunk->run; run < chunk->run + chunk->run_count; run++) {
        size_t line = (uint32_t)(run->y - shear->base_row) % (uint32_t)bundle->line_count;
        size_t offset = (line * bundle->pitch + (size_t)(run->x - left)) * transfer->size;
        for (int p = 0; p < transfer->planes; p++) {
            char *in_plane = (char *)transfer->plane[p] + offset;
            char *in_chunk = (char *)staged[p] + run->offset * transfer->size;
            memcpy(transfer->loading ? in_plane : in_chunk, transfer->loading ? in_chunk : in_plane,
                   run->length * transfer->size);
        }
    }
    if (!transfer->loading)
        move_chunk(transfer, chunk, staged);
}

static void rotate_columns(const transfer *transfer, const shear *shear, int64_t left)
{
    const bundle *bundle = shear->bundle;
    size_t offset = (size_t)(shear->columns.begin - left) * transfer->size;
    for (int p = 0; p < transfer->planes && bundle->line_count > 1 && bundle->lines->slope != 0;
         p++)
        transfer->image->kernels->rotate_columns(
            (char *)transfer->plane[p] + offset, bundle->pitch, (size_t)bundle->line_count,
            (size_t)(shear->columns.end - shear->columns.begin), shear->rotation, transfer->size);
}

static void reverse_lines(const transfer *transfer)
{
    const bundle *bundle = transfer->bundle;
    for (int p = 0; p < transfer->planes; p++)
        for (size_t line = 0; line < (size_t)bundle->line_count; line++)
            transfer->image->kernels->reverse((char *)transfer->plane[p] +
                                                  line * bundle->pitch * transfer->size,
                                              (size_t)bundle->extent.length, transfer->size);
}

static void move_shallow(const transfer *transfer)
{
    const bundle *bundle = transfer->bundle;
    bool backward = bundle->lines->backward;
    int64_t left = lines_mirror(bundle->lines, bundle->extent.first) -
                   (backward ? bundle->extent.length - 1 : 0);
    if (backward && !transfer->loading)
        reverse_lines(transfer);
    for (interval rest = {left, left + bundle->extent.length}; rest.begin < rest.end;
         rest.begin += CHUNK) {
        shear shear;
        chunk chunks[2];
        shear_begin(&shear, bundle, intersect(rest, (interval){rest.begin, rest.begin + CHUNK}),
                    transfer->loading);
        if (!transfer->loading)
            rotate_columns(transfer, &shear, left);
        next_chunk(&shear, &chunks[0], transfer->chunk_size);
        for (int now = 0; chunks[now].size > 0; now = !now) {
            next_chunk(&shear, &chunks[!now], transfer->chunk_size);
            chunk_prefetch(transfer->image, &chunks[!now]);
            shear_chunk(transfer, &shear, &chunks[now], left);
        }
        if (transfer->loading)
            rotate_columns(transfer, &shear, left);
    }
    if (backward && transfer->loading)
        reverse_lines(transfer);
}

/* Runs of a pixel or two would not pay, so a few steep lines are followed down the image instead.
 */
static bool is_too_thin(const transfer *transfer)
{
    int32_t count = transfer->bundle->line_count;
    return count == 1 || (count < 4 && !tiles_are_runs(transfer));
}

static void move_bundle(transfer transfer)
{
    transfer.planes = content_planes(transfer.content, transfer.image);
    transfer.size = content_size(transfer.content);
    transfer.chunk_size = transfer.content == CONTENT_BYTES ? 4 * CHUNK : CHUNK;
    bundle bundle = *transfer.bundle;
    line_set lines = *bundle.lines;
    accessor transposed;
    if (lines.steep && !bundle.points && is_too_thin(&transfer)) {
        transposed = accessor_transposed(transfer.image, transfer.loading);
        lines.width = transposed.view.width, lines.height = transposed.view.height;
        lines.steep = false;
        bundle.lines = &lines;
        transfer.bundle = &bundle;
        transfer.image = &transposed;
    }
    if (bundle.points)
        move_listed(&transfer);
    else if (lines_are_straight(&lines))
        move_in_order(&transfer);
    else
        (lines.steep ? move_steep : move_shallow)(&transfer);
}

void bundle_load(const bundle *bundle, const accessor *image, plane_content content,
                 const key_rule *rule, void *const plane[])
{
    move_bundle((transfer){bundle, image, true, content, rule, .plane = plane});
}

void bundle_store(const bundle *bundle, const accessor *image, plane_content content,
                  void *const plane[])
{
    move_bundle((transfer){bundle, image, false, content, NULL, .plane = plane});
}
