/* Jobs on the places of pixels: numbering them, and moving them through the table of a curve.
 *
 * The image is gone through along its rows. A row meets some thousands of lines, and the next rows
 * meet the same ones a place further on, so the other side of the move stays in the cache. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

#define TASK_PIXELS ((size_t)1 << 18)

typedef struct table_move {
    const machine *machine;
    const backend_job *job;
    const pxw_image *image, *row;
    size_t tasks_an_image;
} table_move;

void number_pixels(const pxw_image *indices)
{
    uint32_t *next = indices->channel[0].data, pixels = (uint32_t)view_pixels(indices);
    for (int32_t image = 0; image < view_count(indices); image++)
        for (uint32_t i = 0; i < pixels; i++)
            *next++ = i;
}

static inline __attribute__((always_inline)) void move_sized(char *row, const uint32_t *places,
                                                             size_t count, chunk_planes *words,
                                                             bool back, size_t size)
{
    for (size_t i = 0; i < count; i++) {
        char *there = row + (places[i] & ~AFTER_GAP) * size;
        for (size_t byte = 0; byte < size; byte += sizeof(uint32_t)) {
            void *here = &words->plane[byte / sizeof(uint32_t)][i];
            memcpy(back ? here : there + byte, back ? there + byte : here,
                   smaller(size, sizeof(uint32_t)));
        }
    }
}

static inline __attribute__((always_inline)) void move_words(const pxw_channel *row,
                                                             const uint32_t *places, size_t count,
                                                             chunk_planes *words, bool back)
{
#pragma GCC unroll 5
    for (size_t size = 1; size <= 16; size *= 2)
        if ((size_t)row->pixel_stride == size)
            move_sized(row->data, places, count, words, back, size);
}

static void mark_gaps(uint32_t *gaps, const uint32_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (places[i] & AFTER_GAP)
            __atomic_fetch_or(&gaps[(places[i] & ~AFTER_GAP) / 32], 1U << places[i] % 32,
                              __ATOMIC_RELAXED);
}

static void move_part(void *shared, size_t task, int worker)
{
    (void)worker;
    const table_move *move = shared;
    const backend_job *job = move->job;
    bool back = job->kind == JOB_PUT_BACK;
    int32_t index = (int32_t)(task / move->tasks_an_image);
    accessor image = (back ? accessor_for_writing : accessor_for_reading)(&move->machine->kernels,
                                                                          move->image, index);
    pxw_channel row = view_image(move->row, index).channel[0];
    size_t first = task % move->tasks_an_image * TASK_PIXELS;
    size_t end = smaller(first + TASK_PIXELS, view_pixels(move->image));
    chunk_planes words = {0};
    void *word[] = PLANES_OF(words);
    for (chunk chunk; first < end; first += chunk.size) {
        chunk_in_order(&chunk, first, smaller(CHUNK, end - first), image.view.width,
                       image.access.flat);
        const uint32_t *places = job->table.places + first;
        if (back) {
            move_words(&row, places, chunk.size, &words, true);
            chunk_write_words(&image, &chunk, word, false);
        } else {
            chunk_read_words(&image, &chunk, word, false);
            move_words(&row, places, chunk.size, &words, false);
        }
        if (job->lines.gaps && index == 0)
            mark_gaps(job->lines.gaps, places, chunk.size);
    }
}

void move_through_table(const machine *machine, const backend_job *job)
{
    bool back = job->kind == JOB_PUT_BACK;
    size_t pixels = view_pixels(&job->source), count = (size_t)view_count(&job->source);
    table_move move = {machine, job, back ? &job->destination : &job->source,
                       back ? &job->source : &job->destination, divide_up(pixels, TASK_PIXELS)};
    if (job->lines.gaps)
        memset(job->lines.gaps, 0, gaps_size(pixels));
    pool_run(machine->pool, machine_workers(machine, pixels * count, COUNTED_PIXELS_A_WORKER),
             move.tasks_an_image * count, move_part, &move);
}
