/* Takes files one by one through the caller's hooks.
 *
 * One thread takes a file from start to end, while it is in the cache. Hooks may wait for a GPU or
 * a disk, so only more threads can put more files under way. */
#include "base/params.h"
#include "base/sizes.h"
#include "io/loader/file.h"
#include "io/loader/loader.h"
#include <stdatomic.h>

typedef struct tour {
    const pxw_loader *loader;
    const pxw_source *sources;
    size_t count;
    pxw_file_hooks hooks;
    atomic_size_t taken;
} tour;

void pxw_file_hooks_init(pxw_file_hooks *hooks, size_t size)
{
    params_init(hooks, size, &(pxw_file_hooks){.size = sizeof *hooks});
}

static void take_files(void *shared, int member, size_t handle)
{
    (void)member;
    tour *tour = shared;
    const pxw_file_hooks *hooks = &tour->hooks;
    pxw_io *io = hooks->handles[handle];
    for (size_t file; (file = tour->taken++) < tour->count;) {
        pxw_image image = {0};
        pxw_status status = source_open(&tour->sources[file], io, &tour->loader->load, &image);
        if (hooks->opened(hooks->user, file, handle, status, &image) && status == PXW_OK)
            hooks->decoded(hooks->user, file, handle, pxw_read_pixels(io, &image));
    }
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
    size_t threads = smaller((size_t)loader->crew.size, smaller(handles, count));
    errand others = {take_files, &tour, threads - 1, .urgent = true};
    crew_add(&loader->crew, &others);
    take_files(&tour, 0, threads - 1);
    crew_withdraw(&loader->crew, &others);
    return PXW_OK;
}
