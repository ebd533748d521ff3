/* Batches of files on a loader's threads. */
#include "tests/io/makers.h"
#include <pixweft/loader.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define FILES 200

static pxw_loader_params defaults(int32_t threads)
{
    pxw_loader_params params;
    pxw_loader_params_init(&params, sizeof params);
    params.threads = threads;
    return params;
}

static pxw_loader *loader_of(pxw_loader_params params)
{
    pxw_loader *loader;
    cr_assert_eq(pxw_loader_create(test_io(), &params, &loader), PXW_OK);
    return loader;
}

static pxw_source source_of(bytes file)
{
    return (pxw_source){.data = file.data, .size = file.size};
}

/* File n is the one pixel n. */
static pxw_source *numbered_sources(void)
{
    pxw_source *sources = lasting(FILES * sizeof *sources);
    for (size_t n = 0; n < FILES; n++)
        sources[n] = source_of(then(TEXT("P5 1 1 255 "), bytes_of(&(uint8_t){(uint8_t)n}, 1)));
    return sources;
}

static pxw_batch *opened(pxw_loader *loader, const pxw_source *sources, size_t count)
{
    pxw_batch *batch;
    cr_assert_eq(pxw_batch_open(loader, sources, count, &batch), PXW_OK);
    return batch;
}

static pxw_image *begin_decoding(pxw_batch *batch, size_t count)
{
    pxw_image *images = lasting(count * sizeof *images);
    cr_assert_eq(pxw_batch_shapes(batch, images), PXW_OK);
    for (pxw_image *image = images; image < images + count; image++)
        if (image->width)
            *image = image_of(image->width, image->height, image->channels, image->type, NULL);
    cr_assert_eq(pxw_batch_decode(batch, images, NULL, NULL), PXW_OK);
    return images;
}

static uint8_t first_byte(const pxw_image *image)
{
    return *(const uint8_t *)image->channel[0].data;
}

Test(loader, a_bad_file_fails_alone)
{
    pxw_source *sources = numbered_sources();
    sources[31].path = "no such file";
    sources[32] = source_of(TEXT("P2 1 1 255 999 "));
    sources[97] = source_of(TEXT("P5 1 1 255 aP5 1 1 255 b"));
    for (int32_t threads = 0; threads <= 5; threads++) {
        pxw_loader *loader = loader_of(defaults(threads));
        pxw_batch *batch = opened(loader, sources, FILES);
        const pxw_image *images = begin_decoding(batch, FILES);
        cr_assert_eq(pxw_batch_wait(batch), PXW_OK);
        const char *message;
        cr_expect_eq(pxw_batch_status(batch, 31, &message), PXW_ERROR_FILE);
        cr_expect_str_eq(message, "No such file or directory");
        cr_expect_eq(pxw_batch_status(batch, 32, NULL), PXW_ERROR_DAMAGED);
        cr_expect(strstr(pxw_batch_warning(batch, 97, 0), "first of its frames"));
        for (size_t n = 0; n < FILES; n++)
            if (n != 31 && n != 32)
                cr_expect(pxw_batch_status(batch, n, NULL) == PXW_OK &&
                              first_byte(&images[n]) == n && !pxw_batch_warning(batch, n, n == 97),
                          "file %zu", n);
        cr_expect_eq(pxw_batch_status(batch, FILES, NULL), PXW_ERROR_ARGUMENT);
        pxw_batch_close(batch);
        pxw_loader_destroy(loader);
    }
}

Test(loader, batches_overlap_and_may_be_closed_at_any_stage)
{
    enum {
        BATCHES = 10,
        SIZE = FILES / BATCHES
    };
    const pxw_source *sources = numbered_sources();
    pxw_loader *loader = loader_of(defaults(3));
    pxw_batch *batch[BATCHES];
    const pxw_image *images[BATCHES];
    for (size_t b = 0; b < BATCHES; b++) {
        batch[b] = opened(loader, sources + b * SIZE, SIZE);
        images[b] = b == 2 ? NULL : begin_decoding(batch[b], SIZE);
        if (b == 2 || b == 5)
            pxw_batch_close(batch[b]);
    }
    for (size_t b = BATCHES; b-- > 0;) {
        if (b == 2 || b == 5)
            continue;
        cr_assert_eq(pxw_batch_wait(batch[b]), PXW_OK);
        for (size_t i = 0; i < SIZE; i++)
            cr_expect_eq(first_byte(&images[b][i]), b * SIZE + i);
        pxw_batch_close(batch[b]);
    }
    pxw_loader_destroy(loader);
}

