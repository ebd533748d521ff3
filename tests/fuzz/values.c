/* The values of options. Each line of the input is one: a byte that picks it, and then its text. */
#include "tests/fuzz/fuzz.h"
#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <stdlib.h>
#include <string.h>

#define MOST_OPTIONS 8
#define FRAMES 7

static void keep_silent(void)
{
    if (!report_stream)
        report_stream = fopen("/dev/null", "we");
}

static const option *option_of(const step_kind *kind, unsigned pick)
{
    for (const option *option = options;; option = option[1].name ? option + 1 : options)
        if (option->group & kind->groups & ~(unsigned)WRITING && option->value && pick-- == 0)
            return option;
}

/* What is valid at both ends must be so in every frame, and the library must take a selection or a
 * sort that the command took. */
static void check_frames(const command *command)
{
    static uint8_t pixels[4 * 3 * 2];
    pxw_image image = pxw_view_interleaved(pixels, 3, 2, 0, PXW_RGBA, PXW_U8, PXW_HOST);
    for (size_t i = 0; i < command->guide_count; i++)
        command->guides[i].image = image;
    pxw_context *context = pxw_context_create();
    for (size_t frame = 0; frame < FRAMES; frame++) {
        chain chain;
        pxw_layout layout;
        if (!chain_make(&chain, command, command->guides, (place){frame, FRAMES}, &image, "in") ||
            (command->steps->kind->groups & SELECT &&
             pxw_preferred_layout(context, &image, &chain.params, &layout) != PXW_OK))
            abort();
        chain_free(&chain);
    }
    pxw_context_destroy(context);
}

static void check_step(const step_kind *kind, char *text)
{
    char *words[2 * MOST_OPTIONS + 4] = {(char *)kind->name, (char *)"in", (char *)"-oout"}, *rest;
    int count = 3;
    for (char *line = strtok_r(text, "\n", &rest); line && count < 2 * MOST_OPTIONS + 3;
         line = strtok_r(NULL, "\n", &rest)) {
        words[count++] = (char *)option_of(kind, (uint8_t)*line)->name;
        words[count++] = line + 1;
    }
    command command;
    /* A list of two fits no RGBA. */
    if (command_parse(&command, count, words) == DONE && command_check(&command) == DONE &&
        command.steps->gain.count != 2 && command.steps->offset.count != 2 &&
        command.steps->mean.count != 2 && command.steps->std.count != 2)
        check_frames(&command);
    command_free(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    keep_silent();
    for (const step_kind *kind = step_kinds; kind->add; kind++) {
        char *text = strndup((const char *)data, size);
        check_step(kind, text);
        free(text);
    }
    return 0;
}
