/* Times the CPU back end, through the public API, beside OpenCV, libyuv and Highway. */
#include "tools/bench/common/picture.h"
#include "tools/bench/common/sweep.h"
#include "tools/bench/cpu/looks.h"
#include "tools/bench/cpu/race.h"
#include "tools/bench/cpu/sweep.h"
#include "tools/bench/cpu/video.h"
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
#define TINY .width = 8, .height = 8, .unplanned = true, .limit = 1e-6
#define CACHED .width = 224, .height = 224, .unplanned = true, .target = 1

static const char usage[] =
    "Usage: bench-cpu [OPTION]... [PHOTOGRAPH]\n"
    "Without a photograph, it works on a drawn picture.\n"
    "  --table NAME     peers, sorts, looks, shapes, sweep or threads; may be repeated. Default:\n"
    "                   all but the sweep, which takes minutes\n"
    "  --only TEXT      rows whose name holds this text\n"
    "  --threads N      for the table of that name (default 2)\n"
    "  --isa NAME       best (default), baseline, avx2 or avx512\n"
    "  --size WxH       default 3840x2160\n"
    "  --rounds N       turns for each contender; its fastest run counts (default 10)\n"
    "  --cpu-time       count the calling thread's time, on a busy machine\n"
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

static const task small_calls[] = {
    {"8x8, interleaved to planar", WORK_TO_PLANES, TINY, .result_layout = PXW_PLANAR},
    {"8x8, scale per channel", WORK_SCALE, TINY, .step = SCALE},
    {"224x224, interleaved to planar", WORK_TO_PLANES, CACHED, .result_layout = PXW_PLANAR},
    {"224x224, planar to interleaved", WORK_FROM_PLANES, CACHED, .layout = PXW_PLANAR,
     .result_layout = PXW_INTERLEAVED},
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

static const task any_shape[] = {
    {"scale", .step = SCALE},
    {"to planar", .result_layout = PXW_PLANAR},
    {"rows", ROWS},
    {"image", IMAGE},
    {"columns", COLUMNS},
    {"30 degrees", ANGLE(30)},
    {"columns, threshold", COLUMNS, .threshold = true},
};

/* At the default size, all of these have more than 65,536 rows. */
static const int32_t narrow_widths[] = {1, 2, 3, 16, 100};

static const task three_of_bgra = {"scale three channels of BGRA", .bgra = true, .channels = 3,
                                   .step = SCALE, .target = 1.3},
                  all_of_bgra = {"all four", .bgra = true, .channels = 4, .step = SCALE};

static const task threaded[] = {
    {"scale per channel", .step = SCALE},
    {"to normalised f32 planes", TO_TENSOR(PXW_F32)},
    {"sort the image", IMAGE, .target = 1.7},
    {"sort rows", ROWS, .target = 1.7},
    {"sort columns", COLUMNS, .target = 1.7},
    {"sort rows, threshold 0.25,0.8", ROWS, .threshold = true, .target = 1.7},
};

static void race_all_peers(bench *bench)
{
    report_table(&bench->report, "RGB u8, one thread");
    for (size_t i = 0; i < COUNT(beside_peers); i++)
        race_peers(bench, &beside_peers[i]);
    report_table(&bench->report, "Small RGB u8 images, with no plan");
    for (size_t i = 0; i < COUNT(small_calls); i++)
        race_peers(bench, &small_calls[i]);
    report_table(&bench->report, "Other types, one thread");
    for (size_t i = 0; i < COUNT(beside_memcpy); i++)
        race_peers(bench, &beside_memcpy[i]);
    race_video(bench);
}

static void race_other_sorts(bench *bench)
{
    report_table(&bench->report, "Other sorts, one thread");
    for (size_t i = 0; i < COUNT(other_sorts); i++)
        race_task(bench, &other_sorts[i], other_sorts[i].along == PXW_ALONG_IMAGE ? &image : &rows);
}

static void race_shapes(bench *bench)
{
    report_table(&bench->report, "The same pixels in other shapes, one thread");
    race_task(bench, &three_of_bgra, &all_of_bgra);
    for (size_t w = 0; w < COUNT(narrow_widths); w++) {
        for (size_t i = 0; i < COUNT(any_shape); i++) {
            char name[64];
            (void)snprintf(name, sizeof name, "%d wide, %s", narrow_widths[w], any_shape[i].name);
            task narrow = any_shape[i];
            narrow.name = name;
            narrow.width = narrow_widths[w];
            narrow.target = narrow.width <= 3 || narrow.along == PXW_ALONG_COLUMNS ? 2 : 0;
            race_task(bench, &narrow, &any_shape[i]);
        }
    }
}

static void race_all_threads(bench *bench)
{
    if (bench->threads == 1 || bench->clock != CLOCK_MONOTONIC)
        return;
    char title[32];
    (void)snprintf(title, sizeof title, "%d threads", bench->threads);
    report_table(&bench->report, title);
    for (size_t i = 0; i < COUNT(threaded); i++)
        race_threads(bench, &threaded[i]);
}

static const struct table {
    const char *name;
    void (*race)(bench *bench);
    bool by_default;
} tables[] = {{"peers", race_all_peers, true}, {"sorts", race_other_sorts, true},
              {"looks", race_looks, true},     {"shapes", race_shapes, true},
              {"sweep", race_sweep, false},    {"threads", race_all_threads, true}};

static const char *const set_names[] = {"best", "baseline", "avx2", "avx512"};

typedef struct options {
    int threads, rounds;
    int32_t width, height;
    unsigned tables; /* A bit for each. */
    pxw_instruction_set set;
    bool json, cpu_time;
    const char *photograph, *only;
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

static unsigned read_table(const char *text)
{
    for (size_t i = 0; i < COUNT(tables); i++)
        if (strcmp(text, tables[i].name) == 0)
            return 1U << i;
    errx(2, "there is no table \"%s\"\n%s", text, usage);
}

static options read_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"threads", required_argument, NULL, 'n'}, {"rounds", required_argument, NULL, 'n'},
        {"isa", required_argument, NULL, 'i'},     {"json", no_argument, NULL, 'j'},
        {"table", required_argument, NULL, 't'},   {"only", required_argument, NULL, 'o'},
        {"size", required_argument, NULL, 's'},    {"cpu-time", no_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},          {0}};
    options given = {
        .threads = 2, .rounds = 10, .width = SWEEP_WIDTH, .height = SWEEP_HEIGHT, .only = ""};
    int *const counts[] = {&given.threads, &given.rounds};
    for (int kind, index = 0; (kind = getopt_long(argc, argv, "", known, &index)) != -1;) {
        if (kind == 'n') {
            *counts[index] = read_count(known[index].name, optarg);
        } else if (kind == 'i') {
            given.set = read_set(optarg);
        } else if (kind == 'j') {
            given.json = true;
        } else if (kind == 't') {
            given.tables |= read_table(optarg);
        } else if (kind == 'o') {
            given.only = optarg;
        } else if (kind == 's') {
            sweep_read_size(optarg, &given.width, &given.height);
        } else if (kind == 'c') {
            given.cpu_time = true;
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

int main(int argc, char **argv)
{
    options given = read_options(argc, argv);
    bench bench = {.one_thread = new_context(1, given.set),
                   .all_threads = new_context(given.threads, given.set),
                   .baseline = new_context(1, PXW_ISA_BASELINE),
                   .only = given.only,
                   .threads = given.threads,
                   .rounds = given.rounds,
                   .clock = given.cpu_time ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC};
    bench.picture = bench_picture(bench.one_thread, given.photograph, given.width, given.height);
    char setting[160];
    (void)snprintf(setting, sizeof setting,
                   "A %s at %dx%d, the %s instruction set, the fastest run in %d turns.",
                   given.photograph ? "photograph" : "drawing", given.width, given.height,
                   set_names[given.set], given.rounds);
    bench.report = report_begin(given.json, setting);
    for (size_t i = 0; i < COUNT(tables); i++)
        if (given.tables ? given.tables >> i & 1 : tables[i].by_default)
            tables[i].race(&bench);
    report_end(&bench.report);
    pxw_image_free(bench.one_thread, &bench.picture);
    pxw_context_destroy(bench.one_thread);
    pxw_context_destroy(bench.all_threads);
    pxw_context_destroy(bench.baseline);
    return bench.report.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