Test(loader, unlike_files_can_be_made_alike)
{
    pxw_source gray = source_of(TEXT("P2 1 1 255 7 ")), deep = source_of(TEXT("P2 1 1 65535 514 "));
    pxw_source clear =
        source_of(save((pxw_image[]){pattern(1, 1, 4, PXW_U8)}, save_as(PXW_FORMAT_PNG)));
    pxw_loader_params params = defaults(2);
    params.alike = true;
    pxw_loader *loader = loader_of(params);
    pxw_batch *batch[] = {opened(loader, (pxw_source[]){gray, deep, gray}, 3),
                          opened(loader, (pxw_source[]){gray, clear}, 2), opened(loader, &deep, 1)};
    const pxw_image *first = begin_decoding(batch[0], 3), *second = begin_decoding(batch[1], 2);
    const pxw_image *third = begin_decoding(batch[2], 1);
    for (size_t b = 0; b < COUNT(batch); b++)
        cr_assert_eq(pxw_batch_wait(batch[b]), PXW_OK);
    EXPECT_U8(first[1], 1, 1, 1, 2);
    cr_expect(strstr(pxw_batch_warning(batch[0], 1, 0), "u16 samples are read as u8"));
    EXPECT_U8(second[0], 1, 1, 3, 7, 7, 7);
    cr_expect(!pxw_batch_warning(batch[1], 0, 0) && second[1].channels == 3);
    cr_expect(strstr(pxw_batch_warning(batch[1], 1, 0), "alpha is left out"));
    EXPECT_U16(third[0], 1, 1, 3, 514, 514, 514);
    for (size_t b = 0; b < COUNT(batch); b++)
        pxw_batch_close(batch[b]);
    pxw_loader_destroy(loader);
}

Test(loader, each_file_is_a_draft_for_its_own_size)
{
    pxw_source jpeg = source_of(make_jpeg((pxw_image[]){pattern(160, 80, 3, PXW_U8)}, BASELINE));
    pxw_loader *loader = loader_of(defaults(2));
    pxw_batch *batch = opened(loader, (pxw_source[]){jpeg, jpeg}, 2);
    cr_assert_eq(pxw_batch_shapes(batch, (pxw_image[2]){0}), PXW_OK);
    cr_assert_eq(pxw_batch_draft(batch, (pxw_size[]){{10, 5}, {40, 20}}), PXW_OK);
    const pxw_image *images = begin_decoding(batch, 2);
    cr_expect(pxw_batch_wait(batch) == PXW_OK && pxw_batch_status(batch, 0, NULL) == PXW_OK);
    cr_expect(images[0].width == 20 && images[1].width == 80);
    pxw_batch_close(batch);
    pxw_loader_destroy(loader);
}

static bool ends_the_wait(void *caller, double share)
{
    cr_expect(pthread_equal(pthread_self(), *(pthread_t *)caller) && share >= 0 && share < 1);
    return false;
}

Test(loader, a_cancelled_wait_can_be_taken_up_again)
{
    pxw_source *sources = numbered_sources();
    pxw_source slow =
        source_of(make_jpeg((pxw_image[]){pattern(600, 400, 3, PXW_U8)}, PROGRESSIVE));
    for (size_t n = 0; n < FILES / 4; n++)
        sources[n] = slow;
    pthread_t caller = pthread_self();
    pxw_loader_params params = defaults(1);
    params.progress = ends_the_wait;
    params.user = &caller;
    pxw_loader *loader = loader_of(params);
    pxw_batch *batch = opened(loader, sources, FILES);
    while (pxw_batch_shapes(batch, lasting(FILES * sizeof(pxw_image))) == PXW_ERROR_CANCELLED)
        continue;
    const pxw_image *images = begin_decoding(batch, FILES);
    int cancelled = 0;
    while (pxw_batch_wait(batch) == PXW_ERROR_CANCELLED)
        cancelled++;
    cr_expect(cancelled > 0 && first_byte(&images[FILES - 1]) == FILES - 1);
    pxw_batch_close(batch);
    pxw_loader_destroy(loader);
}

Test(loader, a_forked_child_is_refused_and_does_not_hang)
{
    pxw_loader *loader = loader_of(defaults(2));
    pxw_batch *batch = opened(loader, numbered_sources(), FILES);
    pid_t child = fork();
    bool refused = child == 0 && pxw_batch_wait(batch) == PXW_ERROR_ARGUMENT &&
                   strstr(pxw_loader_error(loader), "forked");
    pxw_batch_close(batch);
    pxw_loader_destroy(loader);
    if (child == 0)
        _exit(!refused);
    int status;
    cr_expect(waitpid(child, &status, 0) == child && status == 0);
}

enum {
    HANDLES = 5,
    PASSED_OVER = 40
};

/* What the hooks have seen. Each file's entries are its own, so they need no lock. */
typedef struct record {
    pxw_io *handles[HANDLES];
    size_t holder[HANDLES]; /* The file that has each. */
    uint8_t pixel[FILES];
    int opened[FILES], decoded[FILES];
    pxw_status status[FILES];
    bool mixed_up[FILES];
} record;

