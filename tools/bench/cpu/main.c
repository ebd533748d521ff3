/* Times the CPU back end, through the public API, beside OpenCV, libyuv and Highway. */
#include "tools/bench/common/picture.h"
#include "tools/bench/cpu/race.h"
#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define IMAGE .step = SORT, .along = PXW_ALONG_IMAGE
#define ROWS .step = SORT, .along = PXW_ALONG_ROWS
#define COLUMNS .step = SORT, .along = PXW_ALONG_COLUMNS
#define ANGLE(angle) .step = SORT, .along = PXW_ALONG_ANGLE, .degrees = (angle)
#define TO_TENSOR(type) .result_type = (type), .result_layout = PXW_PLANAR, .step = NORMALISE

static const char usage[] =
    "Usage: bench-cpu [OPTION]... [PHOTOGRAPH]\n"
    "Without a photograph, it works on a drawn picture.\n"
    "  --threads N      for the last table (default 2)\n"
    "  --only-threads   leave out the other tables\n"
    "  --isa NAME       best (default), baseline, avx2 or avx512\n"
    "  --width N, --height N   default 3840 and 2160\n"
    "  --rounds N       turns for each contender; its fastest run counts (default 10)\n"
    "  --json\n";

static const task beside_peers[] = {
    {"interleaved to planar", WORK_TO_PLANES, .result_layout = PXW_PLANAR, .target = 0.95},
    {"planar to interleaved", WORK_FROM_PLANES, .layout = PXW_PLANAR,
     .result_layout = PXW_INTERLEAVED, .target = 0.95},
    {"scale per channel", WORK_SCALE, .step = SCALE, .target = 5},
    {"to normalised f32 planes", WORK_NORMALISE, TO_TENSOR(PXW_F32), .target = 1.3},
    {"sort the image", WORK_SORT_IMAGE, IMAGE, .target = 1.8, .aim = 3},
    {"sort rows", WORK_SORT_ROWS, ROWS, .target = 1.2, .aim = 2},
};

static const task beside_memcpy[] = {
    {"u8 to normalised f16 planes", TO_TENSOR(PXW_F16)},
    {"scale u16", .type = PXW_U16, .step = SCALE},
    {"scale f16", .type = PXW_F16, .step = SCALE},
    {"scale f32", .type = PXW_F32, .step = SCALE},
    {"f32 interleaved to planar", .type = PXW_F32, .result_layout = PXW_PLANAR},
};

static const task rows = {"rows", ROWS}, image = {"image", IMAGE};

static const task other_sorts[] = {
    {"columns", WORK_SORT_COLUMNS, COLUMNS, .target = 1.5, .aim = 1.2},
    {"30 degrees", ANGLE(30)},
    {"60 degrees", ANGLE(60)},
    {"rows, threshold 0.25,0.8", ROWS, .threshold = true},
    {"rows by hue", ROWS, .key = PXW_KEY_HUE},
    {"rows of u16", .type = PXW_U16, ROWS},
    {"rows of f32", .type = PXW_F32, ROWS},
    {"rows of noise", .content = CONTENT_NOISE, ROWS, .target = 1.5},
    {"rows, flat", .content = CONTENT_FLAT, ROWS, .target = 1.5},
    {"rows, sorted already", .content = CONTENT_SORTED, ROWS, .target = 1.5},
    {"image of f32", .type = PXW_F32, IMAGE},
    {"image of noise", .content = CONTENT_NOISE, IMAGE, .target = 1.5},
    {"image, flat", .content = CONTENT_FLAT, IMAGE, .target = 1.5},
    {"image, sorted already", .content = CONTENT_SORTED, IMAGE, .target = 1.5},
};

static const task threaded[] = {
    {"scale per channel", .step = SCALE},
    {"to normalised f32 planes", TO_TENSOR(PXW_F32)},
    {"sort the image", IMAGE, .target = 1.7},
    {"sort rows", ROWS, .target = 1.7},
    {"sort columns", COLUMNS, .target = 1.7},
    {"sort rows, threshold 0.25,0.8", ROWS, .threshold = true, .target = 1.7},
};

static const char *const set_names[] = {"best", "baseline", "avx2", "avx512"};

typedef struct options {
    int threads, width, height, rounds;
    pxw_instruction_set set;
    bool json, only_threads;
    const char *photograph;
} options;

