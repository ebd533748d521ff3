/* pixweft-layouts: measures which layout suits which work on this machine. */
#include "tools/cli/report/text.h"
#include "tools/draw/scene.h"
#include "tools/layouts/device.h"
#include "tools/layouts/figures.h"
#include <err.h>
#include <getopt.h>
#include <pixweft/io.h>
#include <stdlib.h>

enum {
    WRONG_USAGE = 2,
    SCENE_WIDTH = 1920,
    SCENE_HEIGHT = 1080
};

static const char usage[] =
    "Usage: pixweft-layouts [--json] [--chart FILE.svg] [INPUT]\n"
    "\n"
    "Times scales and sorts in each layout, on the GPU if there is one and on the CPU.\n"
    "INPUT is cropped to 7680x4320 for the GPU and to 3840x2160 for the CPU. Without\n"
    "one, a drawn scene is repeated to those sizes.\n"
    "\n"
    "  --json            print the figures as JSON\n"
    "  --chart FILE.svg  draw them as bars; the GPU's, if there is one\n"
    "  -h, --help        print this\n"
    "  --version         print the version\n";

typedef struct request {
    const char *input, *chart;
    bool json;
} request;

static request read_arguments(int argc, char *argv[])
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"chart", required_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'v'},
                                            {0}};
    request asked = {0};
    for (int letter; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (letter == '?')
            errx(WRONG_USAGE, "the options are --json, --chart FILE.svg, --help and --version");
        if (letter == 'h' || letter == 'v') {
            (void)(letter == 'h' ? fputs(usage, stdout)
                                 : printf("pixweft-layouts %s\n", pxw_version()));
            exit(EXIT_SUCCESS);
        }
        asked.json |= letter == 'j';
        asked.chart = letter == 'c' ? optarg : asked.chart;
    }
    if (argc - optind > 1)
        errx(WRONG_USAGE, "give one input at most");
    asked.input = argv[optind];
    return asked;
}

static void check_file(pxw_io *io, const char *path, pxw_status status)
{
    if (status == PXW_OK)
        return;
    (void)fputs("pixweft-layouts: ", stderr);
    put_for_terminal(stderr, path);
    (void)fprintf(stderr, ": %s\n", pxw_io_error(io));
    exit(EXIT_FAILURE);
}

static pxw_image get_picture(const device *cpu, pxw_io *io, const char *input)
{
    pxw_image shape = {.width = SCENE_WIDTH, .height = SCENE_HEIGHT, .channels = 3};
    pxw_load_params load;
    pxw_load_params_init(&load, sizeof load);
    load.formats = PXW_FORMATS_ALL;
    load.channels = shape.channels;
    if (input)
        check_file(io, input, pxw_open(io, input, &load, &shape));
    shape.type = PXW_U8;
    pxw_image picture = new_image(cpu, shape, PXW_INTERLEAVED, PXW_HOST);
    if (input)
        check_file(io, input, pxw_read_pixels(io, &picture));
    else
        draw_scene(&picture);
    return picture;
}

static void save_chart(pxw_io *io, const char *path, const device_figures *device)
{
    FILE *stream;
    check_file(io, path, pxw_begin_file(io, path, &stream));
    put_chart(stream, device);
    check_file(io, path, pxw_end_file(io, true));
}

int main(int argc, char *argv[])
{
    request asked = read_arguments(argc, argv);
    device cpu = {pxw_context_create(), false};
    pxw_io *io = pxw_io_create();
    if (!cpu.context || !io)
        errx(EXIT_FAILURE, "out of memory");
    pxw_image picture = get_picture(&cpu, io, asked.input);

    device_figures devices[2];
    int count = 0;
    for (pxw_device kind = PXW_DEVICE_CPU; kind <= PXW_DEVICE_CUDA; kind++) {
        if (pxw_set_device(cpu.context, kind, 0) != PXW_OK) {
            warnx("%s", pxw_error(cpu.context));
            break;
        }
        devices[count++] =
            measure_device(cpu.context, kind == PXW_DEVICE_CUDA, &picture, !asked.input);
        if (!asked.json)
            put_table(stdout, &devices[count - 1]);
    }
    const device_figures *last = &devices[count - 1];
    if (asked.json)
        put_json(stdout, asked.input, devices, count);
    else
        put_verdict(stdout, last);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "standard output");
    if (asked.chart)
        save_chart(io, asked.chart, last);

    pxw_image_free(cpu.context, &picture);
    pxw_io_destroy(io);
    pxw_context_destroy(cpu.context);
    return EXIT_SUCCESS;
}
