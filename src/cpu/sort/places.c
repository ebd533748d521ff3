/* Jobs on the places of pixels: numbering them, and moving them through the table of a curve.
 *
 * The image is gone through in tiles. A tile's row meets some hundreds of lines, and the next rows
 * meet the same ones a place further on, so the other side of the move stays in the cache, and its
 * pages in the TLB. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

#define TASK_PIXELS ((size_t)1 << 18)
#define TILE_WIDTH ((size_t)512)

typedef struct table_move {
    const machine *machine;
    const places_job *job;
    size_t tile_height, tiles_across, tiles_an_image;
} table_move;

void number_pixels(const pxw_image *indices)
{
    uint32_t *next = indices->channel[0].data, pixels = (uint32_t)view_pixels(indices);
    for (int32_t image = 0; image < view_count(indices); image++)
        for (uint32_t i = 0; i < pixels; i++)
            *next++ = i;
}

/* Returns all the places' bits. Those `ahead` will be wanted next. */
static inline __attribute__((always_inline)) uint32_t move_sized(char *row, const uint32_t *places,
                                                                 const uint32_t *ahead,
                                                                 size_t count, chunk_planes *words,
                                                                 bool back, size_t size)
{
    uint32_t all = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(row + (ahead[i] & ~AFTER_GAP) * size);
        all |= places[i];
        char *there = row + (places[i] & ~AFTER_GAP) * size;
#pragma GCC unroll 4
        for (size_t byte = 0; byte < size; byte += sizeof(uint32_t)) {
            void *here = &words->plane[byte / sizeof(uint32_t)][i];
            memcpy(back ? here : there + byte, back ? there + byte : here,
                   smaller(size, sizeof(uint32_t)));
        }
    }
    return all;
}

static inline __attribute__((always_inline)) uint32_t
move_words(const pxw_channel *row, const uint32_t *places, const uint32_t *ahead, size_t count,
           chunk_planes *words, bool back)
{
    switch (row->pixel_stride) {
    case 1:
        return move_sized(row->data, places, ahead, count, words, back, 1);
    case 2:
        return move_sized(row->data, places, ahead, count, words, back, 2);
    case 4:
        return move_sized(row->data, places, ahead, count, words, back, 4);
    case 8:
        return move_sized(row->data, places, ahead, count, words, back, 8);
    default:
        return move_sized(row->data, places, ahead, count, words, back, 16);
    }
}

static void mark_gaps(uint32_t *gaps, const uint32_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (places[i] & AFTER_GAP)
            __atomic_fetch_or(&gaps[(places[i] & ~AFTER_GAP) / 32], 1U << places[i] % 32,
                              __ATOMIC_RELAXED);
}

typedef struct tile_move {
    const places_job *job;
    accessor image;
    pxw_channel row;
    uint32_t *gaps;
    chunk_planes words;
} tile_move;

static void move_chunk(tile_move *move, const chunk *chunk, size_t first, size_t next)
{
    const uint32_t *places = move->job->places + first, *ahead = move->job->places + next;
    void *word[] = PLANES_OF(move->words);
    if (move->job->back) {
        move_words(&move->row, places, ahead, chunk->size, &move->words, true);
        chunk_write_words(&move->image, chunk, word, false);
        return;
    }
    chunk_read_words(&move->image, chunk, word, false);
    uint32_t all = move_words(&move->row, places, ahead, chunk->size, &move->words, false);
    if (all & AFTER_GAP && move->gaps)
        mark_gaps(move->gaps, places, chunk->size);
}

/* A narrow image's rows run on from each other, and a wide one's are fetched ahead. */
static void move_tile(void *shared, size_t task, int worker)
{
    (void)worker;
    const table_move *all = shared;
    const places_job *job = all->job;
    int32_t index = (int32_t)(task / all->tiles_an_image);
    tile_move move = {job,
                      (job->back ? accessor_for_writing : accessor_for_reading)(
                          &all->machine->kernels, &job->image, index),
                      view_image(&job->row, index).channel[0],
                      .gaps = index == 0 ? job->gaps : NULL};
    size_t width = (size_t)job->image.width, tile = task % all->tiles_an_image;
    size_t left = tile % all->tiles_across * TILE_WIDTH,
           top = tile / all->tiles_across * all->tile_height;
    size_t end = smaller(top + all->tile_height, (size_t)job->image.height) * width;
    chunk now, later;
    for (size_t first = top * width + left, next; first < end; first = next) {
        size_t most =
            width > TILE_WIDTH ? smaller(TILE_WIDTH, width - left) : smaller(CHUNK, end - first);
        chunk_in_order(&now, first, most, (int32_t)width, move.image.access.flat);
        next = first + (width > TILE_WIDTH ? width : now.size);
        bool fetches = width > TILE_WIDTH && next + width < end;
        if (fetches) {
            chunk_in_order(&later, next, most, (int32_t)width, move.image.access.flat);
            chunk_prefetch(&move.image, &later);
            for (size_t i = 0; i < most; i += CACHE_LINE / sizeof(uint32_t))
                __builtin_prefetch(job->places + next + width + i);
        }
        move_chunk(&move, &now, first, fetches ? next : first);
    }
}

void move_through_table(const machine *machine, const places_job *job)
{
    size_t pixels = view_pixels(&job->image), count = (size_t)view_count(&job->image);
    table_move move = {.machine = machine, .job = job};
    move.tile_height = TASK_PIXELS / smaller((size_t)job->image.width, TILE_WIDTH);
    move.tiles_across = divide_up((size_t)job->image.width, TILE_WIDTH);
    move.tiles_an_image =
        move.tiles_across * divide_up((size_t)job->image.height, move.tile_height);
    if (job->gaps)
        memset(job->gaps, 0, gaps_size(pixels));
    pool_run(machine->pool, machine_workers(machine, pixels * count, COUNTED_PIXELS_A_WORKER),
             move.tiles_an_image * count, move_tile, &move);
}
