"""What PyTorch's tensors have besides their memory."""

import io

import pytest

import pixweft

torch = pytest.importorskip("torch")

WRITERS = {
    "out": lambda tensor: pixweft.sort(tensor, out=tensor),
    "a view": lambda tensor: pixweft.sort(tensor[2:], out=tensor[2:]),
    "a list": lambda tensor: pixweft.sort([tensor], out=[tensor]),
    "a plan": lambda tensor: pixweft.Plan(pixweft.Scale(gain=2))(tensor, out=tensor),
    "keys": lambda tensor: pixweft.sort_arrays(tensor[0]),
    "a companion": lambda tensor: pixweft.sort_arrays(torch.rand(len(tensor)), tensor),
}


def test_pytorchs_own_types_and_gradients():
    image = torch.rand(37, 53, requires_grad=True)
    with pytest.raises(ValueError, match="image requires a gradient"):
        pixweft.sort(image)
    with torch.no_grad():
        narrow = pixweft.convert(image, type=torch.bfloat16, device=torch.device("cpu"))
    assert torch.equal(narrow, image.bfloat16())
    assert torch.equal(pixweft.sort(narrow, along="rows"), narrow.sort().values)


@pytest.mark.parametrize("name", WRITERS)
def test_autograd_sees_a_write_but_not_a_read(name):
    weights, image = torch.ones(7, 9, requires_grad=True), torch.rand(7, 9)
    loss = (weights * image).sum()
    pixweft.sort(image, mask=image)
    loss.backward(retain_graph=True)
    assert torch.equal(weights.grad, image)
    WRITERS[name](image)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_tensor_with_no_version_is_written():
    with torch.inference_mode():
        image = torch.tensor([[2.0, 1.0]])
        assert pixweft.sort(image, out=image).tolist() == [[1, 2]]


def test_negative_and_conjugate_views():
    numbers = torch.rand(7, 9, dtype=torch.complex64)
    negative = numbers.conj().imag
    assert negative.is_neg()
    assert torch.equal(pixweft.sort(negative, along="rows"), (-numbers.imag).sort().values)
    with pytest.raises(ValueError, match="out is a negative"):
        pixweft.convert(numbers.real, out=negative)
    with pytest.raises(ValueError, match=r"companions is a .* conjugate view"):
        pixweft.sort_arrays(torch.rand(7), numbers.conj())


@pytest.mark.filterwarnings("ignore:.*torch.jit.trace")
def test_a_trace_is_refused():
    make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx

    def add_a_file(image):
        return image + pixweft.load(io.BytesIO(b"P2 1 1 255 7"), library="torch")

    for function in (lambda image: pixweft.sort(image)), add_a_file:
        function(torch.rand(7, 9))
        with pytest.raises(RuntimeError, match="cannot record pixweft"):
            torch.jit.trace(function, torch.rand(7, 9))
        with pytest.raises(RuntimeError, match="cannot record pixweft"):
            make_fx(function)(torch.rand(7, 9))
