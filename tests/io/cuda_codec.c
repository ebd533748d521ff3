/* Files to and from a GPU, against the usual codecs. */
#include "tests/io/makers.h"
#include <cuda_runtime_api.h>
#include <math.h>
#include <pixweft/loader.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define LEAST_PSNR 50
/* nvJPEG 12 decodes 4:2:0 in its own way, as docs/batch.md says. */
#define LEAST_DECODED_PSNR (CUDART_VERSION >= 13000 ? LEAST_PSNR : 48)

static pxw_context *context;
static pxw_cuda_codec *codec;

static void start(void)
{
    context = pxw_context_create();
    cr_assert_eq(pxw_cuda_codec_create(test_io(), 0, &codec), PXW_OK, "%s",
                 pxw_io_error(test_io()));
    pxw_io_set_cuda_codec(test_io(), codec, NULL);
}

static void stop(void)
{
    pxw_cuda_codec_destroy(codec);
    pxw_context_destroy(context);
}

TestSuite(cuda_codec, .init = start, .fini = stop, .timeout = 300);

static pxw_image on_gpu(const pxw_image *image, pxw_layout layout)
{
    pxw_image copy = {.width = image->width,
                      .height = image->height,
                      .channels = image->channels,
                      .type = image->type,
                      .memory = PXW_CUDA};
    cr_assert_eq(pxw_image_allocate(context, &copy, layout), PXW_OK);
    if (image->channel[0].data)
        cr_assert_eq(pxw_convert(context, image, &copy), PXW_OK);
    return copy;
}

static pxw_image bytes_on_host(const pxw_image *image)
{
    pxw_image copy = image_of(image->width, image->height, image->channels, PXW_U8, NULL);
    cr_assert_eq(pxw_convert(context, image, &copy), PXW_OK, "%s", pxw_error(context));
    return copy;
}

static double psnr(const pxw_image *a, const pxw_image *b)
{
    const uint8_t *one = bytes_on_host(a).channel[0].data,
                  *other = bytes_on_host(b).channel[0].data;
    double squares = 0;
    size_t count = (size_t)a->width * (size_t)a->height * (size_t)a->channels;
    for (size_t i = 0; i < count; i++)
        squares += (one[i] - other[i]) * (one[i] - other[i]);
    return 10 * log10(255.0 * 255 * (double)count / squares);
}

/* A layout past the library's own stands for a crop of BGR, for which `whole` is larger. */
#define BGR_CROP (PXW_PLANAR + 1)

static pxw_image room_for(pxw_image shape, int layout, pxw_image *whole)
{
    if (layout != BGR_CROP)
        return *whole = on_gpu(&shape, (pxw_layout)layout);
    pxw_image zeros = image_of(shape.width + 3, shape.height + 2, shape.channels, shape.type, NULL);
    *whole = on_gpu(&zeros, PXW_INTERLEAVED);
    pxw_image crop = pxw_view_crop(whole, 1, 1, shape.width, shape.height), view = crop;
    view.channel[0] = crop.channel[shape.channels - 1];
    view.channel[shape.channels - 1] = crop.channel[0];
    return view;
}

static void expect_untouched_frame(const pxw_image *whole)
{
    pxw_image all = bytes_on_host(whole),
              zeros = image_of(all.width, all.height, all.channels, PXW_U8, NULL);
    pxw_image inside = pxw_view_crop(&all, 1, 1, all.width - 3, all.height - 2);
    pxw_image blank = pxw_view_crop(&zeros, 1, 1, inside.width, inside.height);
    cr_assert_eq(pxw_convert(context, &blank, &inside), PXW_OK);
    cr_expect(same_image(&all, &zeros));
}

static const char *all_said(pxw_status status)
{
    const char *warning = pxw_io_warning(test_io(), 0), *unread = pxw_input_unread(test_io());
    char *text = lasting(1024);
    (void)snprintf(text, 1024, "%d|%s|%s|%s", status, status ? pxw_io_error(test_io()) : "",
                   warning ? warning : "", unread ? unread : "");
    return text;
}

