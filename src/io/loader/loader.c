/* Only the caller's thread may be able to allocate, as on a GPU's stream, and files that stayed
 * open meanwhile would run out of descriptors. So each is opened twice: for its shape, and for its
 * pixels. */
#include "base/params.h"
#include "base/quota.h"
#include "base/sizes.h"
#include "io/loader/crew.h"
#include <pixweft/loader.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* With a GPU's codec, about so many are waiting for it at any time. */
#define CUDA_EXTRA_THREADS 2
/* Files are read while the images of later ones are allocated, which takes a third as long. Each
 * share may have to wait for a stream, so they are few. */
#define FIRST_SHARE 32
#define SHARE_GROWTH 3
/* Of a run's progress. */
#define HEADERS_SHARE 0.05

typedef struct outcome {
    pxw_status status;
    char *error; /* NULL if there was no memory for it. */
    char **warnings;
    size_t warning_count;
    bool is_described;
    pxw_colour colour; /* It owns its profile. */
} outcome;

struct pxw_loader {
    fault fault;
    outcome *outcomes;
    size_t count;

    /* These last as long as a run. */
    pxw_loader_params params;
    const pxw_source *sources;
    pxw_image *images;
    crew crew;
};

void pxw_loader_params_init(pxw_loader_params *params, size_t size)
{
    params_init(params, size, &(pxw_loader_params){.size = sizeof *params});
}

pxw_loader *pxw_loader_create(void)
{
    return calloc(1, sizeof(pxw_loader));
}

static void forget_outcomes(pxw_loader *loader)
{
    for (size_t file = 0; file < loader->count; file++) {
        outcome *outcome = &loader->outcomes[file];
        while (outcome->warning_count > 0)
            free(outcome->warnings[--outcome->warning_count]);
        free((void *)outcome->warnings);
        free(outcome->error);
        free((void *)outcome->colour.profile);
    }
    free(loader->outcomes);
    loader->outcomes = NULL;
    loader->count = 0;
}

void pxw_loader_destroy(pxw_loader *loader)
{
    if (loader)
        forget_outcomes(loader);
    free(loader);
}

static void note(outcome *outcome, pxw_status status, const char *error)
{
    outcome->status = status;
    if (status != PXW_OK)
        outcome->error = strdup(error);
}

static bool add_warning(outcome *outcome, const char *warning)
{
    char **grown =
        (char **)realloc((void *)outcome->warnings, (outcome->warning_count + 1) * sizeof *grown);
    if (!grown)
        return false;
    outcome->warnings = grown;
    grown[outcome->warning_count] = strdup(warning);
    return grown[outcome->warning_count++];
}

static void describe(outcome *outcome, const pxw_colour *colour)
{
    void *profile = colour->profile_size ? malloc(colour->profile_size) : NULL;
    if (colour->profile_size && !profile) {
        outcome->status = PXW_ERROR_MEMORY;
        return;
    }
    outcome->colour = *colour;
    outcome->colour.profile =
        profile ? memcpy(profile, colour->profile, colour->profile_size) : NULL;
    outcome->is_described = true;
}

static pxw_status open_source(const pxw_loader *loader, pxw_io *io, size_t file, pxw_image *shape)
{
    const pxw_source *source = &loader->sources[file];
    const pxw_load_params *params = loader->params.load;
    return source->path ? pxw_open(io, source->path, params, shape)
                        : pxw_open_memory(io, source->data, source->size, params, shape);
}

static void find_shape(void *shared, pxw_io *io, size_t file)
{
    pxw_loader *loader = shared;
    const char *path = loader->sources[file].path;
    struct stat found;
    if (path && stat(path, &found) == 0 && S_ISFIFO(found.st_mode))
        note(&loader->outcomes[file], PXW_ERROR_ARGUMENT,
             "this is a pipe, whose content must be given in place of its path");
    else
        note(&loader->outcomes[file], open_source(loader, io, file, &loader->images[file]),
             pxw_io_error(io));
    if (loader->outcomes[file].status == PXW_OK)
        describe(&loader->outcomes[file], pxw_input_colour(io));
    if (loader->outcomes[file].status != PXW_OK)
        loader->images[file] = (pxw_image){0};
}

