#include "io/carry.h"

#include "io/colour/saving.h"
#include "io/description.h"
#include "io/exif.h"
#include "io/previews.h"
#include "io/xmp.h"

static bool is_same_format(pxw_format written, pxw_format read)
{
    return written == read ||
           (written == PXW_FORMAT_PNM && (read == PXW_FORMAT_PGM || read == PXW_FORMAT_PPM));
}

static bool is_unchanged(const struct stat *now, const struct stat *then)
{
    return now->st_size == then->st_size && now->st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

static void compare_with_input(writer *writer, const origin *origin, const struct stat *file)
{
    pxw_save_params *params = &writer->params;
    writer->replaces_input =
        file->st_dev == origin->file.st_dev && file->st_ino == origin->file.st_ino;
    if (!writer->replaces_input)
        return;
    /* It may even be another file by now, which must not get this one's metadata. */
    if (!is_unchanged(file, &origin->file)) {
        writer->loss = "changes from after it was read";
        return;
    }
    params->keep_exif_and_xmp |= !params->strip_metadata;
    if (!is_same_format(params->format, origin->format)) {
        writer->loss = "a picture in another format";
        return;
    }
    writer->model = origin;
    writer->repeats_coding = params->quality == PXW_QUALITY_AUTO;
    params->axes = params->axes ? params->axes : origin->axes;
}

void carry_find_input(writer *writer, const char *path)
{
    pxw_save_params *params = &writer->params;
    struct stat file;
    if (path && params->metadata && S_ISREG(params->metadata->origin.file.st_mode) &&
        !writer->continues && stat(path, &file) == 0)
        compare_with_input(writer, &params->metadata->origin, &file);
    if (params->quality == PXW_QUALITY_AUTO)
        params->quality = PXW_QUALITY_USUAL;
}

static void carry_looks(writer *writer)
{
    const pxw_save_params *params = &writer->params;
    pxw_metadata *saved = &writer->metadata;
    if (saved->profile.size &&
        !profile_fits(saved->profile.bytes, saved->profile.size, saved->origin.shape.channels))
        writer->loss = "a profile that does not fit its pixels";
    /* Only a TIFF has a use for square pixels of no unit: its description may name one. */
    if (params->format != PXW_FORMAT_TIFF && !saved->resolution.per_metre)
        saved->resolution = resolution_of(saved->resolution.x, saved->resolution.y, 0);
}

/* Only now, since most loads never need it. In copies, since other threads may be saving too. */
static pxw_status erase_previews(writer *writer)
{
    pxw_metadata *saved = &writer->metadata;
    TRY(blob_fill_once(&writer->own_exif, saved->exif.bytes, saved->exif.size, writer->fault));
    TRY(blob_fill_once(&writer->own_xmp, saved->xmp.bytes, saved->xmp.size, writer->fault));
    saved->exif = writer->own_exif;
    saved->xmp = writer->own_xmp;
    previews_erase(saved->exif);
    xmp_clean(saved);
    return PXW_OK;
}

static void drop_what_has_no_place(writer *writer, const encoder *encoder)
{
    pxw_metadata *saved = &writer->metadata;
    if (saved->left_out)
        writer_drop(writer, saved->left_out);
    if (!encoder->holds_exif_and_xmp && (saved->exif.size || saved->xmp.size))
        writer_drop(writer, "EXIF or XMP");
    if (!encoder->holds_iptc && (saved->iptc.size || saved->photoshop.size))
        writer_drop(writer, "IPTC or Photoshop's resources");
    if (!encoder->holds_comment && saved->comment.size)
        writer_drop(writer, "a comment");
    if (saved->origin.format == writer->params.format)
        return;
    for (; saved->notes; saved->notes = saved->notes->next)
        if (!saved->notes->is_optional)
            writer_drop(writer, "text or tags that only the input's format has");
}

pxw_status carry_metadata(writer *writer, const encoder *encoder, const pxw_image *stored)
{
    pxw_metadata *saved = &writer->metadata;
    if (writer->params.metadata)
        *saved = *writer->params.metadata;
    carry_looks(writer);
    TRY(colour_tag(writer, encoder, stored));
    if (!writer->params.keep_exif_and_xmp)
        metadata_forget_personal(saved);
    TRY(erase_previews(writer));
    drop_what_has_no_place(writer, encoder);

    const origin *origin = &saved->origin;
    bool same_size = stored->width == origin->shape.width && stored->height == origin->shape.height;
    writer->same_grid = same_size && !origin->turned && !writer->params.drop_georeferencing;
    writer->same_layout = writer->same_grid && !origin->rearranged &&
                          stored->channels == origin->shape.channels &&
                          stored->type == origin->shape.type;
    if (!same_size)
        exif_set_size(saved->exif, stored->width, stored->height);
    if (description_drop_layout(exif_description(saved->exif), writer->same_layout))
        writer_drop(writer, "a description of its former layout");
    return PXW_OK;
}

static const char *beyond_metadata(const origin *origin)
{
    return origin->unread ? origin->unread : origin->uncarried;
}

/* For a caller who read only the header, or who kept the rest of the stream. */
static const char *read_again(const origin *origin, const char *path)
{
    pxw_io *io = pxw_io_create();
    pxw_context *context = rows_context();
    pxw_image image;
    const char *found = "data that could not be read";
    if (io && context && pxw_load(io, path, &origin->params, &image) == PXW_OK) {
        found = beyond_metadata(&pxw_input_metadata(io)->origin);
        pxw_image_free(context, &image);
    }
    pxw_context_destroy(context);
    pxw_io_destroy(io);
    return found;
}

void carry_protect(const writer *writer, replacement *file)
{
    file->durable |= writer->params.durable || writer->replaces_input;
    file->wants_backup |= writer->params.backup;
    if (!writer->replaces_input || writer->params.no_backup)
        return;
    const origin *origin = &writer->metadata.origin;
    file->loss = beyond_metadata(origin) ? beyond_metadata(origin) : writer->loss;
    if (!file->loss && !origin->read_to_end)
        file->loss = read_again(origin, file->target);
    file->wants_backup |= file->loss != NULL;
}
