/* Maps a source that is a mirrored or turned view, such as NumPy's `image[:, ::-1]` and `rot90`.
 * It is read in the order of its memory, and its planes are reversed or transposed in the cache. */
#include "cpu/map/mapping.h"

/* `from` is the source with left and right exchanged. */
static void map_mirrored(const mapping *mapping, const accessor *from, const accessor *to,
                         size_t first, size_t end)
{
    int32_t width = to->view.width;
    chunk_planes room;
    planes planes;
    for (chunk chunk, read; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(end - first, MAP_CHUNK), width, false);
        if (mapping->stream)
            chunk_cut_at_line(&chunk, to);
        read.size = chunk.size, read.points = NULL, read.run_count = chunk.run_count;
        for (int i = 0; i < chunk.run_count; i++) {
            run own = chunk.run[i];
            read.run[i] = (run){width - own.x - (int32_t)own.length, own.y, own.length,
                                (uint32_t)chunk.size - own.offset - own.length};
        }
        void *plane[] = PLANES_OF(room);
        if (!chunk_lend_planes(from, &read, plane))
            chunk_read(from, &read, plane, false);
        planes_begin(&planes, chunk.size);
        for (int c = 0; c < from->view.channels; c++)
            mapping->kernels->pick_samples(planes.plane[c], plane[c], NULL, chunk.size,
                                           from->sample_size);
        map_finish_chunk(mapping, &planes, to, &chunk, mapping->stream);
    }
}

static void chunk_of_box(chunk *chunk, size_t x, size_t y, size_t width, size_t height)
{
    chunk->size = width * height;
    chunk->points = NULL;
    chunk->run_count = width > 0 ? (int)height : 0;
    for (size_t i = 0; i < height; i++)
        chunk->run[i] = (run){(int32_t)x, (int32_t)(y + i), (uint32_t)width, (uint32_t)(i * width)};
}

/* `from` is the source with x and y exchanged. A tile of that fills a chunk's planes. Each task
 * takes the bands of tiles that begin among its pixels. */
static void map_transposed(const mapping *mapping, const accessor *from, const accessor *to,
                           size_t first, size_t end)
{
    size_t width = (size_t)to->view.width, height = (size_t)to->view.height;
    size_t size = (size_t)from->sample_size, across = MAX_RUNS, down = 4 * CHUNK / size / across;
    size_t at_once = CHUNK / across;
    chunk_planes room;
    void *tile[] = PLANES_OF(room);
    planes planes;
    chunk chunk;
    for (size_t top = divide_up(first, down * width) * down; top * width < end; top += down) {
        size_t rows = smaller(down, height - top);
        if (map_band_by_turning(mapping, from, to, top, rows))
            continue;
        for (size_t left = 0; left < width; left += across) {
            size_t columns = smaller(across, width - left), next = left + columns;
            size_t coming = smaller(across, width - next);
            chunk_of_box(&chunk, top, left, rows, columns);
            chunk_read(from, &chunk, tile, false);
            for (size_t y = 0; y < rows; y += at_once) {
                size_t some = smaller(at_once, rows - y);
                size_t asked = coming * y / rows;
                chunk_of_box(&chunk, top, next + asked, rows, coming * (y + some) / rows - asked);
                chunk_prefetch(from, &chunk);
                planes_begin(&planes, some * columns);
                for (int c = 0; c < from->view.channels; c++)
                    mapping->kernels->transpose(planes.plane[c], columns,
                                                (char *)tile[c] + y * size, rows, columns, some,
                                                size);
                chunk_of_box(&chunk, next, top + y, coming, some);
                chunk_prefetch(to, &chunk);
                chunk_of_box(&chunk, left, top + y, columns, some);
                map_finish_chunk(mapping, &planes, to, &chunk, false);
            }
        }
    }
}

bool map_turned(const mapping *mapping, const accessor *from, const accessor *to, size_t first,
                size_t end)
{
    for (int way = 1; way < 4; way++) {
        bool mirrors = way & 1, transposes = way & 2;
        pxw_image view = transposes ? view_transposed(&from->view) : from->view;
        if (mirrors)
            flip_view(&view, false);
        accessor turned = accessor_for_reading(mapping->kernels, &view, 0);
        if (turned.access.path == ACCESS_STRIDED)
            continue;
        if (transposes) {
            /* The mirror then exchanges rows of the destination, which costs nothing. */
            view = to->view;
            if (mirrors)
                flip_view(&view, true);
            accessor written = accessor_for_writing(mapping->kernels, &view, 0);
            map_transposed(mapping, &turned, &written, first, end);
        } else if (!map_by_shuffle(mapping, &turned, true, to, first, end)) {
            map_mirrored(mapping, &turned, to, first, end);
        }
        return true;
    }
    return false;
}
