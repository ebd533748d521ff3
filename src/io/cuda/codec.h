/* What the entry points ask of a pxw_cuda_codec. Any number of threads may call these at once. Work
 * begins once the caller's stream is idle. */
#ifndef PIXWEFT_IO_CUDA_CODEC_H
#define PIXWEFT_IO_CUDA_CODEC_H

#include "io/metadata.h"

/* nvJPEG's buffers grow to the largest picture that they have held. */
#define CUDA_CODEC_MOST_PIXELS ((int64_t)1 << 26)

/* A handle's use of a codec. */
typedef struct cuda_client {
    pxw_cuda_codec *codec; /* Or NULL. */
    void *stream;
    fault *fault;
} cuda_client;

pxw_status cuda_codec_open(fault *fault, int gpu, bool with_nvjpeg, pxw_cuda_codec **opened);
void cuda_codec_close(pxw_cuda_codec *codec);
int cuda_codec_gpu(const pxw_cuda_codec *codec);
bool cuda_codec_has_nvjpeg(const pxw_cuda_codec *codec);

/* Marks how far the client's stream has been filled, so that other threads can wait for just that.
 * The mark is NULL for PXW_NO_STREAM, and the other two take that. */
pxw_status cuda_mark_stream(const cuda_client *client, void **mark);
pxw_status cuda_mark_wait(fault *fault, void *mark);
void cuda_mark_free(void *mark);

/* pxw_convert(), between the host and the codec's GPU. */
pxw_status cuda_transfer(const cuda_client *client, const pxw_image *from, const pxw_image *to);

typedef struct cuda_picture cuda_picture;

/* Sets about decoding a plain JPEG of that many channels into a view of its size, of any channels
 * and type. Gives PXW_ERROR_UNSUPPORTED if the usual codec would be faster. If that sets
 * `*waiting`, the work may not be done, and the file and the view must last until it is ended. */
pxw_status cuda_decode_begin(const cuda_client *client, blob jpeg, int32_t channels,
                             const pxw_image *to, cuda_picture **waiting);
pxw_status cuda_decode_end(const cuda_client *client, cuda_picture *picture);

/* Whether ending it would not wait. */
bool cuda_decode_is_done(const cuda_picture *picture);

/* Decodes some of the pictures that anyone has begun, if an engine is free. Returns whether it did.
 */
bool cuda_decode_waiting(pxw_cuda_codec *codec);

/* Makes a plain JPEG, for free(), of a gray or RGB view. */
pxw_status cuda_encode(const cuda_client *client, const pxw_image *from, int quality, blob *jpeg);

#endif
