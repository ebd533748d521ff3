/* One file of a batch, and what the loader's threads do with it. Files that stayed open between
 * their header and their pixels would run out of descriptors, so each is opened twice. */
#ifndef PIXWEFT_IO_LOADER_FILE_H
#define PIXWEFT_IO_LOADER_FILE_H

#include <pixweft/loader.h>

typedef struct batch_file {
    pxw_source source;
    pxw_size draft;
    pxw_image image; /* Its shape, and later the caller's view. */
    pxw_box needed;

    pxw_status status;
    char *error; /* NULL if there was no memory for it. */
    char **warnings;
    size_t warning_count;
    bool is_described;
    pxw_colour colour; /* It owns its profile. */
} batch_file;

pxw_status source_open(const pxw_source *source, pxw_io *io, const pxw_load_params *params,
                       pxw_image *shape);

void file_fail(batch_file *file, pxw_status status, const char *error);

void file_read_header(batch_file *file, pxw_io *io, pxw_load_params params);

/* The pixels may still be queued on the handle. A type or channels that were made alike are not
 * what the caller asked for, so a loss by them gets a warning. */
void file_queue_pixels(batch_file *file, pxw_io *io, pxw_load_params params, bool type_made_alike,
                       bool channels_made_alike);

void file_free(batch_file *file);

#endif
