/* Many files at once. */
#include "tests/io/support.h"
#include <pixweft/loader.h>
#include <pthread.h>

#define FILES 200

typedef struct shelf {
    pthread_t caller;
    uint8_t pixels[FILES];
    size_t allocated, room;
    double share, last_share;
} shelf;

static bool allocate(void *user, size_t first, size_t count, pxw_image *images)
{
    shelf *shelf = user;
    cr_expect(pthread_equal(pthread_self(), shelf->caller) && first == shelf->allocated);
    for (size_t i = 0; i < count; i++)
        if (images[i].width)
            images[i] = pxw_view_interleaved(&shelf->pixels[first + i], 1, 1, 0, PXW_GRAY, PXW_U8,
                                             PXW_HOST);
    shelf->allocated += count;
    return shelf->allocated <= shelf->room;
}

static bool on_progress(void *user, double share)
{
    shelf *shelf = user;
    cr_expect(pthread_equal(pthread_self(), shelf->caller) && share >= shelf->share && share <= 1);
    shelf->share = share;
    return share <= shelf->last_share;
}

/* File n is the one pixel n. */
static pxw_source *numbered_sources(void)
{
    pxw_source *sources = lasting(FILES * sizeof *sources);
    for (size_t n = 0; n < FILES; n++) {
        bytes file = then(TEXT("P5 1 1 255 "), bytes_of(&(uint8_t){(uint8_t)n}, 1));
        sources[n] = (pxw_source){.data = file.data, .size = file.size};
    }
    return sources;
}

static pxw_loader_params params_for(shelf *shelf, int32_t threads)
{
    *shelf = (struct shelf){.caller = pthread_self(), .room = FILES, .last_share = 1};
    pxw_loader_params params;
    pxw_loader_params_init(&params, sizeof params);
    params.threads = threads;
    params.user = shelf;
    params.allocate = allocate;
    params.progress = on_progress;
    return params;
}

Test(loader, a_bad_file_fails_alone)
{
    pxw_source *sources = numbered_sources();
    sources[31].path = "no such file";
    sources[32] = (pxw_source){.data = "P2 1 1 255 999 ", .size = 15};
    sources[97] = (pxw_source){.data = "P5 1 1 255 aP5 1 1 255 b", .size = 24};
    pxw_loader *loader = pxw_loader_create();
    for (int32_t threads = 0; threads <= 5; threads++) {
        shelf shelf;
        pxw_loader_params params = params_for(&shelf, threads);
        cr_assert_eq(pxw_loader_run(loader, sources, FILES, &params), PXW_OK);
        const char *message;
        cr_expect_eq(pxw_loader_status(loader, 31, &message), PXW_ERROR_FILE);
        cr_expect_str_eq(message, "No such file or directory");
        cr_expect_eq(pxw_loader_status(loader, 32, NULL), PXW_ERROR_DAMAGED);
        cr_expect(strstr(pxw_loader_warning(loader, 97, 0), "first of its frames"));
        for (size_t n = 0; n < FILES; n++)
            if (n != 31 && n != 32)
                cr_expect(pxw_loader_status(loader, n, NULL) == PXW_OK && shelf.pixels[n] == n &&
                              !pxw_loader_warning(loader, n, n == 97),
                          "file %zu", n);
    }
    cr_expect_eq(pxw_loader_status(loader, FILES, NULL), PXW_ERROR_ARGUMENT);
    pxw_loader_destroy(loader);
}

Test(loader, either_callback_cancels)
{
    pxw_source *sources = numbered_sources();
    pxw_loader *loader = pxw_loader_create();
    shelf shelf;
    pxw_loader_params params = params_for(&shelf, 4);
    shelf.room = 50;
    cr_expect_eq(pxw_loader_run(loader, sources, FILES, &params), PXW_ERROR_CANCELLED);
    cr_expect(shelf.allocated < FILES && shelf.pixels[50] == 0);
    params = params_for(&shelf, 1);
    shelf.last_share = 0.5;
    cr_expect_eq(pxw_loader_run(loader, sources, FILES, &params), PXW_ERROR_CANCELLED);
    cr_expect(shelf.pixels[50] == 50 && shelf.pixels[150] == 0);
    pxw_loader_destroy(loader);
}

Test(loader, wrong_arguments_are_named)
{
    pxw_loader *loader = pxw_loader_create();
    shelf shelf;
    pxw_loader_params params = params_for(&shelf, -1);
    cr_expect_eq(pxw_loader_run(loader, NULL, 0, &params), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_loader_error(loader), "threads is -1, but must be from 0 to 1024");
    cr_expect_eq(pxw_loader_run(loader, NULL, 1, &params), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_loader_error(loader), "sources is NULL");
    cr_expect_eq(pxw_loader_run(loader, NULL, 0, NULL), PXW_ERROR_ARGUMENT);
    cr_expect_str_eq(pxw_loader_error(loader), "allocate is NULL");
    params.threads = 0;
    cr_expect_eq(pxw_loader_run(loader, NULL, 0, &params), PXW_OK);
    pxw_loader_destroy(loader);
}
