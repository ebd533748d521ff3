/* Takes files one by one through the caller's hooks.
 *
 * Each thread has a few of the caller's handles. Pixels that a core decodes are there at once, so
 * one thread takes such a file from start to end while it is in the cache. While a GPU has a file,
 * the thread goes on with its other handles. */
#include "base/params.h"
#include "base/sizes.h"
#include "io/gpu_views.h"
#include "io/loader/file.h"
#include "io/loader/loader.h"
#include <stdatomic.h>

/* A card's engines gain nothing from more files than so many for each thread. */
#define MOST_SEATS 16

typedef struct tour {
    const pxw_loader *loader;
    const pxw_source *sources;
    size_t count, threads;
    pxw_file_hooks hooks;
    atomic_size_t taken;
} tour;

/* A handle, and the file that it is decoding. */
typedef struct seat {
    size_t handle, file;
    bool busy;
} seat;

void pxw_file_hooks_init(pxw_file_hooks *hooks, size_t size)
{
    params_init(hooks, size, &(pxw_file_hooks){.size = sizeof *hooks});
}

static void begin(const tour *tour, seat *seat, size_t file)
{
    const pxw_file_hooks *hooks = &tour->hooks;
    pxw_io *io = hooks->handles[seat->handle];
    pxw_image image = {0};
    pxw_status status = source_open(&tour->sources[file], io, &tour->loader->load, &image);
    if (!hooks->opened(hooks->user, file, seat->handle, status, &image) || status != PXW_OK)
        return;
    status = pxw_queue_pixels(io, &image);
    seat->file = file;
    seat->busy = status == PXW_OK;
    if (status != PXW_OK)
        hooks->decoded(hooks->user, file, seat->handle, status);
}

static void finish(const tour *tour, seat *seat)
{
    const pxw_file_hooks *hooks = &tour->hooks;
    hooks->decoded(hooks->user, seat->file, seat->handle,
                   pxw_wait_for_pixels(hooks->handles[seat->handle]));
    seat->busy = false;
}

/* Ends the files that are ready, and then begins one or waits for one. False if none is left. */
static bool take_turn(tour *tour, seat *seats, size_t count)
{
    seat *vacant = NULL, *oldest = NULL;
    for (seat *seat = seats; seat < seats + count; seat++) {
        if (seat->busy && gpu_views_are_written(tour->hooks.handles[seat->handle]))
            finish(tour, seat);
        if (!seat->busy)
            vacant = vacant ? vacant : seat;
        else if (!oldest || seat->file < oldest->file)
            oldest = seat;
    }
    size_t file = vacant ? tour->taken++ : tour->count;
    if (file < tour->count)
        begin(tour, vacant, file);
    else if (oldest)
        finish(tour, oldest);
    return file < tour->count || oldest;
}

static void take_files(void *shared, int member, size_t thread)
{
    (void)member;
    tour *tour = shared;
    seat seats[MOST_SEATS];
    size_t count = 0;
    for (size_t handle = thread; handle < tour->hooks.handle_count && count < MOST_SEATS;
         handle += tour->threads)
        seats[count++] = (seat){.handle = handle};
    while (take_turn(tour, seats, count))
        continue;
}

pxw_status pxw_loader_each(pxw_loader *loader, const pxw_source *sources, size_t count,
                           const pxw_file_hooks *hooks)
{
    if (!loader)
        return PXW_ERROR_ARGUMENT;
    TRY(loader_check_call(loader, "sources", sources || count == 0));
    tour tour = {loader, sources, count, .hooks.size = sizeof tour.hooks};
    TRY(params_read(&loader->fault, "pxw_file_hooks", &tour.hooks, hooks));
    TRY(loader_check_call(loader, "a hook", tour.hooks.opened && tour.hooks.decoded));
    size_t handles = tour.hooks.handle_count;
    TRY(loader_check_call(loader, "handles", tour.hooks.handles));
    if (handles == 0)
        return REFUSE(&loader->fault, "handle_count is 0, but must be at least 1");
    for (size_t i = 0; i < handles; i++)
        TRY(loader_check_call(loader, "a handle", tour.hooks.handles[i]));
    if (count == 0)
        return PXW_OK;

    /* The caller's thread is the last of them, so a single file starts no other. */
    tour.threads = smaller((size_t)loader->crew.size, smaller(handles, count));
    errand others = {take_files, &tour, tour.threads - 1, .urgent = true};
    crew_add(&loader->crew, &others);
    take_files(&tour, 0, tour.threads - 1);
    crew_withdraw(&loader->crew, &others);
    return PXW_OK;
}