static int read_count(const char *name, const char *text)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (*end != '\0' || count < 1 || count > 1 << 20)
        errx(2, "--%s needs a number from 1 to 2^20, not \"%s\"", name, text);
    return (int)count;
}

static pxw_instruction_set read_set(const char *text)
{
    for (size_t set = 0; set < COUNT(set_names); set++)
        if (strcmp(text, set_names[set]) == 0)
            return (pxw_instruction_set)set;
    errx(2, "--isa needs best, baseline, avx2 or avx512, not \"%s\"", text);
}

static options read_options(int argc, char **argv)
{
    static const struct option known[] = {{"threads", required_argument, NULL, 'n'},
                                          {"width", required_argument, NULL, 'n'},
                                          {"height", required_argument, NULL, 'n'},
                                          {"rounds", required_argument, NULL, 'n'},
                                          {"isa", required_argument, NULL, 'i'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"only-threads", no_argument, NULL, 't'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options given = {.threads = 2, .width = 3840, .height = 2160, .rounds = 10};
    int *const counts[] = {&given.threads, &given.width, &given.height, &given.rounds};
    for (int kind, index = 0; (kind = getopt_long(argc, argv, "", known, &index)) != -1;) {
        if (kind == 'n') {
            *counts[index] = read_count(known[index].name, optarg);
        } else if (kind == 'i') {
            given.set = read_set(optarg);
        } else if (kind == 'j') {
            given.json = true;
        } else if (kind == 't') {
            given.only_threads = true;
        } else {
            (void)fputs(usage, kind == 'h' ? stdout : stderr);
            exit(kind == 'h' ? 0 : 2);
        }
    }
    if (argc - optind > 1)
        errx(2, "give one photograph at most");
    given.photograph = argv[optind];
    return given;
}

static pxw_context *new_context(int threads, pxw_instruction_set set)
{
    pxw_context *context = pxw_context_create();
    if (!context)
        errx(EXIT_FAILURE, "out of memory");
    if (pxw_set_device(context, PXW_DEVICE_CPU, 0) != PXW_OK ||
        pxw_set_threads(context, threads) != PXW_OK ||
        pxw_set_instruction_set(context, set) != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
    return context;
}

static void race_one_thread(bench *bench)
{
    report_table(&bench->report, "RGB u8, one thread");
    for (size_t i = 0; i < COUNT(beside_peers); i++)
        race_peers(bench, &beside_peers[i]);
    report_table(&bench->report, "Other types, one thread");
    for (size_t i = 0; i < COUNT(beside_memcpy); i++)
        race_peers(bench, &beside_memcpy[i]);
    report_table(&bench->report, "Other sorts, one thread");
    for (size_t i = 0; i < COUNT(other_sorts); i++)
        race_task(bench, &other_sorts[i], other_sorts[i].along == PXW_ALONG_IMAGE ? &image : &rows);
}

static void race_all_threads(bench *bench, int threads)
{
    char title[32];
    (void)snprintf(title, sizeof title, "%d threads", threads);
    report_table(&bench->report, title);
    for (size_t i = 0; i < COUNT(threaded); i++)
        race_threads(bench, &threaded[i]);
}

int main(int argc, char **argv)
{
    options given = read_options(argc, argv);
    bench bench = {.one_thread = new_context(1, given.set),
                   .all_threads = new_context(given.threads, given.set),
                   .baseline = new_context(1, PXW_ISA_BASELINE),
                   .rounds = given.rounds};
    bench.picture = bench_picture(bench.one_thread, given.photograph, given.width, given.height);
    char setting[160];
    (void)snprintf(setting, sizeof setting,
                   "A %s at %dx%d, the %s instruction set, the fastest run in %d turns.",
                   given.photograph ? "photograph" : "drawing", given.width, given.height,
                   set_names[given.set], given.rounds);
    bench.report = report_begin(given.json, setting);
    if (!given.only_threads)
        race_one_thread(&bench);
    if (given.threads > 1)
        race_all_threads(&bench, given.threads);
    report_end(&bench.report);
    pxw_image_free(bench.one_thread, &bench.picture);
    pxw_context_destroy(bench.one_thread);
    pxw_context_destroy(bench.all_threads);
    pxw_context_destroy(bench.baseline);
    return EXIT_SUCCESS;
}
