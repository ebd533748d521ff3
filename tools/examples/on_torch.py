"""Normalises and sorts PyTorch tensors on PyTorch's own stream, and checks the results against
PyTorch's. The one argument is the device: cuda by default, or cpu."""

import sys
from contextlib import closing

import pixweft_ctypes as pixweft
import torch

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def view(tensor: torch.Tensor) -> pixweft.Image:
    strides = [stride * tensor.element_size() for stride in tensor.stride()]
    dtype = str(tensor.dtype).removeprefix("torch.")
    return pixweft.view(tensor.data_ptr(), tensor.shape, strides, dtype, tensor.device.index)


def main(device: str = "cuda") -> None:
    frame = torch.randint(0, 256, (1080, 1920, 3), dtype=torch.uint8, device=device)
    # On the current stream, pixweft's work takes its turn among PyTorch's with no waiting.
    stream = torch.cuda.current_stream().cuda_stream if frame.is_cuda else 0
    with closing(pixweft.Context(stream)) as context:
        tensor = torch.empty((3, 1080, 1920), device=device)
        context.normalise(view(frame), view(tensor.permute(1, 2, 0)), MEAN, STD)
        # torchvision's way rounds three times and pixweft's twice, so the last digit can differ.
        mean, std = torch.tensor(MEAN, device=device), torch.tensor(STD, device=device)
        expected = ((frame / 255 - mean) / std).permute(2, 0, 1)
        torch.testing.assert_close(tensor, expected, rtol=0, atol=1e-6, check_stride=False)

        luminance = (frame * torch.tensor((1063, 3576, 361), device=device)).sum(dim=2)
        order = luminance.sort(dim=1, stable=True).indices
        in_order = frame.take_along_dim(order[..., None], dim=1)
        context.sort_rows(view(frame), view(frame))
        torch.testing.assert_close(frame, in_order, rtol=0, atol=0)
    print(f"pixweft agrees with PyTorch on {frame.device}")


if __name__ == "__main__":
    main(*sys.argv[1:])
