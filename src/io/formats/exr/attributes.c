#include "io/formats/exr/attributes.h"

#include <stdlib.h>

#define COMMENTS "comments"
#define MAX_SHORT_NAME 31 /* A flag allows longer names, and shuts out the oldest readers. */

/* An output says these for itself, or has them from a field of the metadata. */
static bool is_of_storage(const exr_attribute_t *attribute)
{
    static const char *const names[] = {
        "channels",  "chromaticities",   "chunkCount", "compression", "dataWindow", "displayWindow",
        "lineOrder", "pixelAspectRatio", "tiles",      "type",        "version"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(attribute->name, names[i]) == 0)
            return true;
    return false;
}

/* Every header has these, and nearly all with these values. */
static bool is_usual_screen_window(const exr_attribute_t *attribute)
{
    if (attribute->type == EXR_ATTR_FLOAT)
        return strcmp(attribute->name, "screenWindowWidth") == 0 && attribute->f == 1;
    return attribute->type == EXR_ATTR_V2F && strcmp(attribute->name, "screenWindowCenter") == 0 &&
           is_zeros(attribute->rawptr, sizeof *attribute->v2f);
}

/* Where it lies. It has no bytes if its type has no fixed size. */
static blob fixed_value(const exr_attribute_t *attribute)
{
    static const uint8_t held[] = {
        [EXR_ATTR_DOUBLE] = 8, [EXR_ATTR_ENVMAP] = 1, [EXR_ATTR_FLOAT] = 4, [EXR_ATTR_INT] = 4};
    static const uint8_t pointed_to[] = {
        [EXR_ATTR_BOX2I] = 16, [EXR_ATTR_BOX2F] = 16,   [EXR_ATTR_KEYCODE] = 28,
        [EXR_ATTR_M33F] = 36,  [EXR_ATTR_M33D] = 72,    [EXR_ATTR_M44F] = 64,
        [EXR_ATTR_M44D] = 128, [EXR_ATTR_RATIONAL] = 8, [EXR_ATTR_TIMECODE] = 8,
        [EXR_ATTR_V2I] = 8,    [EXR_ATTR_V2F] = 8,      [EXR_ATTR_V2D] = 16,
        [EXR_ATTR_V3I] = 12,   [EXR_ATTR_V3F] = 12,     [EXR_ATTR_V3D] = 24};
    size_t type = attribute->type;
    if (type < sizeof held && held[type])
        return (blob){(uint8_t *)&attribute->uc, held[type]};
    return type < sizeof pointed_to && pointed_to[type]
               ? (blob){attribute->rawptr, pointed_to[type]}
               : (blob){0};
}

static pxw_status take_attribute(reader *reader, const exr_attribute_t *attribute)
{
    pxw_metadata *metadata = &reader->metadata;
    if (is_of_storage(attribute) || is_usual_screen_window(attribute) ||
        attribute->type == EXR_ATTR_PREVIEW)
        return PXW_OK;
    blob value = fixed_value(attribute);
    if (attribute->type == EXR_ATTR_STRING) {
        const char *text = attribute->string->str ? attribute->string->str : "";
        value = (blob){(uint8_t *)text, strlen(text) + 1};
        if (strcmp(attribute->name, COMMENTS) == 0)
            return metadata_add_comment(metadata, value.bytes, value.size, reader->fault);
    }
    if (!value.bytes) {
        metadata->left_out = "an attribute of a type that is not carried";
        return PXW_OK;
    }
    size_t name_size = strlen(attribute->name) + 1;
    TRY(metadata_add_note(metadata, attribute->type, NULL, name_size + value.size, reader->fault));
    memcpy(metadata->last_note->bytes, attribute->name, name_size);
    memcpy(metadata->last_note->bytes + name_size, value.bytes, value.size);
    return PXW_OK;
}

pxw_status read_exr_attributes(reader *reader, exr_const_context_t file)
{
    const exr_attribute_t *attribute;
    for (int32_t i = 0; exr_get_attribute_by_index(file, 0, EXR_ATTR_LIST_FILE_ORDER, i,
                                                   &attribute) == EXR_ERR_SUCCESS;
         i++)
        TRY(take_attribute(reader, attribute));
    return PXW_OK;
}

static exr_result_t write_note(exr_context_t file, const note *note)
{
    const char *name = (const char *)note->bytes, *value = name + strlen(name) + 1;
    if (strlen(name) > MAX_SHORT_NAME)
        (void)exr_set_longname_support(file, true);
    if (note->label == EXR_ATTR_STRING)
        return exr_attr_set_string(file, 0, name, value);
    exr_attribute_t *attribute;
    exr_result_t result =
        exr_attr_declare(file, 0, name, (exr_attribute_type_t)note->label, &attribute);
    blob room = result == EXR_ERR_SUCCESS ? fixed_value(attribute) : (blob){0};
    if (room.bytes)
        memcpy(room.bytes, value, room.size);
    return result;
}

exr_result_t write_exr_attributes(exr_context_t file, const pxw_metadata *metadata)
{
    exr_result_t result = EXR_ERR_SUCCESS;
    for (const note *note = metadata->notes; note && result == EXR_ERR_SUCCESS; note = note->next)
        result = write_note(file, note);
    if (result != EXR_ERR_SUCCESS || metadata->comment.size == 0)
        return result;
    char *text = strndup((const char *)metadata->comment.bytes, metadata->comment.size);
    result = text ? exr_attr_set_string(file, 0, COMMENTS, text) : EXR_ERR_OUT_OF_MEMORY;
    free(text);
    return result;
}
