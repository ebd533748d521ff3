#include "io/reader.h"

#include <inttypes.h>
#include <stdlib.h>

pxw_status reader_set_size(reader *reader, int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return DAMAGED(reader, "a size of %" PRId64 "x%" PRId64 " holds no pixels", width, height);
    int64_t most = reader->params.max_pixels < INT32_MAX ? reader->params.max_pixels : INT32_MAX;
    if (width > most / height)
        return FAIL(reader->fault, PXW_ERROR_LIMIT,
                    "%" PRId64 "x%" PRId64 " is more than the %" PRId64
                    " pixels that max_pixels allows%s",
                    width, height, most,
                    width > INT32_MAX / height ? ", and no image can have over 2147483647" : "");
    reader->stored.width = (int32_t)width;
    reader->stored.height = (int32_t)height;
    return PXW_OK;
}

pxw_status reader_refuse_header(reader *reader, int64_t limit)
{
    return FAIL(reader->fault, PXW_ERROR_LIMIT,
                "its header and metadata are past the limit of %" PRId64 " MiB", limit >> 20);
}

void reader_close(reader *reader)
{
    if (reader->decoder && reader->decoder->close)
        reader->decoder->close(reader);
    free(reader->state);
    reader->state = NULL;
    reader->decoder = NULL;
    input_close(&reader->input);
}
