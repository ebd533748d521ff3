/* Times the conversion of one 3840x2160 frame to sRGB of 8 bits, on one core.
 *
 *     bench-colour [PHOTO]
 *
 * The exit status is 1 if the target is missed. */
#include "tools/bench/common/picture.h"
#include "tools/timing/timing.h"
#include <pixweft/io.h>
#include <pixweft/pixweft.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define WIDTH 3840
#define HEIGHT 2160
#define RUNS 21

typedef struct trial {
    pxw_io *io;
    pxw_image frame, result;
    pxw_colour colour;
    double cpu_seconds[RUNS + 1]; /* These tell more than the clock on a busy machine. */
} trial;

static void need(bool holds, const char *cause)
{
    if (holds)
        return;
    (void)fprintf(stderr, "bench-colour: %s\n", cause);
    exit(2);
}

static void convert(void *data, int number)
{
    trial *trial = data;
    clock_t start = clock();
    pxw_status status =
        pxw_convert_to_srgb(trial->io, &trial->frame, &trial->colour, &trial->result);
    trial->cpu_seconds[number] = (double)(clock() - start) / CLOCKS_PER_SEC;
    need(status == PXW_OK, pxw_io_error(trial->io));
}

/* The picture's values up to a PQ signal's 1000 cd/m², with noise in the bits that it lacks. */
static pxw_image deepen(pxw_context *context, const pxw_image *picture)
{
    const uint32_t steps = 192;
    pxw_image deep = {.width = WIDTH, .height = HEIGHT, .channels = 3, .type = PXW_U16};
    need(pxw_image_allocate(context, &deep, PXW_INTERLEAVED) == PXW_OK, "out of memory");
    const uint8_t *from = picture->channel[0].data;
    uint16_t *to = deep.channel[0].data;
    for (uint32_t i = 0; i < 3 * WIDTH * HEIGHT; i++)
        to[i] = (uint16_t)(from[i] * steps + (i * 2654435761U >> 16) % steps);
    return deep;
}

int main(int argc, char *argv[])
{
    static const struct {
        const char *name;
        int primaries, transfer;
        bool is_deep;
        double must; /* Milliseconds, or 0. */
    } rows[] = {{"16-bit PQ, tone-mapped", 9, 16, true, 40},
                {"16-bit HLG, tone-mapped", 9, 18, true, 0},
                {"8-bit Display P3", 12, 13, false, 0}};
    pxw_context *context = pxw_context_create();
    trial trial = {.io = pxw_io_create()};
    need(context && trial.io, "out of memory");
    pxw_image picture = bench_picture(context, argc > 1 ? argv[1] : NULL, WIDTH, HEIGHT);
    pxw_image deep = deepen(context, &picture);
    trial.result = (pxw_image){.width = WIDTH, .height = HEIGHT, .channels = 3, .type = PXW_U8};
    need(pxw_image_allocate(context, &trial.result, PXW_INTERLEAVED) == PXW_OK, "out of memory");

    bool met = true;
    printf("| 3840x2160 to sRGB, one core | ms | CPU time, ms | Must |\n|---|--:|--:|--:|\n");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        trial.frame = rows[i].is_deep ? deep : picture;
        (void)pxw_colour_from_code_points(rows[i].primaries, rows[i].transfer, &trial.colour);
        double taken = 1e3 * seconds_by_clock(&(timed_work){convert, NULL, &trial, .runs = RUNS});
        printf("| %s | %.1f | %.1f | %.0d |\n", rows[i].name, taken,
               1e3 * median_of(trial.cpu_seconds + 1, RUNS), (int)rows[i].must);
        met &= rows[i].must == 0 || taken <= rows[i].must;
    }
    pxw_image_free(context, &trial.result);
    pxw_image_free(context, &deep);
    pxw_image_free(context, &picture);
    pxw_io_destroy(trial.io);
    pxw_context_destroy(context);
    return !met;
}