/* All that the handle says must be as on the host. Returns the pictures' PSNR. */
static double compare_loads(bytes file, pxw_load_params params, int layout, pxw_type type)
{
    pxw_image usual, shape, whole;
    pxw_status status = try_load(file, false, &params, PXW_INTERLEAVED, &usual);
    const char *said = all_said(status);
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, &params, &shape), PXW_OK);
    shape.type = type;
    pxw_image view = room_for(shape, layout, &whole);
    cr_expect_str_eq(all_said(pxw_read_pixels(test_io(), &view)), said);
    double found = status == PXW_OK ? psnr(&usual, &view) : INFINITY;
    if (layout == BGR_CROP)
        expect_untouched_frame(&whole);
    pxw_image_free(context, &whole);
    return found;
}

Test(cuda_codec, decodes_every_subsampling_into_every_layout)
{
    /* The last is large enough for the kernels, which take what the engines cannot. */
    static const int sizes[][2] = {{1, 1},   {3, 50},    {5, 2},     {16, 16},
                                   {67, 45}, {331, 203}, {1201, 877}};
    for (size_t s = 0; s < COUNT(sizes); s++) {
        for (int kind = 0; kind < 7; kind++) {
            pxw_image image = pattern(sizes[s][0], sizes[s][1], kind < 6 ? 3 : 1, PXW_U8);
            bytes file =
                make_baseline(&image, (baseline_recipe){85, 1 << kind % 3, 1 + kind / 3 % 2,
                                                        s % 2 * 5, kind % 2});
            for (int layout = PXW_INTERLEAVED; layout <= BGR_CROP; layout++) {
                double found = compare_loads(file, load_defaults(), layout, PXW_U8);
                cr_expect_geq(found, LEAST_DECODED_PSNR, "size %zu, kind %d, layout %d: %.1f dB", s,
                              kind, layout, found);
            }
        }
    }
}

Test(cuda_codec, turns_pictures_and_changes_their_channels_and_type)
{
    for (uint32_t i = 0; i < 80; i++) {
        pxw_image image = pattern(83, 61, i < 40 ? 3 : 1, PXW_U8);
        bytes file = with_segment(make_baseline(&image, (baseline_recipe){90, 2, 2, 0, false}),
                                  0xFFE1, then(TEXT("Exif\0\0"), make_exif(1 + i % 8, false)));
        pxw_load_params params = load_defaults();
        params.channels = (int32_t)i / 8 % 5;
        double found = compare_loads(file, params, PXW_INTERLEAVED + (int)i % 3,
                                     i % 7 == 3 ? PXW_F32 : PXW_U8);
        cr_expect_geq(found, LEAST_DECODED_PSNR, "case %u: %.1f dB", i, found);
    }
}

Test(cuda_codec, leaves_other_and_flawed_files_to_the_usual_codec)
{
    pxw_image rgb = pattern(90, 70, 3, PXW_U8), inks = pattern(90, 70, 4, PXW_U8);
    bytes sound = make_jpeg(&rgb, BASELINE), half = bytes_of(sound.data, sound.size / 2);
    bytes files[] = {make_jpeg(&rgb, PROGRESSIVE),
                     make_jpeg(&rgb, ARITHMETIC),
                     make_jpeg(&inks, CMYK),
                     make_jpeg(&rgb, SCAN_FOR_EACH_COMPONENT),
                     save(&inks, save_as(PXW_FORMAT_PNG)),
                     half,
                     then(half, TEXT("\xff\xd9")),
                     bytes_of(sound.data, sound.size - 2)};
    for (size_t i = 0; i < COUNT(files); i++)
        cr_expect(isinf(compare_loads(files[i], load_defaults(), PXW_PLANAR, PXW_U8)), "file %zu",
                  i);
    cr_expect_geq(compare_loads(then(sound, TEXT("more")), load_defaults(), PXW_PLANAR, PXW_U8),
                  LEAST_PSNR);
    cr_expect_str_eq(pxw_input_unread(test_io()), "data after its end");
}

