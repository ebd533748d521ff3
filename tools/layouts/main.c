/* pixweft-layouts: measures which layout suits which work on this machine. */
#include "tools/cli/report/text.h"
#include "tools/draw/scene.h"
#include "tools/layouts/results.h"
#include <err.h>
#include <getopt.h>
#include <pixweft/io.h>
#include <stdlib.h>

enum {
    WRONG_USAGE = 2,
    SCENE_WIDTH = 1920,
    SCENE_HEIGHT = 1080,
    USUAL_RECORD_BYTES = 1 << 28,
    MOST_RECORD_BYTES = 1 << 30
};

static const char usage[] =
    "Usage: pixweft-layouts [OPTION...] [INPUT]\n"
    "       pixweft-layouts [OPTION...] --record TYPES [--use FIELDS]\n"
    "\n"
    "Races scales, sorts and a resize in each layout, on the GPU if there is one and on\n"
    "the CPU. INPUT is cropped to 7680x4320 for the GPU and to 3840x2160 for the CPU.\n"
    "Without one, a drawn scene is repeated to those sizes. Then it races records as an\n"
    "array of structs, a struct of arrays and blocks of both, from 4 KiB of them upwards.\n"
    "\n"
    "  --record TYPES    race only a struct of your own, such as f32,f32,f64,u8; the types\n"
    "                    are u8, i8, u16, i16, u32, i32, u64, i64, f32 and f64\n"
    "  --use FIELDS      those of its fields that are updated, such as 0,1; by default all\n"
    "  --count N         the most records to race; by default what fits 256 MiB\n"
    "  --json            print the figures as JSON\n"
    "  --chart FILE.svg  draw them as bars and lines; the GPU's, if there is one\n"
    "  -h, --help        print this\n"
    "  --version         print the version\n";

typedef struct request {
    const char *input, *chart;
    bool json, only_records;
    record record;
    int32_t records;
} request;

static int32_t count_records(const char *text, const record *record)
{
    long count = BLOCK, most = MOST_RECORD_BYTES / (long)record->size;
    if (!text) {
        while (2 * count * (long)record->size <= USUAL_RECORD_BYTES)
            count *= 2;
        return (int32_t)count;
    }
    char *end;
    count = strtol(text, &end, 10);
    if (*end || count < BLOCK || count > most)
        errx(WRONG_USAGE, "--count takes a whole number from %d to %ld for this record", BLOCK,
             most);
    return (int32_t)count;
}

static request read_arguments(int argc, char *argv[])
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'},         {"chart", required_argument, NULL, 'c'},
        {"record", required_argument, NULL, 'r'}, {"use", required_argument, NULL, 'u'},
        {"count", required_argument, NULL, 'n'},  {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {0}};
    request asked = {0};
    const char *types = NULL, *used = NULL, *records = NULL;
    for (int letter; (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (letter == '?')
            errx(WRONG_USAGE, "the options are --record TYPES, --use FIELDS, --count N, --json, "
                              "--chart FILE.svg, --help and --version");
        if (letter == 'h' || letter == 'v') {
            (void)(letter == 'h' ? fputs(usage, stdout)
                                 : printf("pixweft-layouts %s\n", pxw_version()));
            exit(EXIT_SUCCESS);
        }
        asked.json |= letter == 'j';
        asked.chart = letter == 'c' ? optarg : asked.chart;
        types = letter == 'r' ? optarg : types;
        used = letter == 'u' ? optarg : used;
        records = letter == 'n' ? optarg : records;
    }
    if (argc - optind > 1)
        errx(WRONG_USAGE, "give one input at most");
    asked.input = argv[optind];
    asked.only_records = types != NULL;
    if (used && !types)
        errx(WRONG_USAGE, "--use needs --record");
    if (types && asked.input)
        errx(WRONG_USAGE, "--record takes no input, since it races no image");
    const char *fault = types ? read_record(types, used, &asked.record)
                              : read_record("i32,i32,i32,u8", "0,1", &asked.record);
    if (fault)
        errx(WRONG_USAGE, "%s", fault);
    asked.records = count_records(records, &asked.record);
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

static device_figures measure(const device *device, const request *asked, const pxw_image *picture)
{
    device_figures figures = {.gpu = device->gpu};
    const char *name = "CPU, one thread";
    if (device->gpu)
        check(device, pxw_gpu_name(device->context, &name));
    (void)snprintf(figures.name, sizeof figures.name, "%s", name);
    if (!asked->only_records)
        measure_images(device, picture, !asked->input, &figures);
    figures.records = measure_records(device, &asked->record, asked->records);
    show_progress(device, NULL);
    return figures;
}

int main(int argc, char *argv[])
{
    request asked = read_arguments(argc, argv);
    device cpu = {pxw_context_create(), false};
    pxw_io *io = pxw_io_create();
    if (!cpu.context || !io)
        errx(EXIT_FAILURE, "out of memory");
    pxw_image picture = asked.only_records ? (pxw_image){0} : get_picture(&cpu, io, asked.input);

    device_figures devices[2];
    int count = 0;
    for (pxw_device kind = PXW_DEVICE_CPU; kind <= PXW_DEVICE_CUDA; kind++) {
        if (pxw_set_device(cpu.context, kind, 0) != PXW_OK) {
            warnx("%s", pxw_error(cpu.context));
            break;
        }
        devices[count++] =
            measure(&(device){cpu.context, kind == PXW_DEVICE_CUDA}, &asked, &picture);
        if (!asked.json)
            put_table(stdout, &devices[count - 1]);
    }
    if (asked.json)
        put_json(stdout, asked.input, devices, count);
    else
        for (int i = 0; i < count; i++)
            put_verdict(stdout, &devices[i]);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "standard output");
    if (asked.chart)
        save_chart(io, asked.chart, &devices[count - 1]);

    pxw_image_free(cpu.context, &picture);
    pxw_io_destroy(io);
    pxw_context_destroy(cpu.context);
    return EXIT_SUCCESS;
}
