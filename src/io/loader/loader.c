/* The entry points of loaders and their batches. */
#include "io/loader/loader.h"

#include "base/params.h"
#include "base/quota.h"
#include "base/sizes.h"
#include "io/handle.h"
#include "io/loader/file.h"
#include <stdatomic.h>
#include <stdlib.h>

/* With a GPU's codec, about so many are waiting for it at any time. */
#define CUDA_EXTRA_THREADS 2

typedef enum stage {
    READING_HEADERS,
    HAS_SHAPES,
    READING_PIXELS
} stage;

struct pxw_batch {
    pxw_loader *loader;
    pxw_load_params load;
    batch_file *files;
    size_t count;
    /* One for each member of the crew. They are the batch's own because pixels may be queued on
     * them, which the caller can then wait for while the crew goes on. */
    pxw_io **handles;

    stage stage;
    errand errand;
    void *mark; /* Of the caller's stream. */
    atomic_bool mark_passed, closing;
};

void pxw_loader_params_init(pxw_loader_params *params, size_t size)
{
    params_init(params, size, &(pxw_loader_params){.size = sizeof *params});
}

/* Where the threads are faster than a card's engines, they run out of files while those have many
 * to do. */
static bool keep_engines_busy(void *codec)
{
    return codec && cuda_decode_waiting(codec);
}

pxw_status pxw_loader_create(pxw_io *io, const pxw_loader_params *params, pxw_loader **loader)
{
    if (!io || !loader)
        return io ? REFUSE(&io->fault, "loader is NULL") : PXW_ERROR_ARGUMENT;
    *loader = NULL;
    pxw_loader_params ours = {.size = sizeof ours};
    pxw_load_params load;
    pxw_load_params_init(&load, sizeof load);
    TRY(params_read(&io->fault, "pxw_loader_params", &ours, params));
    TRY(params_read(&io->fault, "pxw_load_params", &load, ours.load));
    if (ours.threads < 0 || ours.threads > MAX_THREADS)
        return REFUSE(&io->fault, "threads is %d, but must be from 0 to %d", ours.threads,
                      MAX_THREADS);
    *loader = calloc(1, sizeof **loader);
    if (!*loader)
        return OUT_OF_MEMORY(&io->fault);
    (*loader)->params = ours;
    (*loader)->load = load;
    int threads = ours.threads ? ours.threads : usable_cores();
    threads += ours.codec ? CUDA_EXTRA_THREADS : 0;
    crew_begin(&(*loader)->crew, threads < MAX_THREADS ? threads : MAX_THREADS, keep_engines_busy,
               ours.codec);
    return PXW_OK;
}

void pxw_loader_destroy(pxw_loader *loader)
{
    if (loader && crew_is_here(&loader->crew))
        crew_end(&loader->crew);
    free(loader);
}

const char *pxw_loader_error(const pxw_loader *loader)
{
    return loader ? loader->fault.message : "loader is NULL";
}

static bool goes_on(void *batch, double share_of_file)
{
    (void)share_of_file;
    return !((pxw_batch *)batch)->closing;
}

/* NULL if the file has failed, or does so now. */
static pxw_io *handle_for(pxw_batch *batch, int member, batch_file *file)
{
    pxw_io **io = &batch->handles[member];
    if (!*io) {
        *io = pxw_io_create();
        pxw_io_set_progress(*io, goes_on, batch);
        pxw_io_set_cuda_codec(*io, batch->loader->params.codec, PXW_NO_STREAM);
    }
    if (!*io && file->status == PXW_OK)
        file_fail(file, PXW_ERROR_MEMORY, NULL);
    return file->status == PXW_OK ? *io : NULL;
}

static void read_header(void *shared, int member, size_t number)
{
    pxw_batch *batch = shared;
    pxw_io *io = handle_for(batch, member, &batch->files[number]);
    if (io)
        file_read_header(&batch->files[number], io, batch->load);
}