/* Up to the tables of Huffman codes: metadata, quantisers, size and subsampling. */
static bytes header_of(bytes file)
{
    return bytes_of(file.data, FIND(file, "\xff\xc4\0\x1f"));
}

Test(cuda_codec, encodes_with_the_usual_header_and_quality)
{
    static const int qualities[] = {1, 20, 75, 89, 90, 100};
    bytes profile = make_profile("RGB ", 70000);
    for (int i = 0; i < 48; i++) {
        pxw_image image = pattern(i < 24 ? 331 : i - 23, i < 24 ? 203 : 9, i % 5 ? 3 : 1,
                                  i % 7 ? PXW_U8 : PXW_U16),
                  whole;
        pxw_image view = room_for(image, PXW_INTERLEAVED + i / 6 % 4, &whole);
        cr_assert_eq(pxw_convert(context, &image, &view), PXW_OK);
        pxw_save_params params = save_as(PXW_FORMAT_JPEG);
        params.quality = qualities[i % 6];
        params.profile = profile.data;
        params.profile_size = profile.size;
        bytes usual = save(&image, params), ours = save(&view, params);
        cr_expect_null(pxw_io_warning(test_io(), 0), "%s", pxw_io_warning(test_io(), 0));
        cr_expect(contains(ours, header_of(usual)), "case %d", i);
        pxw_image one = load(usual, NULL), other = load(ours, NULL);
        double theirs = psnr(&one, &image), found = psnr(&other, &image);
        /* A few pixels are mostly edge, which each pads in its own way. */
        cr_expect_geq(found, fmin(theirs, LEAST_PSNR) - (i < 24 ? 0.5 : 3),
                      "case %d: %.1f, not %.1f dB", i, found, theirs);
        pxw_image_free(context, &whole);
    }
}

Test(cuda_codec, saves_alpha_floats_and_other_formats_with_the_usual_bytes)
{
    pxw_image images[] = {pattern(90, 70, 4, PXW_U8), pattern(90, 70, 3, PXW_F32),
                          pattern(90, 70, 3, PXW_U8)};
    for (size_t i = 0; i < COUNT(images); i++) {
        pxw_save_params params = save_as(i < 2 ? PXW_FORMAT_JPEG : PXW_FORMAT_PNG);
        pxw_image view = on_gpu(&images[i], PXW_PLANAR);
        bytes usual = save(&images[i], params), ours = save(&view, params);
        cr_expect(ours.size == usual.size && contains(ours, usual));
        cr_expect_eq(warned("white"), i == 0);
        pxw_image_free(context, &view);
    }
}

Test(cuda_codec, refuses_memory_that_is_not_its_gpus)
{
    pxw_image image = pattern(90, 70, 3, PXW_U8), shape;
    bytes file = make_jpeg(&image, BASELINE);
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    image.memory = PXW_CUDA;
    for (image.gpu = 0; image.gpu < 2; image.gpu++) {
        cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &shape), PXW_OK);
        cr_expect_eq(pxw_read_pixels(test_io(), &image), PXW_ERROR_ARGUMENT);
        cr_expect(strstr(pxw_io_error(test_io()), image.gpu ? "on gpu 1" : "device pointer"));
        cr_expect_eq(pxw_save_memory(test_io(), &(void *){NULL}, &(size_t){0}, &image, &params),
                     PXW_ERROR_ARGUMENT);
    }
}

Test(cuda_codec, a_queued_file_outlasts_the_failure_of_its_batch)
{
    pxw_image image = pattern(90, 70, 3, PXW_U8), views[20];
    bytes file = make_jpeg(&image, BASELINE);
    pxw_image usual = load(file, NULL), black = image_of(90, 70, 3, PXW_U8, NULL);
    for (size_t bad = 3; bad < 2 * COUNT(views); bad += COUNT(views)) {
        for (size_t i = 0; i < COUNT(views); i++) {
            views[i] = i == bad ? black : on_gpu(&black, i % 2 ? PXW_PLANAR : PXW_INTERLEAVED);
            views[i].memory = PXW_CUDA;
            cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, NULL, &(pxw_image){0}),
                         PXW_OK);
            cr_assert_eq(pxw_queue_pixels(test_io(), &views[i]), PXW_OK);
        }
        cr_expect_eq(pxw_wait_for_pixels(test_io()),
                     bad < COUNT(views) ? PXW_ERROR_ARGUMENT : PXW_OK);
        for (size_t i = 0; i < COUNT(views); i++)
            cr_expect(i == bad || psnr(&views[i], &usual) >= LEAST_PSNR, "view %zu", i);
    }
}

