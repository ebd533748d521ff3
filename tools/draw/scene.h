/* A sunset over ridges and water, for samples and for benchmarks that are given no photograph. */
#ifndef PIXWEFT_TOOLS_SCENE_H
#define PIXWEFT_TOOLS_SCENE_H

#include <pixweft/image.h>

/* Paints one image in host memory, of any size, type, layout and channels. Alpha is opaque. */
#ifdef __cplusplus
extern "C"
#endif
    void
    draw_scene(const pxw_image *image);

#endif