static void read_pixels(void *shared, int member, size_t number)
{
    pxw_batch *batch = shared;
    batch_file *file = &batch->files[number];
    pxw_io *io = handle_for(batch, member, file);
    if (!io)
        return;
    pxw_status status = batch->mark_passed ? PXW_OK : cuda_mark_wait(&io->fault, batch->mark);
    if (status != PXW_OK) {
        file_fail(file, status, pxw_io_error(io));
        return;
    }
    batch->mark_passed = true;
    file_queue_pixels(file, io, batch->load, batch->loader->params.alike,
                      batch->load.channels != batch->loader->load.channels);
}

static void begin(pxw_batch *batch, stage stage)
{
    bool headers = stage == READING_HEADERS;
    if (headers && batch->loader->channels_differ)
        batch->load.channels = 3;
    batch->stage = stage;
    batch->errand =
        (errand){headers ? read_header : read_pixels, batch, batch->count, .urgent = headers};
    crew_add(&batch->loader->crew, &batch->errand);
}

pxw_status loader_check_call(pxw_loader *loader, const char *name, bool given)
{
    if (!crew_is_here(&loader->crew))
        return REFUSE(&loader->fault, "a loader cannot be used in a forked child");
    return given ? PXW_OK : REFUSE(&loader->fault, "%s is NULL", name);
}

static pxw_status check_turn(pxw_batch *batch, stage least, stage most, const char *name,
                             const void *array)
{
    if (!batch)
        return PXW_ERROR_ARGUMENT;
    TRY(loader_check_call(batch->loader, name, array || batch->count == 0));
    if (batch->stage < least || batch->stage > most)
        return REFUSE(&batch->loader->fault,
                      "a batch takes its shapes, is decoded once, and is then waited for");
    return PXW_OK;
}

pxw_status pxw_batch_open(pxw_loader *loader, const pxw_source *sources, size_t count,
                          pxw_batch **batch)
{
    if (batch)
        *batch = NULL;
    if (!loader)
        return PXW_ERROR_ARGUMENT;
    TRY(loader_check_call(loader, batch ? "sources" : "batch", batch && (sources || count == 0)));
    pxw_batch *made = calloc(1, sizeof *made);
    batch_file *files = calloc(count + 1, sizeof *files);
    pxw_io **handles = (pxw_io **)calloc((size_t)loader->crew.size + 1, sizeof(pxw_io *));
    if (!made || !files || !handles) {
        free(made), free(files), free((void *)handles);
        return OUT_OF_MEMORY(&loader->fault);
    }
    *made = (pxw_batch){loader, loader->load, files, count, .handles = handles};
    for (size_t i = 0; i < count; i++)
        files[i].source = sources[i];
    begin(made, READING_HEADERS);
    *batch = made;
    return PXW_OK;
}

static pxw_status wait_for_errand(pxw_batch *batch)
{
    pxw_loader *loader = batch->loader;
    return crew_wait(&loader->crew, &batch->errand, loader->params.progress, loader->params.user)
               ? PXW_OK
               : CANCELLED(&loader->fault);
}

static bool channels_must_change(const pxw_batch *batch)
{
    pxw_loader *loader = batch->loader;
    for (size_t i = 0; !batch->load.channels && i < batch->count; i++) {
        int32_t channels = batch->files[i].image.channels;
        loader->first_channels = loader->first_channels ? loader->first_channels : channels;
        loader->channels_differ |= channels && channels != loader->first_channels;
    }
    return loader->channels_differ && !batch->load.channels;
}

static void make_types_alike(pxw_batch *batch)
{
    size_t votes[PXW_BF16 + 1] = {0};
    for (size_t i = 0; i < batch->count; i++)
        votes[batch->files[i].image.type]++;
    pxw_type most = PXW_U8;
    for (pxw_type type = PXW_U8; type <= PXW_BF16; type++)
        most = votes[type] >= votes[most] ? type : most;
    for (size_t i = 0; i < batch->count; i++)
        batch->files[i].image.type = batch->files[i].image.type ? most : PXW_TYPE_AUTO;
}

