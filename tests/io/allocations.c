/* Makes each allocation fail in turn, those inside the codec libraries too. The result must be an
 * error or the right one: never a crash, a picture on its side or a profile gone. */
#include "tests/io/heif_makers.h"
#include "tests/io/makers.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default"), no_sanitize("address", "undefined")))

/* The allocator beneath ours: AddressSanitizer's if it is there, else glibc's. */
EXPORTED void *asan_malloc(size_t) __asm__("__interceptor_malloc") __attribute__((weak));
EXPORTED void *asan_calloc(size_t, size_t) __asm__("__interceptor_calloc") __attribute__((weak));
EXPORTED void *asan_realloc(void *, size_t) __asm__("__interceptor_realloc") __attribute__((weak));
EXPORTED void *libc_malloc(size_t) __asm__("__libc_malloc");
EXPORTED void *libc_calloc(size_t, size_t) __asm__("__libc_calloc");
EXPORTED void *libc_realloc(void *, size_t) __asm__("__libc_realloc");

/* The allocation that brings this to 0 fails. Only on the test's thread: a sanitizer dies if one
 * fails while it sets up another. */
static _Thread_local long countdown;

/* A library that crashes when some of its own allocations fail, so that they are let through. */
static const char *spared;
#define ALWAYS_SPARED "/liblcms2."

__attribute__((no_sanitize("address", "undefined"))) static bool fails(void *caller)
{
    Dl_info found;
    if (countdown == 1 && dladdr(caller, &found) &&
        (strstr(found.dli_fname, ALWAYS_SPARED) || (spared && strstr(found.dli_fname, spared))))
        return false;
    if (countdown <= 0 || --countdown != 0)
        return false;
    errno = ENOMEM;
    return true;
}

EXPORTED void *malloc(size_t size)
{
    return fails(__builtin_return_address(0)) ? NULL
                                              : (asan_malloc ? asan_malloc : libc_malloc)(size);
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
    return fails(__builtin_return_address(0))
               ? NULL
               : (asan_calloc ? asan_calloc : libc_calloc)(nmemb, size);
}

EXPORTED void *realloc(void *ptr, size_t size)
{
    return fails(__builtin_return_address(0))
               ? NULL
               : (asan_realloc ? asan_realloc : libc_realloc)(ptr, size);
}

EXPORTED void lsan_disable(void) __asm__("__lsan_disable") __attribute__((weak));
EXPORTED void lsan_enable(void) __asm__("__lsan_enable") __attribute__((weak));

/* Behind our malloc(), LeakSanitizer cannot tell the loader's own memory from a leak. */
__attribute__((constructor)) static void open_late_libraries(void)
{
    if (!lsan_disable)
        return;
    lsan_disable();
#ifdef HAVE_LIBTIFF
    dlopen(LIBTIFF_SONAME, RTLD_LAZY);
#endif
#ifdef HAVE_LIBHEIF
    dlopen(LIBDE265_SONAME, RTLD_LAZY);
    dlopen(LIBDAV1D_SONAME, RTLD_LAZY);
#endif
    lsan_enable();
}

static void load_with_failures(bytes file, int32_t channels)
{
    pxw_load_params params = load_defaults();
    params.channels = channels;
    pxw_image wanted = load(file, &params), shape;
    size_t profile_size, got_size;
    pxw_input_profile(test_io(), &profile_size);
    for (long nth = 1, left = 0; left == 0; nth++) {
        pxw_image zeros = image_of(wanted.width, wanted.height, wanted.channels, wanted.type, NULL);
        pxw_image got = in_layout(&zeros, PXW_PLANAR);
        FILE *pipe = fmemopen(file.data, file.size, "r");
        countdown = nth;
        pxw_status status = pxw_open_stream(test_io(), pipe, &params, &shape);
        status = status == PXW_OK ? pxw_read_pixels(test_io(), &got) : status;
        left = countdown;
        countdown = 0;
        (void)fclose(pipe);
        pxw_input_profile(test_io(), &got_size);
        bool refused = status == PXW_ERROR_MEMORY;
        cr_assert(refused
                      ? left == 0
                      : status == PXW_OK && same_image(&got, &wanted) && got_size == profile_size,
                  "format %d, allocation %ld: status %d, %s", pxw_input_format(test_io()), nth,
                  status, pxw_io_error(test_io()));
        cr_assert(nth > 1 || refused, "allocations are not being intercepted");
    }
}

