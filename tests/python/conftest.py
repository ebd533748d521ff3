"""The tests import the package that Python finds, and run the command that is on the PATH.

Those for a GPU are skipped without one, and fail instead if PIXWEFT_REQUIRE_GPU is set.
"""

import functools
import importlib
import os
import subprocess
import types

import numpy as np
import pytest

import pixweft


@functools.cache
def why_no_gpu():
    try:
        pixweft.convert(np.zeros((1, 1), np.uint8), device="cuda")
    except RuntimeError as error:
        return str(error)


def on_gpu(name):
    if not os.environ.get("PIXWEFT_REQUIRE_GPU"):
        if why_no_gpu():
            pytest.skip(why_no_gpu())
        pytest.importorskip(name)
    return importlib.import_module(name)


@pytest.fixture
def torch():
    return on_gpu("torch")


@pytest.fixture
def cupy():
    return on_gpu("cupy")


@pytest.fixture(params=["numpy", "torch on the CPU", "torch", "cupy"])
def library(request):
    """Puts NumPy's arrays into another library, and gets them back if they are still in it."""
    if request.param == "numpy":
        put, get = np.array, np.asarray
    elif request.param == "cupy":
        put, get = on_gpu("cupy").asarray, on_gpu("cupy").asnumpy
    else:
        cuda = request.param == "torch"
        module = on_gpu("torch") if cuda else pytest.importorskip("torch")
        put = functools.partial(module.tensor, device="cuda" if cuda else "cpu")
        get = functools.partial(module.Tensor.numpy, force=True)
    example = put(np.zeros(1, np.uint8))

    def checked_get(array):
        assert type(array) is type(example)
        assert getattr(array, "device", None) == getattr(example, "device", None)
        return get(array)

    return types.SimpleNamespace(put=lambda array: put(array.copy()), get=checked_get)


@pytest.fixture
def picture():
    random = np.random.default_rng(1)

    def draw(*shape, dtype=np.uint8):
        shape = shape or (37, 53, 3)
        if np.dtype(dtype).kind == "f":
            return random.random(shape).astype(dtype)
        return random.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)

    return draw


@pytest.fixture
def command(tmp_path):
    """What the command makes of an image. Arrays among its arguments become files."""

    def run(image, *arguments):
        words = [*arguments, image]
        for number, word in enumerate(words):
            if isinstance(word, np.ndarray):
                words[number] = tmp_path / f"{number}.npy"
                np.save(words[number], word)
        subprocess.run(["pixweft", *map(str, words), "-o", tmp_path / "out.npy"], check=True)
        return np.atleast_3d(np.load(tmp_path / "out.npy"))

    return run