pxw_status pxw_batch_shapes(pxw_batch *batch, pxw_image *shapes)
{
    TRY(check_turn(batch, READING_HEADERS, HAS_SHAPES, "shapes", shapes));
    TRY(wait_for_errand(batch));
    if (batch->loader->params.alike) {
        if (channels_must_change(batch))
            begin(batch, READING_HEADERS);
        TRY(wait_for_errand(batch));
        make_types_alike(batch);
    }
    batch->stage = HAS_SHAPES;
    for (size_t i = 0; i < batch->count; i++)
        shapes[i] = batch->files[i].image;
    return PXW_OK;
}

pxw_status pxw_batch_draft(pxw_batch *batch, const pxw_size *sizes)
{
    TRY(check_turn(batch, HAS_SHAPES, HAS_SHAPES, "sizes", sizes));
    for (size_t i = 0; i < batch->count; i++)
        batch->files[i].draft = sizes[i];
    begin(batch, READING_HEADERS);
    return PXW_OK;
}

pxw_status pxw_batch_decode(pxw_batch *batch, const pxw_image *views, const pxw_box *needed,
                            void *stream)
{
    TRY(check_turn(batch, HAS_SHAPES, HAS_SHAPES, "views", views));
    pxw_loader *loader = batch->loader;
    cuda_mark_free(batch->mark);
    batch->mark = NULL;
    if (loader->params.codec)
        TRY(cuda_mark_stream(&(cuda_client){loader->params.codec, stream, &loader->fault},
                             &batch->mark));
    for (size_t i = 0; i < batch->count; i++) {
        batch_file *file = &batch->files[i];
        file->needed = needed ? needed[i] : (pxw_box){0, 0, file->image.width, file->image.height};
        file->image = views[i];
    }
    begin(batch, READING_PIXELS);
    return PXW_OK;
}

pxw_status pxw_batch_wait(pxw_batch *batch)
{
    TRY(check_turn(batch, READING_PIXELS, READING_PIXELS, "batch", batch));
    TRY(wait_for_errand(batch));
    pxw_status status = PXW_OK;
    for (int member = 0; member <= batch->loader->crew.size; member++) {
        pxw_io *io = batch->handles[member];
        pxw_status waited = io ? pxw_wait_for_pixels(io) : PXW_OK;
        if (waited != PXW_OK)
            status = FAIL(&batch->loader->fault, waited, "%s", pxw_io_error(io));
    }
    return status;
}

void pxw_batch_close(pxw_batch *batch)
{
    /* A fork may have caught its memory in any state. */
    if (!batch || !crew_is_here(&batch->loader->crew))
        return;
    batch->closing = true;
    crew_withdraw(&batch->loader->crew, &batch->errand);
    for (int member = 0; member <= batch->loader->crew.size; member++)
        pxw_io_destroy(batch->handles[member]);
    for (size_t i = 0; i < batch->count; i++)
        file_free(&batch->files[i]);
    cuda_mark_free(batch->mark);
    free((void *)batch->handles);
    free(batch->files);
    free(batch);
}

static const batch_file *file_of(const pxw_batch *batch, size_t number)
{
    static const batch_file none = {.status = PXW_ERROR_ARGUMENT,
                                    .error = "the batch has no such file"};
    return batch && number < batch->count ? &batch->files[number] : &none;
}

pxw_status pxw_batch_status(const pxw_batch *batch, size_t file, const char **message)
{
    const batch_file *found = file_of(batch, file);
    if (message)
        *message = found->error ? found->error : found->status ? "out of memory" : "";
    return found->status;
}

const pxw_colour *pxw_batch_colour(const pxw_batch *batch, size_t file)
{
    const batch_file *found = file_of(batch, file);
    return found->is_described ? &found->colour : NULL;
}

const char *pxw_batch_warning(const pxw_batch *batch, size_t file, size_t index)
{
    const batch_file *found = file_of(batch, file);
    return index < found->warning_count ? found->warnings[index] : NULL;
}
