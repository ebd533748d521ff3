/* --help, --version and the list of looks. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"

#include <string.h>

#define HELP_COLUMN 22

static const char examples[] =
    "  pixweft sort --look melt photo.jpg -o melted.png    # pixweft looks lists all\n"
    "  pixweft scale --gain 1.2,1,0.8 then sort --along 30 *.jpg -o 'out/{}.png'\n\n"
    "Usage: pixweft STEP [OPTIONS] [then STEP [OPTIONS]]... INPUT... -o OUTPUT\n"
    "OUTPUT is a file, a folder/, a pattern with {} for the input's name, or -.\n";

static const char further_reading[] =
    "\n  pixweft STEP --help     a step's options; man pixweft has them all\n";

static const char other_programs[] =
    "  pixweft-layouts         shows which memory layout is fastest here, and why\n";

/* Each page of help fits 80 columns and 24 lines. */
const topic topics[] = {
    {"looks", false, "grain, blends, soft masks and other maps",
     "  pixweft sort --look rain --length 20% --mix 0.8 photo.jpg -o storm.png\n"
     "  pixweft sort --look melt --protect face.png --soft photo.jpg -o melted.png\n\n"
     "pixweft looks lists the named looks. Options that you give beside one win.\n"
     "N% is a share of the picture's longer side. A map may have any size, if it has\n"
     "the picture's proportions. So a command for a preview also suits the print."},
    {"curves", false, "centres, waves and bends",
     "  pixweft sort --along rays --center 0.7,0.4 --threshold 50%,100% \\\n"
     "      photo.jpg -o burst.png\n"
     "  pixweft sort --along rows --wave 20,300 photo.jpg -o swell.png\n\n"
     "Curved lines for sort. As on straight ones, no pixel is resampled or lost."},
    {"spans", false, "cutting spans, and sorting only some",
     "  pixweft sort --along rows --length 80 --jitter 1 --skip 0.5 photo.jpg -o x.png\n\n"
     "How sort cuts runs of selected pixels into spans, and which it leaves alone."},
    {"options", true, "the general options: files and devices",
     "  pixweft sort --device cuda --explain photo.jpg --quality 80 -o sorted.jpg"},
    {"batches", true, "many files at once",
     "  pixweft sort --files-from list.txt --shard 0/8 --skip-existing -o out/\n\n"
     "Inputs may be files, folders or lists. In -o, {} is an input's name and {dir}\n"
     "its folder. A file that fails is reported, and the others go on."},
    {"video", true, "video, and values that move",
     "  pixweft sort --along 0..90 --frames 12 --bounce photo.jpg -o loop.mp4\n"
     "  pixweft sort --along rows --amount 0..1 loop.mp4 -o 'frames/%04d.png'\n\n"
     "Any number in a step's options may be A..B, and then moves from frame to frame.\n"
     "The frames are those of a video or a stream, several inputs, or one still\n"
     "repeated. %04d numbers them in the name of an output, a mask or another map."},
    {"colour", false, "profiles, HDR, linear light and alpha",
     "  pixweft convert render.hdr --type u8 -o render.png\n"
     "  pixweft scale --srgb --gain 1.1,1,0.9 *.jpg -o warm/\n\n"
     "Steps work on the values that a file stores. An output either says what they\n"
     "mean, or gets values that are converted, so that a picture looks the same.\n"
     "Numbers, such as .npy and plain gray, are never converted."},
    {0},
};

static void print_option(FILE *out, const char *name, const char *value, char short_form,
                         const char *help)
{
    int column = fprintf(out, "  %s %s", name, value ? value : "");
    (void)fprintf(out, "%*s", HELP_COLUMN - column, "");
    if (short_form)
        (void)fprintf(out, "(-%c) ", short_form);
    for (const char *letter = help; *letter; letter++)
        (void)fprintf(out, "%c%*s", *letter, *letter == '\n' ? HELP_COLUMN : 0, "");
    (void)fputc('\n', out);
}

static void print_general_options(FILE *out, const char *page)
{
    for (const option *option = options; option->name; option++) {
        const char *usual = option->group == INFO ? info_step.name : "options";
        if (strcmp(option->topic ? option->topic : usual, page) == 0)
            print_option(out, option->name, option->value, option->letter, option->help);
    }
}

/* Those on one page, which is a topic's or the step's own. With no `out`, it only counts them. */
static size_t print_step_options(FILE *out, const pxw_step_info *step, const char *page)
{
    size_t count = 0;
    const pxw_option *option;
    for (size_t i = 0; (option = step_option_at(step, i)); i++) {
        if (strcmp(option->topic ? option->topic : step->name, page) != 0)
            continue;
        count++;
        if (out)
            print_option(out, option->name, option->form, 0, option->help);
    }
    return count;
}

static bool has_general_options(const topic *topic)
{
    for (const option *option = options; option->name; option++)
        if (option->topic && strcmp(option->topic, topic->name) == 0)
            return true;
    return false;
}

static void print_topics(FILE *out, const pxw_step_info *step)
{
    for (const topic *topic = topics; topic->name; topic++)
        if (topic->general ||
            (step ? print_step_options(NULL, step, topic->name) : has_general_options(topic)))
            (void)fprintf(out, "  pixweft help %-11s%s\n", topic->name, topic->summary);
}

void print_help(FILE *out, const command *command)
{
    const pxw_step_info *step;
    if (command->step_count > 0) {
        step = command->steps[command->step_count - 1].info;
        (void)fprintf(out, "%s\n\n", step->help);
        print_step_options(out, step, step->name);
        print_general_options(out, step->name);
        (void)fputc('\n', out);
        print_topics(out, step);
    } else if (command->topic) {
        (void)fprintf(out, "%s\n\n", command->topic->help);
        /* A topic is about the first step that has options in it. */
        for (size_t i = 0; (step = step_info_at(i)); i++)
            if (print_step_options(out, step, command->topic->name))
                break;
        print_general_options(out, command->topic->name);
    } else {
        (void)fputs(examples, out);
        for (size_t i = 0; (step = step_info_at(i)); i++)
            (void)fprintf(out, "  %-10s%s\n", step->name, step->summary);
        (void)fputs(further_reading, out);
        print_topics(out, NULL);
        (void)fputs(other_programs, out);
    }
}

static void print_value(const pxw_value *value)
{
    printf("%s", value->option->name);
    if (value->option->names && value->count == 0)
        printf(" %s", value->option->names[value->choice]);
    for (int32_t i = 0; i < value->count; i++)
        printf("%c%g%s", i > 0 ? ',' : ' ', value->number[i], value->percents ? "%" : "");
}

void print_looks(void)
{
    const pxw_look *look;
    for (size_t i = 0; (look = pxw_look_at(i)); i++) {
        printf("%s", look->name);
        pxw_value value;
        for (size_t v = 0; (value = pxw_look_value(look, v)).option; v++) {
            putchar(v > 0 ? ' ' : '\t');
            print_value(&value);
        }
        putchar('\n');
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