/* Returns how many attempts failed. */
static int save_with_failures(const pxw_image *image, pxw_save_params params, bytes wanted)
{
    int failures = 0;
    for (long nth = 1, left = 0; left == 0; nth++) {
        void *data;
        size_t size;
        countdown = nth;
        pxw_status status = pxw_save_memory(test_io(), &data, &size, image, &params);
        left = countdown;
        countdown = 0;
        cr_assert(status == PXW_OK ? size == wanted.size && !memcmp(data, wanted.data, size)
                                   : status == PXW_ERROR_MEMORY && left == 0,
                  "format %d, allocation %ld: status %d, %s", params.format, nth, status,
                  pxw_io_error(test_io()));
        failures += status != PXW_OK;
        free(data);
    }
    return failures;
}

Test(allocations, that_fail_in_any_format)
{
    pxw_image image = pattern(60, 40, 4, PXW_U16);
    image = in_layout(&image, PXW_PLANAR);
    bytes profile = make_profile("RGB ", 540);
    for (pxw_format format = PXW_FORMAT_PNG; pxw_format_name(format); format++) {
        pxw_save_params params = save_as(format);
        params.profile = profile.data;
        params.profile_size = profile.size;
        params.axes = PXW_AXES_CHW;
        if (!pxw_format_writable(format))
            continue;
        bytes file = save(&image, params);
        spared = format == PXW_FORMAT_TIFF ? "/libtiff." : NULL;
        save_with_failures(&image, params, file);
        spared = format == PXW_FORMAT_WEBP ? "/libwebp." : spared;
        load_with_failures(file, 1);
    }
}

Test(allocations, that_fail_while_converting_colours)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    pxw_colour colour;
    cr_assert(pxw_colour_from_code_points(12, 13, &colour));
    for (int round = 0; round < 2; round++) {
        pxw_save_params params = save_as(round ? PXW_FORMAT_BMP : PXW_FORMAT_JPEG);
        params.colour = &colour;
        bytes file = save(&image, params);
        save_with_failures(&image, params, file);
        load(file, NULL);
        colour = *pxw_input_colour(test_io());
    }
}

#ifdef HAVE_LIBHEIF
Test(allocations, that_fail_in_heic_and_avif)
{
    for (int av1 = 0; av1 < 2; av1++) {
        item picture = make_picture((picture_recipe){.av1 = av1, .lossy = true});
        load_with_failures(HEIF_OF(UNRELATED, picture), 1);
    }
}
#endif

Test(allocations, that_fail_among_threads)
{
    pxw_image image = pattern(3000, 200, 1, PXW_U8);
    for (pxw_format format = PXW_FORMAT_PNG; format <= PXW_FORMAT_JPEG; format++) {
        pxw_save_params params = save_as(format);
        bytes file = save(&image, params);
        int alone = save_with_failures(&image, params, file);
        /* Bands that found no memory are done again, so only the set-up can fail. */
        params.threads = 2;
        cr_expect_lt(save_with_failures(&image, params, file), alone - 2);
    }
}

Test(allocations, that_fail_in_compressed_text)
{
    png_recipe recipe = {
        2,
        1,
        8,
        GRAY,
        .rows = TEXT("\0ab"),
        .after = png_text('z', "Raw profile type exif", raw_profile(make_exif(6, true)))};
    load_with_failures(make_png(recipe), 0);
}

Test(allocations, that_fail_while_carrying_metadata)
{
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    bytes file = with_segment(make_jpeg(&image, BASELINE), 0xFFFE, TEXT("a comment"));
    file = with_segment(file, 0xFFED, TEXT("Photoshop 3.0\0\x1C\2\5\0\3sea"));
    file = with_segment(file, 0xFFE1, then(TEXT("Exif\0\0"), make_exif(1, true)));
    FOR_EACH_WRITABLE(format)
    {
        load(file, NULL);
        pxw_save_params params = save_as(format);
        params.metadata = pxw_input_metadata(test_io());
        params.keep_exif_and_xmp = true;
        bytes kept = save(&image, params);
        spared = format == PXW_FORMAT_TIFF   ? "/libtiff."
                 : format == PXW_FORMAT_WEBP ? "/libwebp."
                                             : NULL;
        save_with_failures(&image, params, kept);
        load_with_failures(kept, 0);
    }
}

Test(allocations, that_fail_while_finding_the_orientation)
{
    png_recipe recipe = {2,
                         1,
                         8,
                         GRAY,
                         true,
                         .rows = TEXT("\0a\0b"),
                         .after = png_chunk("eXIf", make_exif(6, true))};
    load_with_failures(make_png(recipe), 0);
    pxw_image image = pattern(9, 5, 3, PXW_U8);
    load_with_failures(with_segment(make_jpeg(&image, PROGRESSIVE), 0xFFE1,
                                    inserted(make_exif(3, true), 0, TEXT("Exif\0\0"))),
                       0);
}
