/* The picture that benchmarks work on. */
#ifndef PIXWEFT_TOOLS_BENCH_PICTURE_H
#define PIXWEFT_TOOLS_BENCH_PICTURE_H

#include <pixweft/image.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A new interleaved RGB u8 host image; free it with pxw_image_free(). It is the middle of the
 * photograph if that is large enough, else a bilinear enlargement of it all, or a drawn scene if
 * `photograph` is NULL. Prints the cause and exits if it fails. */
pxw_image bench_picture(pxw_context *context, const char *photograph, int32_t width,
                        int32_t height);

#ifdef __cplusplus
}
#endif

#endif
