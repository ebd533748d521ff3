/* `pixweft info`. */
#include "base/names.h"
#include "tools/cli/report/messages.h"
#include "tools/cli/report/text.h"
#include "tools/cli/run/pool.h"
#include "tools/cli/run/source.h"
#include <math.h>
#include <stdlib.h>

enum column {
    MIN,
    MAX,
    MEAN,
    NANS,
    INFINITIES,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {"min", "max", "mean", "nan", "inf"};

typedef struct description {
    const char *file, *format;
    char colour[PXW_COLOUR_NAME_SIZE];
    pxw_image image;
    pxw_statistics statistics;
    const numbers *percents;
    double quantiles[4 * MAX_NUMBERS]; /* Channel after channel. */
} description;

static const char *kind_of_alpha(const pxw_image *image)
{
    return alpha_name(image->channels % 2 ? PXW_ALPHA_NONE : image->alpha);
}

static double figure(const description *description, int channel, int column)
{
    const pxw_channel_statistics *found = &description->statistics.channel[channel];
    return (double[COLUMNS]){found->min, found->max, found->mean, (double)found->nans,
                             (double)found->infinities}[column];
}

/* With as few digits as read back the same. */
static void print_json_number(double number)
{
    char text[32] = "null";
    for (int digits = 15; isfinite(number) && digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    printf("%s", text);
}

static void print_json_quantiles(const description *description)
{
    int count = description->percents->count, channels = description->image.channels;
    printf(", \"quantiles\": [");
    for (int c = 0; c < channels; c++) {
        const double *values = &description->quantiles[c * count];
        printf(isnan(*values) ? "null" : "[");
        for (int i = 0; !isnan(*values) && i < count; i++) {
            print_json_number(values[i]);
            printf(i + 1 < count ? ", " : "]");
        }
        printf(c + 1 < channels ? ", " : "]");
    }
}

static void print_json(const description *description)
{
    const pxw_image *image = &description->image;
    const pxw_statistics *statistics = &description->statistics;
    printf("{\"file\": ");
    put_json_string(stdout, description->file);
    printf(
        ", \"format\": \"%s\", \"width\": %d, \"height\": %d, \"channels\": %d, \"type\": \"%s\"",
        description->format, image->width, image->height, image->channels, type_name(image->type));
    printf(", \"colour\": ");
    put_json_string(stdout, description->colour);
    printf(", \"alpha\": \"%s\"", kind_of_alpha(image));
    for (int column = 0; column < COLUMNS; column++) {
        printf(", \"%s\": [", column_names[column]);
        for (int c = 0; c < image->channels; c++) {
            print_json_number(figure(description, c, column));
            printf(c + 1 < image->channels ? ", " : "]");
        }
    }
    if (description->percents->count)
        print_json_quantiles(description);
    if (statistics->first_nonfinite_x < 0)
        printf(", \"first_nonfinite\": null}\n");
    else
        printf(", \"first_nonfinite\": [%d, %d]}\n", statistics->first_nonfinite_x,
               statistics->first_nonfinite_y);
}

static void print_table(const description *description)
{
    static const char *const names[][4] = {{"gray", "alpha"}, {"red", "green", "blue", "alpha"}};
    const pxw_image *image = &description->image;
    const pxw_statistics *statistics = &description->statistics;
    int columns = statistics->first_nonfinite_x < 0 ? NANS : COLUMNS;
    put_for_terminal(stdout, description->file);
    printf(": %s, %dx%d, %d channel%s of %s", description->format, image->width, image->height,
           image->channels, image->channels > 1 ? "s" : "", type_name(image->type));
    printf(", %s", description->colour);
    if (image->channels % 2 == 0 && image->alpha != PXW_ALPHA_NONE)
        printf(", %s alpha", kind_of_alpha(image));
    printf("\n%7s", "");
    for (int column = 0; column < columns; column++)
        printf(" %12s", column_names[column]);
    const numbers *percents = description->percents;
    for (int i = 0; i < percents->count; i++)
        printf(" %11g%%", percents->value[i]);
    for (int c = 0; c < image->channels; c++) {
        printf("\n  %-5s", c == image->channels - 1 && image->alpha == PXW_ALPHA_NONE
                               ? "band"
                               : names[image->channels >= 3][c]);
        for (int column = 0; column < columns; column++)
            printf(" %12.*g", column < NANS ? 6 : 10, figure(description, c, column));
        for (int i = 0; i < percents->count; i++)
            printf(" %12g", description->quantiles[c * percents->count + i]);
    }
    if (columns == COLUMNS)
        printf("\n  first pixel that is not finite: x %d, y %d", statistics->first_nonfinite_x,
               statistics->first_nonfinite_y);
    printf("\n");
}

/* Of a video, the first frame. */
static bool read_picture(worker *worker, description *description)
{
    if (!worker_open(worker))
        return false;
    if (worker->container) {
        source source;
        bool read = source_begin(&source, worker, &(frame){0}, worker->command->threads);
        read &= source_end(&source);
        source_free(&source);
        description->format = container_of_name(worker->container, worker->input)->name;
        return read;
    }
    description->format = pxw_format_name(format_family(pxw_input_format(worker->io)));
    if (!worker_fit(worker) || !worker_decode(worker))
        return false;
    warn_of_remainder(worker->io, worker->input);
    return true;
}

static bool describe(worker *worker, description *description)
{
    const command *command = worker->command;
    if (!read_picture(worker, description))
        return false;
    description->image = worker->source;
    pxw_colour_name(pxw_input_colour(worker->io), description->colour);
    pxw_context *context = executor_context(&worker->own);
    const numbers *percents = description->percents;
    if (pxw_measure(context, &description->image, &description->statistics) != PXW_OK ||
        (percents->count &&
         pxw_quantiles(context, &description->image, percents->value, (size_t)percents->count,
                       description->quantiles) != PXW_OK))
        return report_error(worker->name, "%s", pxw_error(context));
    (command->json ? print_json : print_table)(description);
    return true;
}

bool run_info(worker *worker)
{
    const command *command = worker->command;
    bool all = true;
    for (size_t i = 0; i < command->input_count; i++) {
        description description = {.file = command->inputs[i], .percents = &command->quantiles};
        worker_turn_to(worker, i);
        all &= describe(worker, &description);
        if (!flush_standard_output())
            return false;
    }
    return all;
}