static bool give_view(void *user, size_t file, size_t handle, pxw_status status, pxw_image *image)
{
    record *record = user;
    record->holder[handle] = file;
    record->opened[file]++;
    record->status[file] = status;
    record->mixed_up[file] = status == PXW_OK && image->width != 1;
    *image = pxw_view_interleaved(&record->pixel[file], 1, 1, 0, PXW_GRAY, PXW_U8, PXW_HOST);
    return file != PASSED_OVER;
}

static void note_pixels(void *user, size_t file, size_t handle, pxw_status status)
{
    record *record = user;
    record->decoded[file]++;
    record->status[file] = status;
    record->mixed_up[file] |= record->holder[handle] != file ||
                              (pxw_io_warning(record->handles[handle], 0) != NULL) != (file == 97);
}

static pxw_file_hooks hooks_of(record *record, size_t handles)
{
    pxw_file_hooks hooks;
    pxw_file_hooks_init(&hooks, sizeof hooks);
    hooks.handles = record->handles;
    hooks.handle_count = handles;
    hooks.opened = give_view;
    hooks.decoded = note_pixels;
    hooks.user = record;
    return hooks;
}

Test(loader, each_file_goes_through_the_hooks_once)
{
    pxw_source *sources = numbered_sources();
    sources[31].path = "no such file";
    sources[32] = source_of(TEXT("P2 1 1 255 999 "));
    sources[97] = source_of(TEXT("P5 1 1 255 aP5 1 1 255 b"));
    for (int32_t turn = 0; turn < 3 * HANDLES; turn++) {
        record record = {0};
        for (int i = 0; i < HANDLES; i++)
            record.handles[i] = pxw_io_create();
        pxw_loader *loader = loader_of(defaults(1 + turn / HANDLES));
        pxw_file_hooks hooks = hooks_of(&record, (size_t)(1 + turn % HANDLES));
        cr_assert_eq(pxw_loader_each(loader, sources, FILES, &hooks), PXW_OK);
        for (size_t n = 0; n < FILES; n++) {
            bool read = n != 31 && n != PASSED_OVER;
            pxw_status wanted = n == 31 ? PXW_ERROR_FILE : n == 32 ? PXW_ERROR_DAMAGED : PXW_OK;
            cr_expect(record.opened[n] == 1 && record.decoded[n] == read &&
                          record.status[n] == wanted && !record.mixed_up[n],
                      "file %zu", n);
            cr_expect(n == 32 || record.pixel[n] == (read ? n : 0), "file %zu", n);
        }
        pxw_loader_destroy(loader);
        for (int i = 0; i < HANDLES; i++)
            pxw_io_destroy(record.handles[i]);
    }
}

Test(loader, hooks_that_lack_something_are_refused)
{
    pxw_loader *loader = loader_of(defaults(2));
    const pxw_source *sources = numbered_sources();
    record record = {.handles = {test_io()}};
    pxw_file_hooks hooks = hooks_of(&record, 2);
    cr_expect_eq(pxw_loader_each(loader, sources, 1, &hooks), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_loader_error(loader), "a handle is NULL");
    hooks.handle_count = 0;
    cr_expect_eq(pxw_loader_each(loader, sources, 1, &hooks), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_loader_error(loader), "handle_count is 0, but must be at least 1");
    cr_expect_eq(pxw_loader_each(loader, sources, 1, NULL), PXW_ERROR_ARGUMENT);
    hooks.handle_count = 1;
    cr_expect_eq(pxw_loader_each(loader, NULL, 0, &hooks), PXW_OK);
    cr_expect_eq(record.opened[0], 0);
    pxw_loader_destroy(loader);
}

Test(loader, wrong_arguments_are_named)
{
    pxw_loader *loader;
    pxw_loader_params params = defaults(-1);
    cr_expect_eq(pxw_loader_create(test_io(), &params, &loader), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_io_error(test_io()), "threads is -1, but must be from 0 to 1024");
    cr_assert_eq(pxw_loader_create(test_io(), NULL, &loader), PXW_OK);
    pxw_batch *batch;
    cr_expect_eq(pxw_batch_open(loader, NULL, 1, &batch), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_loader_error(loader), "sources is NULL");
    batch = opened(loader, NULL, 0);
    cr_expect_eq(pxw_batch_wait(batch), PXW_ERROR_ARGUMENT);
    cr_expect_eq(pxw_batch_shapes(batch, NULL), PXW_OK);
    cr_expect_eq(pxw_batch_decode(batch, NULL, NULL, NULL), PXW_OK);
    cr_expect_eq(pxw_batch_decode(batch, NULL, NULL, NULL), PXW_ERROR_ARGUMENT);
    cr_expect_eq(pxw_batch_wait(batch), PXW_OK);
    pxw_batch_close(batch);
    pxw_loader_destroy(loader);
}
