#include "tools/cli/options/help.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <string.h>

#define HELP_COLUMN 22

/* Each page fits 80 columns and 24 lines. */
static const char overview[] =
    "  pixweft sort photo.jpg -o sorted.png\n"
    "  pixweft sort --along columns --threshold 0.25,0.8 photo.jpg -o melted.png\n"
    "  pixweft scale --gain 1.2,1,0.8 then sort --along 30 *.jpg -o 'out/{}.png'\n"
    "\n"
    "Usage: pixweft STEP [OPTIONS] [then STEP [OPTIONS]]... INPUT... -o OUTPUT\n"
    "\n"
    "  scale     multiply and shift each channel, or normalise for a network\n"
    "  convert   change the format, the sample type or the channels\n"
    "  sort      sort pixels, in the whole image or along lines and spans\n"
    "  unique    list the distinct pixels\n"
    "  info      describe files\n"
    "\n"
    "OUTPUT is a file, a folder/, or a pattern in which {} is the input's name.\n"
    "- stands for standard input or output, where PPM frames are a video.\n"
    "\n"
    "  pixweft STEP --help     a step's options\n"
    "  pixweft help options    the general options: files, batches, devices\n"
    "  man pixweft             all of them\n"
    "  pixweft-layouts         shows which memory layout is fastest here, and why\n";

static const char options_examples[] =
    "  pixweft sort --files-from list.txt --shard 0/8 --skip-existing -o out/\n"
    "  pixweft sort --device cuda --explain photo.jpg --quality 80 -o sorted.jpg\n"
    "\n";

static const struct page {
    step_kind kind;
    const char *text;
} pages[] = {
    {SCALE, "  pixweft scale --gain 1.2,1,0.8 photo.jpg -o warm.jpg\n"
            "  pixweft scale --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225 \\\n"
            "      photo.jpg --axes chw -o tensor.npy\n"
            "\n"
            "Scales each channel. A LIST has one value for all colours, one for each\n"
            "colour, or one for each channel with alpha last.\n\n"},
    {CONVERT, "  pixweft convert photo.jpg -o photo.png\n"
              "  pixweft convert --type f16 --channels rgb *.jpg --format npy -o tensors/\n"
              "\n"
              "Changes the format or the sample type, keeping each share of full scale.\n\n"},
    {SORT, "  pixweft sort --along columns --threshold 0.25,0.8 photo.jpg -o melted.png\n"
           "  pixweft sort --along 30 --key hue --length 80 --jitter 1 photo.jpg -o rain.png\n"
           "\n"
           "Sorts each span: a run of selected pixels on one line, with no cut inside.\n\n"},
    {UNIQUE, "  pixweft unique --key hue photo.jpg -o palette.png\n"
             "\n"
             "Gives one row of the distinct pixels in key order, without NaNs.\n\n"},
    {INFO, "  pixweft info photo.jpg\n"
           "  pixweft info --json *.jpg\n"
           "\n"
           "Gives each file's size and type, each channel's range, and where an image\n"
           "is not finite.\n\n"},
};

static void print_option(FILE *out, const option *option)
{
    int column = fprintf(out, "  %s %s", option->name, option->value ? option->value : "");
    for (const char *line = option->help; *line; column = 0) {
        int length = (int)strcspn(line, "\n");
        (void)fprintf(out, "%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_step_help(FILE *out, step_kind kind)
{
    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++)
        if (pages[i].kind == kind)
            (void)fputs(pages[i].text, out);
    for (const option *option = step_options; option->name; option++)
        if (option->steps & kind)
            print_option(out, option);
    (void)fputs("\nFor files, batches and devices: pixweft help options\n", out);
}

void print_help(FILE *out, const command *command)
{
    if (command->step_count > 0) {
        print_step_help(out, command->steps[command->step_count - 1].kind);
    } else if (command->help_on_options) {
        (void)fputs(options_examples, out);
        for (const option *option = general_options; option->name; option++)
            print_option(out, option);
    } else {
        (void)fputs(overview, out);
    }
}

static const char *best_instruction_set(pxw_context *context)
{
    if (pxw_set_instruction_set(context, PXW_ISA_AVX512) == PXW_OK)
        return "AVX-512";
    return pxw_set_instruction_set(context, PXW_ISA_AVX2) == PXW_OK ? "AVX2" : "baseline";
}

enum exit_status print_version(void)
{
    pxw_context *context = pxw_context_create();
    if (!context)
        return report_out_of_memory();
    printf("pixweft %s\nback ends: cpu (%s)%s\nformats: %s; pbm is only read\n", pxw_version(),
           best_instruction_set(context), pxw_built_with_cuda() ? ", cuda" : "",
           writable_formats().text);
    const char *name;
    if (pxw_gpu_name(context, &name) == PXW_OK)
        printf("GPU: %s\n", name);
    else
        printf("GPU: none (%s)\n", pxw_error(context));
    pxw_context_destroy(context);
    return DONE;
}
