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

bool step_at(moment moment, const step *written, step *moved)
{
    *moved = *written;
    moved->sort.select_count = 0;
    bool valid = true;
    for (size_t i = 0; valid && i < written->setting_count; i++) {
        setting setting = written->settings[i];
        setting.field = (char *)moved + setting.option->offset;
        setting.moment = moment;
        valid = setting.option->read(&setting);
    }
    return valid;
}

static bool moves(const step *step, const setting *setting)
{
    const option *option = setting->option;
    bool counts = option->repeats || setting->text == step->given[option - options];
    return counts && setting->text && strstr(setting->text, "..");
}

const char *first_moving(const command *command)
{
    for (const step *step = command->steps; step < command->steps + command->step_count; step++)
        for (size_t i = 0; i < step->setting_count; i++)
            if (moves(step, &step->settings[i]))
                return step->settings[i].option->name;
    return NULL;
}

bool motion_has_frames(const command *command, const char *file, size_t count)
{
    const char *moving = first_moving(command);
    return count > 0 || !moving ||
           report_error(file, "%s moves, but over how many frames is not known; give --frames",
                        moving);
}
