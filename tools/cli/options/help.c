/* --help and --version. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"

#define HELP_COLUMN 22

static const char examples[] =
    "  pixweft sort photo.jpg -o sorted.png\n"
    "  pixweft sort --along columns --threshold 0.25,0.8 photo.jpg -o melted.png\n"
    "  pixweft scale --gain 1.2,1,0.8 then sort --along 30 *.jpg -o 'out/{}.png'\n\n"
    "Usage: pixweft STEP [OPTIONS] [then STEP [OPTIONS]]... INPUT... -o OUTPUT\n\n";

static const char further_reading[] =
    "\nOUTPUT is a file, a folder/, or a pattern in which {} is the input's name.\n"
    "- stands for standard input or output, where PPM or Y4M frames are a video.\n\n"
    "  pixweft STEP --help     a step's options\n"
    "  pixweft help options    the general options: files, batches, devices\n"
    "  pixweft help video      and those for video\n"
    "  man pixweft             all of them\n"
    "  pixweft-layouts         shows which memory layout is fastest here, and why\n";

static const char options_examples[] =
    "  pixweft sort --files-from list.txt --shard 0/8 --skip-existing -o out/\n"
    "  pixweft sort --device cuda --explain photo.jpg --quality 80 -o sorted.jpg\n\n";

static const char video_examples[] =
    "  pixweft convert --fps 25 photo.jpg -o clip.y4m\n"
    "  pixweft sort --along rows clip.y4m -o 'frames/%04d.png'\n\n"
    "A Y4M file, or a stream on standard input, gives all its frames to -, to Y4M,\n"
    "or to files that %d or %04d numbers from 1.\n\n";

static void print_options(FILE *out, unsigned groups, bool of_video)
{
    for (const option *option = options; option->name; option++) {
        if (!(option->group & groups) || option->of_video != of_video)
            continue;
        int column = fprintf(out, "  %s %s", option->name, option->value ? option->value : "");
        (void)fprintf(out, "%*s", HELP_COLUMN - column, "");
        if (option->letter)
            (void)fprintf(out, "(-%c) ", option->letter);
        for (const char *letter = option->help; *letter; letter++)
            (void)fprintf(out, "%c%*s", *letter, *letter == '\n' ? HELP_COLUMN : 0, "");
        (void)fputc('\n', out);
    }
}

void print_help(FILE *out, const command *command)
{
    if (command->step_count > 0) {
        const step_kind *kind = command->steps[command->step_count - 1].kind;
        (void)fprintf(out, "%s\n\n", kind->help);
        print_options(out, kind->groups & ~(unsigned)GENERAL, false);
        (void)fputs("\nFor files, batches and devices: pixweft help options\n", out);
    } else if (command->help_on_options) {
        (void)fputs(options_examples, out);
        print_options(out, GENERAL, false);
    } else if (command->help_on_video) {
        (void)fputs(video_examples, out);
        print_options(out, GENERAL, true);
    } else {
        (void)fputs(examples, out);
        for (const step_kind *kind = step_kinds; kind->name; kind++)
            (void)fprintf(out, "  %-10s%s\n", kind->name, kind->summary);
        (void)fputs(further_reading, out);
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
    printf("pixweft %s\nback ends: cpu (%s)%s\nformats: %s; only read: %s\n", pxw_version(),
           best_instruction_set(context), pxw_built_with_cuda() ? ", cuda" : "",
           writable_formats().text, read_only_formats().text);
    const char *name;
    if (pxw_gpu_name(context, &name) == PXW_OK)
        printf("GPU: %s\n", name);
    else
        printf("GPU: none (%s)\n", pxw_error(context));
    pxw_context_destroy(context);
    return DONE;
}
