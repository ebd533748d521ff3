/* Stands in for the codec in a build without nvJPEG's header. No codec exists to be asked more. */
#include "io/cuda/codec.h"

#include <pixweft/context.h>

pxw_status cuda_codec_open(fault *fault, int gpu, bool with_nvjpeg, pxw_cuda_codec **opened)
{
    (void)gpu, (void)with_nvjpeg, (void)opened;
    return FAIL(fault, PXW_ERROR_UNSUPPORTED, "this pixweft was built without %s",
                pxw_built_with_cuda() ? "nvJPEG" : "CUDA, and so without nvJPEG");
}

void cuda_codec_close(pxw_cuda_codec *codec)
{
    (void)codec;
}

int cuda_codec_gpu(const pxw_cuda_codec *codec)
{
    (void)codec;
    return -1;
}

bool cuda_codec_has_nvjpeg(const pxw_cuda_codec *codec)
{
    (void)codec;
    return false;
}

pxw_status cuda_mark_stream(const cuda_client *client, void **mark)
{
    return cuda_mark_wait(client->fault, *mark);
}

pxw_status cuda_mark_wait(fault *fault, void *mark)
{
    return mark ? cuda_codec_open(fault, 0, false, NULL) : PXW_OK;
}

void cuda_mark_free(void *mark)
{
    (void)mark;
}

pxw_status cuda_transfer(const cuda_client *client, const pxw_image *from, const pxw_image *to)
{
    (void)from, (void)to;
    return cuda_codec_open(client->fault, 0, false, NULL);
}

pxw_status cuda_decode_begin(const cuda_client *client, blob jpeg, int32_t channels,
                             const pxw_image *to, cuda_picture **waiting)
{
    (void)jpeg, (void)channels, (void)waiting;
    return cuda_transfer(client, NULL, to);
}

pxw_status cuda_decode_end(const cuda_client *client, cuda_picture *picture)
{
    (void)picture;
    return cuda_transfer(client, NULL, NULL);
}

bool cuda_decode_is_done(const cuda_picture *picture)
{
    return !picture;
}

bool cuda_decode_waiting(pxw_cuda_codec *codec)
{
    return cuda_codec_has_nvjpeg(codec);
}

pxw_status cuda_encode(const cuda_client *client, const pxw_image *from, int quality, blob *jpeg)
{
    (void)quality, (void)jpeg;
    return cuda_transfer(client, from, NULL);
}
