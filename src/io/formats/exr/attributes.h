/* The attributes of an OpenEXR header that are metadata. Each is a note: its label is the type, and
 * its bytes are the name, a NUL and the value. */
#ifndef PIXWEFT_IO_FORMATS_EXR_ATTRIBUTES_H
#define PIXWEFT_IO_FORMATS_EXR_ATTRIBUTES_H

#include "io/reader.h"
#include <openexr.h>

pxw_status read_exr_attributes(reader *reader, exr_const_context_t file);

exr_result_t write_exr_attributes(exr_context_t file, const pxw_metadata *metadata);

#endif
