/* The values of options. Each line of the input is one: a byte that picks it, and then its text. */
#include "tests/fuzz/fuzz.h"
#include "tools/cli/options/chain.h"
#include "tools/cli/options/options.h"
#include <stdlib.h>
#include <string.h>

#define MOST_OPTIONS 8
#define FRAMES 7
/* Any more would resize 3x2 pixels past the default of --max-pixels. */
#define MOST_FACTOR 9128

/* One that takes a value: of the step's own, or for reading. */
static const char *option_of(const pxw_step_info *step, unsigned pick)
{
    for (;;) {
        for (size_t i = 0; step_option_at(step, i); i++)
            if (step_option_at(step, i)->form && pick-- == 0)
                return step_option_at(step, i)->name;
        for (const option *option = options; option->name; option++)
            if (option->group == READING && option->value && pick-- == 0)
                return option->name;
    }
}

/* Whether a frame may refuse it for the image's sake: a list may not suit its channels or its type,
 * and a size may be past the limit. */
static bool depends_on_image(const command *command)
{
    bool depends = first_given(command->given, "--max-pixels");
    for (size_t i = 0; i < command->setting_count; i++)
        depends |= command->settings[i].option->kind == PXW_VALUE_CHANNELS ||
                   command->settings[i].option->kind == PXW_VALUE_SIZE ||
                   strcmp(command->settings[i].option->name, "--fill-nan") == 0;
    return depends;
}

static bool grows_past_limit(const pxw_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(values[i].option->name, "--by") == 0 && values[i].number[0] > MOST_FACTOR)
            return true;
    return false;
}

/* What is valid at both ends must be so in every frame, and the library must take it. */
static void check_frames(const command *command)
{
    static uint8_t pixels[4 * 3 * 2];
    pxw_image image = pxw_view_interleaved(pixels, 3, 2, 0, PXW_RGBA, PXW_U8, PXW_HOST);
    for (size_t i = 0; i < command->guide_count; i++)
        command->guides[i].image = image;
    pxw_context *context = pxw_context_create();
    for (size_t frame = 0; frame < FRAMES; frame++) {
        place place = {frame, FRAMES};
        pxw_value values[MOST_OPTIONS];
        const guide *guides = command->guides;
        pxw_written_step step = {command->steps->info, values, command->setting_count};
        if (!step_at(command, command->steps, moment_of(command, place), &guides, values) ||
            pxw_check_step(context, &(pxw_front_end){.command_line = true}, &step) != PXW_OK)
            abort();
        const pxw_chain *chain = chain_make(context, command, command->guides, place, &image,
                                            (pxw_size){0}, false, "in");
        if (!chain && !depends_on_image(command) &&
            !grows_past_limit(values, command->setting_count))
            abort();
        pxw_chain_destroy(chain);
    }
    pxw_context_destroy(context);
}

static void check_step(const pxw_step_info *step, char *text)
{
    char *words[2 * MOST_OPTIONS + 4] = {(char *)step->name, (char *)"in", (char *)"-oout"}, *rest;
    int count = 3;
    for (char *line = strtok_r(text, "\n", &rest); line && count < 2 * MOST_OPTIONS + 3;
         line = strtok_r(NULL, "\n", &rest)) {
        words[count++] = (char *)option_of(step, (uint8_t)*line);
        words[count++] = line + 1;
    }
    command command;
    if (command_parse(&command, count, words) == DONE && command_check(&command) == DONE)
        check_frames(&command);
    command_free(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0; pxw_step_info_at(i); i++) {
        char *text = strndup((const char *)data, size);
        check_step(pxw_step_info_at(i), text);
        free(text);
    }
    return 0;
}