static void nap(void *unused)
{
    (void)unused;
    usleep(300000);
}

Test(cuda_codec, waits_for_the_callers_stream)
{
    pxw_image image = pattern(90, 70, 3, PXW_U8), black = image_of(90, 70, 3, PXW_U8, NULL);
    pxw_image source = on_gpu(&image, PXW_INTERLEAVED), view = on_gpu(&black, PXW_INTERLEAVED);
    bytes wanted = save(&source, save_as(PXW_FORMAT_JPEG));
    cudaStream_t stream;
    cr_assert_eq(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    pxw_io_set_cuda_codec(test_io(), codec, stream);
    cr_assert_eq(cudaLaunchHostFunc(stream, nap, NULL), cudaSuccess);
    cudaMemcpyAsync(view.channel[0].data, source.channel[0].data, (size_t)view.image_stride,
                    cudaMemcpyDefault, stream);
    cr_expect(contains(save(&view, save_as(PXW_FORMAT_JPEG)), wanted));

    cudaStream_t streams[] = {stream, cudaStreamPerThread, NULL};
    pxw_image usual = load(wanted, NULL);
    /* The engines' start would outlast the nap. */
    compare_loads(wanted, load_defaults(), PXW_INTERLEAVED, PXW_U8);
    for (size_t i = 0; i < COUNT(streams); i++) {
        pxw_io_set_cuda_codec(test_io(), codec, streams[i]);
        cr_assert_eq(pxw_open_memory(test_io(), wanted.data, wanted.size, NULL, &(pxw_image){0}),
                     PXW_OK);
        cr_assert_eq(cudaLaunchHostFunc(streams[i], nap, NULL), cudaSuccess);
        cudaMemsetAsync(view.channel[0].data, 0, (size_t)view.image_stride, streams[i]);
        cr_assert_eq(pxw_read_pixels(test_io(), &view), PXW_OK);
        cr_assert_eq(cudaStreamSynchronize(streams[i]), cudaSuccess);
        cr_expect_geq(psnr(&view, &usual), LEAST_PSNR, "stream %zu", i);
    }
}

enum {
    THREADS = 40,
    ROUNDS = 6
};

typedef struct errand {
    bytes file;
    pxw_image view;
    pxw_status wanted;
    int surprises;
} errand;

static void *run_errand(void *argument)
{
    errand *errand = argument;
    pxw_io *io = pxw_io_create();
    pxw_io_set_cuda_codec(io, codec, NULL);
    pxw_save_params params = save_as(PXW_FORMAT_JPEG);
    for (int round = 0; round < ROUNDS; round++) {
        void *data;
        pxw_open_memory(io, errand->file.data, errand->file.size, NULL, &(pxw_image){0});
        errand->surprises +=
            pxw_read_pixels(io, &errand->view) != errand->wanted || pxw_io_warning(io, 0);
        errand->surprises += pxw_save_memory(io, &data, &(size_t){0}, &errand->view, &params) ||
                             pxw_io_warning(io, 0);
        free(data);
    }
    pxw_io_destroy(io);
    return NULL;
}

Test(cuda_codec, gives_threads_with_mixed_and_bad_files_each_their_own)
{
    errand errands[THREADS];
    pxw_image alone[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pxw_image image = pattern(40 + 17 * i, 400 - 9 * i, i % 9 ? 3 : 1, PXW_U8);
        bytes file =
            make_baseline(&image, (baseline_recipe){50 + i, 1 + i % 2, 1 + i / 2 % 2, 0, i % 3});
        pxw_layout layout = i % 4 ? PXW_INTERLEAVED : i % 8 ? PXW_PADDED : PXW_PLANAR;
        alone[i] = on_gpu(&image, layout);
        pxw_open_memory(test_io(), file.data, file.size, NULL, &(pxw_image){0});
        cr_assert_eq(pxw_read_pixels(test_io(), &alone[i]), PXW_OK);
        bool bad = i % 10 == 5;
        errands[i] =
            (errand){bad ? then(bytes_of(file.data, file.size / 2), TEXT("\xff\xd9")) : file,
                     on_gpu(&image, layout), bad ? PXW_ERROR_DAMAGED : PXW_OK, 0};
    }
    for (int i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, run_errand, &errands[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        cr_expect_eq(errands[i].surprises, 0, "thread %d", i);
        cr_expect(errands[i].wanted || isinf(psnr(&errands[i].view, &alone[i])), "thread %d", i);
    }
}

enum {
    HOOKED_FILES = 60,
    HOOKED_HANDLES = 20
};

/* Each file is copied in its hook, so pixels that came later than that would be missed. */
typedef struct hooked {
    pxw_image view[HOOKED_FILES], copy[HOOKED_FILES];
    pxw_status status[HOOKED_FILES];
} hooked;

static bool give_view(void *user, size_t file, size_t handle, pxw_status status, pxw_image *image)
{
    (void)handle;
    *image = ((hooked *)user)->view[file];
    return status == PXW_OK;
}

static void copy_pixels(void *user, size_t file, size_t handle, pxw_status status)
{
    (void)handle;
    hooked *all = user;
    all->status[file] = status;
    cudaMemcpy(all->copy[file].channel[0].data, all->view[file].channel[0].data,
               (size_t)all->view[file].image_stride, cudaMemcpyDeviceToDevice);
    cudaStreamSynchronize(NULL);
}

Test(cuda_codec, hooks_find_the_pixels_written)
{
    hooked all;
    pxw_source sources[HOOKED_FILES];
    pxw_image alone[HOOKED_FILES];
    for (int i = 0; i < HOOKED_FILES; i++) {
        pxw_image image = pattern(40 + 7 * i, 400 - 5 * i, 3, PXW_U8);
        bytes file = make_baseline(&image, (baseline_recipe){80, 1 + i % 2, 1 + i % 2, 0, 0});
        sources[i] = (pxw_source){.data = file.data, .size = file.size};
        pxw_image zeros = image_of(image.width, image.height, 3, PXW_U8, NULL);
        alone[i] = on_gpu(&zeros, PXW_INTERLEAVED);
        all.view[i] = on_gpu(&zeros, PXW_INTERLEAVED);
        all.copy[i] = on_gpu(&zeros, PXW_INTERLEAVED);
        all.status[i] = PXW_ERROR_CANCELLED;
        pxw_open_memory(test_io(), file.data, file.size, NULL, &(pxw_image){0});
        cr_assert_eq(pxw_read_pixels(test_io(), &alone[i]), PXW_OK);
    }
    pxw_io *handles[HOOKED_HANDLES];
    for (int i = 0; i < HOOKED_HANDLES; i++)
        pxw_io_set_cuda_codec(handles[i] = pxw_io_create(), codec, PXW_NO_STREAM);
    pxw_loader *loader;
    pxw_loader_params params = {.size = sizeof params, .codec = codec, .threads = HOOKED_HANDLES};
    cr_assert_eq(pxw_loader_create(test_io(), &params, &loader), PXW_OK);
    pxw_file_hooks hooks = {sizeof hooks, handles, HOOKED_HANDLES, give_view, copy_pixels, &all};
    cr_assert_eq(pxw_loader_each(loader, sources, HOOKED_FILES, &hooks), PXW_OK);
    for (int i = 0; i < HOOKED_FILES; i++)
        cr_expect(all.status[i] == PXW_OK && isinf(psnr(&all.copy[i], &alone[i])), "file %d", i);
    pxw_loader_destroy(loader);
    for (int i = 0; i < HOOKED_HANDLES; i++)
        pxw_io_destroy(handles[i]);
}
