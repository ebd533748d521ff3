/* Stands in for the codec in a build without nvJPEG's header. No codec exists to be asked more. */
#include "io/cuda/codec.h"

#include <pixweft/context.h>

pxw_status cuda_codec_open(fault *fault, int gpu, pxw_cuda_codec **opened)
{
    (void)gpu, (void)opened;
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

pxw_status cuda_transfer(const cuda_client *client, const pxw_image *from, const pxw_image *to)
{
    (void)from, (void)to;
    return cuda_codec_open(client->fault, 0, NULL);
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

pxw_status cuda_encode(const cuda_client *client, const pxw_image *from, int quality, blob *jpeg)
{
    (void)quality, (void)jpeg;
    return cuda_transfer(client, from, NULL);
}
