/* Turns libjpeg's fatal errors, which would exit, into a status and a longjmp(). */
#ifndef PIXWEFT_IO_FORMATS_JPEG_ERRORS_H
#define PIXWEFT_IO_FORMATS_JPEG_ERRORS_H

#include "base/fault.h"
#include <setjmp.h>
#include <stdio.h>

/* Each of these needs what stands above it. */
#include <jpeglib.h>

#include <jerror.h>

typedef struct jpeg_errors {
    struct jpeg_error_mgr manager;
    fault *fault;
    pxw_status status;
    jmp_buf exit;
} jpeg_errors;

static inline _Noreturn void jpeg_stop(j_common_ptr jpeg, pxw_status status)
{
    jpeg_errors *errors = (jpeg_errors *)jpeg->err;
    errors->status = status;
    longjmp(errors->exit, 1);
}

static inline _Noreturn void jpeg_fail(j_common_ptr jpeg)
{
    fault *fault = ((jpeg_errors *)jpeg->err)->fault;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    switch (jpeg->err->msg_code) {
    case JERR_OUT_OF_MEMORY:
    case JERR_NO_BACKING_STORE:
        jpeg_stop(jpeg, OUT_OF_MEMORY(fault));
    case JERR_BAD_PRECISION:
        jpeg_stop(jpeg, FAIL(fault, PXW_ERROR_UNSUPPORTED, "%d-bit JPEG is not supported",
                             jpeg->err->msg_parm.i[0]));
    case JERR_IMAGE_TOO_BIG:
        jpeg_stop(jpeg,
                  FAIL(fault, PXW_ERROR_LIMIT, "this JPEG is past the limit of %ld pixels a side",
                       JPEG_MAX_DIMENSION));
    case JERR_SOF_UNSUPPORTED:
        jpeg_stop(jpeg, FAIL(fault, PXW_ERROR_UNSUPPORTED,
                             "lossless and hierarchical JPEG are not supported"));
    default:
        jpeg_stop(jpeg, FAIL(fault, PXW_ERROR_DAMAGED, "damaged JPEG: %s", message));
    }
}

static inline struct jpeg_error_mgr *jpeg_errors_init(jpeg_errors *errors, fault *fault,
                                                      void (*on_message)(j_common_ptr, int))
{
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = jpeg_fail;
    errors->manager.emit_message = on_message;
    errors->fault = fault;
    return &errors->manager;
}

#endif
