#include "tools/cli/options/motion.h"

#include "tools/cli/options/options.h"
#include "tools/cli/report/messages.h"
#include <math.h>
#include <string.h>

moment moment_of(const command *command, place place)
{
    double frames = (double)place.count, progress = 0;
    if (place.count > 1 && command->bounce)
        progress = 1 - fabs(1 - 2 * (double)(place.index % place.count) / frames);
    else if (place.count > 1)
        progress = fmin((double)place.index / (frames - 1), 1);
    return (moment){BETWEEN, command->ease ? progress * progress * (3 - 2 * progress) : progress};
}

bool step_at(const command *command, const step *step, moment moment, const guide **guides,
             pxw_value *values)
{
    for (size_t i = 0; i < step->setting_count; i++) {
        if (!read_step_value(&command->settings[step->first_setting + i], moment, &values[i]))
            return false;
        if (values[i].option->kind == PXW_VALUE_IMAGE) {
            const guide *guide = (*guides)++;
            values[i].image = &guide->image;
            values[i].unchanged = !guide->changes;
        }
    }
    return true;
}

bool setting_counts(const step_setting *setting, const step_setting *end)
{
    for (const step_setting *later = setting + 1; later < end; later++)
        if (later->option == setting->option)
            return setting->option->kind == PXW_VALUE_KEY_RANGE;
    return true;
}

const char *step_first_moving(const command *command, const step *step)
{
    const step_setting *setting = &command->settings[step->first_setting];
    for (const step_setting *end = setting + step->setting_count; setting < end; setting++)
        if (setting->option->kind != PXW_VALUE_IMAGE && strstr(setting->text, "..") &&
            setting_counts(setting, end))
            return setting->option->name;
    return NULL;
}

const char *first_moving(const command *command)
{
    const char *moving = NULL;
    for (size_t i = 0; !moving && i < command->step_count; i++)
        moving = step_first_moving(command, &command->steps[i]);
    return moving;
}

bool motion_has_frames(const command *command, const char *file, size_t count)
{
    const char *moving = first_moving(command);
    return count > 0 || !moving ||
           report_error(file, "%s moves, but over how many frames is not known; give --frames",
                        moving);
}
