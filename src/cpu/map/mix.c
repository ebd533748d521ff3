/* Blends two images. */
#include "cpu/chunk.h"
#include "cpu/machine.h"

#define PART COUNTED_PIXELS_A_WORKER

typedef struct mixing {
    const kernels *kernels;
    const mix_job *job;
    size_t parts; /* Of an image. */
} mixing;

/* Then their samples can be blended where they lie, with no care for channels. */
static bool are_packed_alike(const accessor *one, const accessor *other)
{
    const view_access *a = &one->access, *b = &other->access;
    return a->path == ACCESS_PACKED && b->path == ACCESS_PACKED && a->slots == one->view.channels &&
           b->slots == a->slots &&
           memcmp(a->slot_of, b->slot_of, (size_t)a->slots * sizeof *a->slot_of) == 0;
}

static void mix_part(void *shared, size_t task, int worker)
{
    (void)worker;
    const mixing *work = shared;
    int32_t index = (int32_t)(task / work->parts);
    accessor first = accessor_for_reading(work->kernels, &work->job->first, index);
    accessor second = accessor_for_reading(work->kernels, &work->job->second, index);
    accessor result = accessor_for_writing(work->kernels, &work->job->destination, index);
    bool flat = first.access.flat && second.access.flat && result.access.flat;
    bool alike = are_packed_alike(&first, &second) && are_packed_alike(&first, &result);
    chunk_planes room, second_room;
    void *plane[] = PLANES_OF(room), *second_plane[] = PLANES_OF(second_room);
    size_t at = task % work->parts * PART, end = smaller(at + PART, view_pixels(&result.view));
    for (chunk chunk; at < end; at += chunk.size) {
        chunk_in_order(&chunk, at, smaller(CHUNK, end - at), result.view.width, flat);
        if (alike && chunk_is_one_run(&chunk)) {
            work->kernels->mix(run_start(&result, chunk.run), run_start(&first, chunk.run),
                               run_start(&second, chunk.run),
                               chunk.size * (size_t)result.view.channels, work->job->weights,
                               result.view.type);
            continue;
        }
        chunk_read(&first, &chunk, plane, false);
        chunk_read(&second, &chunk, second_plane, false);
        for (int c = 0; c < result.view.channels; c++)
            work->kernels->mix(plane[c], plane[c], second_plane[c], chunk.size, work->job->weights,
                               result.view.type);
        chunk_write(&result, &chunk, plane, false);
    }
}

void mix_pixels(const machine *machine, const mix_job *job)
{
    size_t pixels = view_pixels(&job->destination), count = (size_t)view_count(&job->destination);
    mixing work = {&machine->kernels, job, divide_up(pixels, PART)};
    pool_run(machine->pool, machine_workers(machine, pixels * count, PART), work.parts * count,
             mix_part, &work);
}
