/* Progress and cancelling, in every format. */
#include "tests/io/support.h"
#include "tests/support/watcher.h"
#include <stdlib.h>
#include <unistd.h>

static pxw_image large_picture(void)
{
    return pattern(900, 1300, 3, PXW_U8);
}

static pxw_status read_watched(bytes file, const pxw_image *into, watcher *watcher)
{
    pxw_image shape;
    pxw_io_set_progress(test_io(), watch, watcher);
    pxw_load_params params = load_defaults();
    cr_assert_eq(pxw_open_memory(test_io(), file.data, file.size, &params, &shape), PXW_OK);
    pxw_status status = pxw_read_pixels(test_io(), into);
    pxw_io_set_progress(test_io(), NULL, NULL);
    return status;
}

Test(progress, reading_reports_and_cancels)
{
    pxw_image image = large_picture();
    FOR_EACH_WRITABLE(format)
    {
        bytes file = save(&image, save_as(format));
        pxw_image wanted;
        cr_assert_eq(try_load(file, false, NULL, PXW_INTERLEAVED, &wanted), PXW_OK);
        pxw_image got = image_of(wanted.width, wanted.height, wanted.channels, wanted.type, NULL);
        watcher whole = watcher_cancelling_at(0);
        cr_assert_eq(read_watched(file, &got, &whole), PXW_OK);
        cr_expect(same_image(&got, &wanted) && whole.done > 0.9, "%s", pxw_format_name(format));
        for (int half = 0; half <= 2; half++) {
            watcher watcher = watcher_cancelling_at(1 + (whole.reports - 1) * half / 2);
            cr_expect_eq(read_watched(file, &got, &watcher), PXW_ERROR_CANCELLED, "%s",
                         pxw_format_name(format));
        }
    }
}

Test(progress, a_cancelled_save_leaves_no_file)
{
    pxw_image image = large_picture();
    char folder[] = "/tmp/pixweft-progress-XXXXXX";
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    FOR_EACH_WRITABLE(format)
    {
        pxw_save_params params = save_as(format);
        params.axes = PXW_AXES_CHW;
        watcher watcher = watcher_cancelling_at(0);
        pxw_io_set_progress(test_io(), watch, &watcher);
        cr_assert_eq(pxw_save(test_io(), "whole", &image, &params), PXW_OK);
        cr_expect(unlink("whole") == 0 && watcher.done > 0.9, "%s", pxw_format_name(format));
        for (int half = 0, reports = watcher.reports; half <= 2; half++) {
            watcher = watcher_cancelling_at(1 + (reports - 1) * half / 2);
            cr_expect_eq(pxw_save(test_io(), "part", &image, &params), PXW_ERROR_CANCELLED, "%s",
                         pxw_format_name(format));
        }
        /* Other threads may take all the work, and leave the caller nothing to report. */
        params.threads = 4;
        watcher = watcher_cancelling_at(1);
        pxw_status status = pxw_save(test_io(), "part", &image, &params);
        cr_expect_eq(status, watcher.reports ? PXW_ERROR_CANCELLED : PXW_OK);
        cr_expect(watcher.reports || unlink("part") == 0);
    }
    cr_expect_eq(rmdir(folder), 0, "%s is not empty", folder);
}