static void queue_pixels(void *shared, pxw_io *io, size_t file)
{
    pxw_loader *loader = shared;
    outcome *outcome = &loader->outcomes[file];
    if (outcome->status != PXW_OK)
        return;
    pxw_status status = open_source(loader, io, file, &(pxw_image){0});
    if (status == PXW_OK)
        status = pxw_queue_pixels(io, &loader->images[file]);
    for (size_t i = 0; status == PXW_OK && pxw_io_warning(io, i); i++)
        if (!add_warning(outcome, pxw_io_warning(io, i))) {
            outcome->status = PXW_ERROR_MEMORY;
            return;
        }
    note(outcome, status, pxw_io_error(io));
}

static pxw_status read_files(pxw_loader *loader)
{
    const pxw_loader_params *params = &loader->params;
    int threads = params->threads ? params->threads : usable_cores();
    crew *crew = &loader->crew;
    crew_task task = {.files = loader->count,
                      .threads = threads,
                      .work = find_shape,
                      .shared = loader,
                      .progress = params->progress,
                      .user = params->user,
                      .last_share = HEADERS_SHARE};
    crew_begin(crew, task);
    TRY(crew_finish(crew, false, &loader->fault));

    task.threads =
        (int)smaller((size_t)threads + (params->codec ? CUDA_EXTRA_THREADS : 0), MAX_THREADS);
    task.codec = params->codec;
    task.work = queue_pixels;
    task.first_share = HEADERS_SHARE;
    task.last_share = 1;
    crew_begin(crew, task);
    for (size_t first = 0, end = FIRST_SHARE; first < loader->count;
         first = end, end *= SHARE_GROWTH) {
        end = smaller(end, loader->count);
        if (!params->allocate(params->user, first, end - first, loader->images + first))
            return crew_finish(crew, true, &loader->fault);
        crew_allow(crew, end);
    }
    return crew_finish(crew, false, &loader->fault);
}

pxw_status pxw_loader_run(pxw_loader *loader, const pxw_source *sources, size_t count,
                          const pxw_loader_params *params)
{
    if (!loader)
        return PXW_ERROR_ARGUMENT;
    forget_outcomes(loader);
    pxw_loader_params_init(&loader->params, sizeof loader->params);
    TRY(params_read(&loader->fault, "pxw_loader_params", &loader->params, params));
    if (!loader->params.allocate || (count > 0 && !sources))
        return REFUSE(&loader->fault, "%s is NULL",
                      loader->params.allocate ? "sources" : "allocate");
    if (loader->params.threads < 0 || loader->params.threads > MAX_THREADS)
        return REFUSE(&loader->fault, "threads is %d, but must be from 0 to %d",
                      loader->params.threads, MAX_THREADS);
    if (count == 0)
        return PXW_OK;
    loader->sources = sources;
    loader->outcomes = calloc(count, sizeof *loader->outcomes);
    loader->count = loader->outcomes ? count : 0;
    loader->images = calloc(count, sizeof *loader->images);
    pxw_status status =
        loader->outcomes && loader->images ? read_files(loader) : OUT_OF_MEMORY(&loader->fault);
    free(loader->images);
    return status;
}

const char *pxw_loader_error(const pxw_loader *loader)
{
    return loader ? loader->fault.message : "loader is NULL";
}

pxw_status pxw_loader_status(const pxw_loader *loader, size_t file, const char **message)
{
    static const outcome unknown = {PXW_ERROR_ARGUMENT, .error = "the last run had no such file"};
    const outcome *outcome = loader && file < loader->count ? &loader->outcomes[file] : &unknown;
    if (message)
        *message = outcome->error ? outcome->error : outcome->status ? "out of memory" : "";
    return outcome->status;
}

const pxw_colour *pxw_loader_colour(const pxw_loader *loader, size_t file)
{
    bool known = loader && file < loader->count && loader->outcomes[file].is_described;
    return known ? &loader->outcomes[file].colour : NULL;
}

const char *pxw_loader_warning(const pxw_loader *loader, size_t file, size_t index)
{
    const outcome *outcome = loader && file < loader->count ? &loader->outcomes[file] : NULL;
    return outcome && index < outcome->warning_count ? outcome->warnings[index] : NULL;
}
