/* The table of formats. */
#ifndef PIXWEFT_IO_CODECS_H
#define PIXWEFT_IO_CODECS_H

#include "io/reader.h"
#include "io/writer.h"

/* Looks at the first bytes, and sets the reader's format. */
pxw_status codec_recognise(reader *reader, const decoder **decoder);

/* Whether these bytes, which are a whole file, stop within a format's signature. */
bool codec_signature_is_cut(const uint8_t *bytes, size_t size);

/* NULL if the format is not written. */
const encoder *codec_encoder(pxw_format format);

/* Says why it is not. */
pxw_status codec_refuse_writing(fault *fault, pxw_format format);

#endif
