/* --help and --version. */
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"

#include <string.h>

#define HELP_COLUMN 22

static const char examples[] =
    "  pixweft sort photo.jpg -o sorted.png\n"
    "  pixweft sort --along columns --threshold 0.25,0.8 photo.jpg -o melted.png\n"
    "  pixweft scale --gain 1.2,1,0.8 then sort --along 30 *.jpg -o 'out/{}.png'\n\n"
    "Usage: pixweft STEP [OPTIONS] [then STEP [OPTIONS]]... INPUT... -o OUTPUT\n\n";

static const char further_reading[] =
    "\nOUTPUT is a file, a folder/, or a pattern in which {} is the input's name.\n"
    "- stands for standard input or output, where PPM or Y4M frames are a video.\n\n"
    "  pixweft STEP --help     a step's options\n";

static const char other_programs[] =
    "  man pixweft             all of them\n"
    "  pixweft-layouts         shows which memory layout is fastest here, and why\n";

static const char *topic_of(const option *option)
{
    return option->topic ? option->topic : option->group & GENERAL ? "options" : "";
}

static void print_options(FILE *out, unsigned groups, const char *topic)
{
    for (const option *option = options; option->name; option++) {
        if (!(option->group & groups) || strcmp(topic_of(option), topic) != 0)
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

static void print_topics(FILE *out, unsigned groups)
{
    for (const topic *topic = topics; topic->name; topic++)
        if (topic->groups & groups)
            (void)fprintf(out, "  pixweft help %-11s%s\n", topic->name, topic->summary);
}

void print_help(FILE *out, const command *command)
{
    if (command->step_count > 0) {
        const step_kind *kind = command->steps[command->step_count - 1].kind;
        (void)fprintf(out, "%s\n\n", kind->help);
        print_options(out, kind->groups, "");
        (void)fputc('\n', out);
        print_topics(out, kind->groups);
    } else if (command->topic) {
        (void)fprintf(out, "%s\n\n", command->topic->help);
        print_options(out, ~0U, command->topic->name);
    } else {
        (void)fputs(examples, out);
        for (const step_kind *kind = step_kinds; kind->name; kind++)
            (void)fprintf(out, "  %-10s%s\n", kind->name, kind->summary);
        (void)fputs(further_reading, out);
        print_topics(out, GENERAL);
        (void)fputs(other_programs, out);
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
