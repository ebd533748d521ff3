/* Times pixweft on a GPU, through its public API, beside its peers. */
#include "tools/bench/common/sweep.h"
#include "tools/bench/gpu/bench.cuh"
#include "tools/timing/timing.h"

#include <algorithm>
#include <getopt.h>

bench_settings bench;

void need(pxw_status status, const pxw_context *context)
{
    if (status != PXW_OK)
        errx(EXIT_FAILURE, "%s", pxw_error(context));
}

bool is_wanted(const std::string &work)
{
    return bench.only.empty() ||
           std::any_of(bench.only.begin(), bench.only.end(),
                       [&](const std::string &text) { return work.find(text) != work.npos; });
}

namespace
{

constexpr int WRONG_USAGE = 2;

const char USAGE[] = R"(Usage: bench-gpu [OPTION]... [PHOTOGRAPH]
Without a photograph it draws a picture.

  --table NAME  maps, buffers, conversions, geometry, resizes, sorts, looks, sweep, cliffs,
                scratch, arrays, transfers or regret; may be repeated
  --size WxH    of the images of looks and the sweep; default 3840x2160
  --only TEXT   rows whose name holds this text; may be repeated
  --alone       leave out NPP, CUB and Thrust, as for a profile
  --runs N      timed runs of each, from 1 to 64; default 21
  --json        one JSON object in place of Markdown tables
)";

struct table {
    std::string name;
    void (*run)();
};

const table TABLES[] = {
    {"maps", bench_maps},         {"buffers", bench_buffers}, {"conversions", bench_conversions},
    {"geometry", bench_geometry}, {"resizes", bench_resizes}, {"sorts", bench_sorts},
    {"looks", bench_looks},       {"sweep", bench_sweep},     {"cliffs", bench_cliffs},
    {"scratch", bench_scratch},   {"arrays", bench_arrays},   {"transfers", bench_transfers},
    {"regret", bench_regret}};

table table_named(const char *name)
{
    for (const table &known : TABLES)
        if (known.name == name)
            return known;
    errx(WRONG_USAGE, "there is no table '%s'\n%s", name, USAGE);
}

pxw_context *context_on(pxw_device device)
{
    pxw_context *context = pxw_context_create();
    need(pxw_set_threads(context, 0), context);
    need(pxw_set_device(context, device, 0), context);
    return context;
}

} // namespace

int main(int argc, char *argv[])
{
    const option options[] = {
        {"table", required_argument, nullptr, 't'}, {"only", required_argument, nullptr, 'o'},
        {"runs", required_argument, nullptr, 'r'},  {"size", required_argument, nullptr, 's'},
        {"alone", no_argument, nullptr, 'a'},       {"json", no_argument, nullptr, 'j'},
        {"help", no_argument, nullptr, 'h'},        {}};
    std::vector<table> tables;
    bool json = false;
    bench.runs = 21;
    bench.sweep_width = SWEEP_WIDTH, bench.sweep_height = SWEEP_HEIGHT;
    for (int letter; (letter = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
        if (letter == 'h' || letter == '?') {
            fputs(USAGE, letter == 'h' ? stdout : stderr);
            return letter == 'h' ? EXIT_SUCCESS : WRONG_USAGE;
        }
        if (letter == 't')
            tables.push_back(table_named(optarg));
        if (letter == 'o')
            bench.only.push_back(optarg);
        if (letter == 'r')
            bench.runs = atoi(optarg);
        if (letter == 's')
            sweep_read_size(optarg, &bench.sweep_width, &bench.sweep_height);
        bench.alone |= letter == 'a';
        json |= letter == 'j';
    }
    if (argc - optind > 1 || bench.runs < 1 || bench.runs > TIMING_MOST_RUNS)
        errx(WRONG_USAGE, "more than one photograph, or --runs out of range\n%s", USAGE);
    bench.photograph = argv[optind];
    if (tables.empty())
        tables.assign(std::begin(TABLES), std::end(TABLES));

    bench.gpu = context_on(PXW_DEVICE_CUDA);
    bench.cpu = context_on(PXW_DEVICE_CPU);
    const char *card;
    need(pxw_gpu_name(bench.gpu, &card));
    bench.out = report_begin(json, card);
    for (const table &chosen : tables)
        chosen.run();
    report_end(&bench.out);
    return bench.out.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
