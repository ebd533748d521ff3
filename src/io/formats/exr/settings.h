/* Sets OpenEXRCore up so that it does not print. */
#ifndef PIXWEFT_IO_FORMATS_EXR_SETTINGS_H
#define PIXWEFT_IO_FORMATS_EXR_SETTINGS_H

#include <openexr.h>

static inline void exr_stay_silent(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)file, (void)code, (void)message;
}

static inline exr_context_initializer_t exr_settings(void *user_data)
{
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = exr_stay_silent;
    settings.user_data = user_data;
    return settings;
}

#endif
