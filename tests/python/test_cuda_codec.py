"""JPEGs on the GPU, from the package and the command."""

import io
import os
import pty
import subprocess

import numpy as np
import pytest
from oracle import assert_same

import pixweft


def assert_near(got, wanted, psnr=50):
    assert got.shape == wanted.shape
    assert np.mean((got.astype(float) - wanted) ** 2) <= 255**2 / 10 ** (psnr / 10)


def slopes(height, width):
    y, x = np.mgrid[:height, :width]
    return np.dstack([x * 255 // width, y * 255 // height, x * 0 + 90]).astype(np.uint8)


@pytest.fixture
def folder(tmp_path):
    """Of JPEGs of many sizes, a PNG, and a JPEG whose second half is an end marker."""
    (inputs := tmp_path / "in").mkdir()
    for n in range(150):
        pixweft.save(inputs / f"{n}.jpg", slopes(100 + n % 5, 80 + n // 3), quality=80 + n % 20)
    pixweft.save(inputs / "other.png", slopes(50, 60))
    whole = (inputs / "0.jpg").read_bytes()
    (inputs / "cut.jpg").write_bytes(whole[:-200] + whole[-2:])
    return inputs


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_files_load_into_the_librarys_arrays_and_save_from_them(request, folder, name):
    library, paths = request.getfixturevalue(name), sorted(folder.iterdir())
    options = {"axes": "chw", "channels": "bgr", "return_exceptions": True}
    loaded = pixweft.load_all(paths, codec="cuda", library=library, **options)
    for got, wanted in zip(loaded, pixweft.load_all(paths, **options), strict=True):
        if isinstance(wanted, Exception):
            assert repr(got) == repr(wanted)
        else:
            assert type(got).__module__ == name
            assert_near(got.get() if name == "cupy" else got.cpu().numpy(), wanted)
    pixweft.save(file := io.BytesIO(), loaded[0], order="bgr", format="jpg", codec="cuda")
    assert_near(pixweft.load(io.BytesIO(file.getvalue())), pixweft.load(paths[0]), 42)
    pixweft.release()


def test_saving_waits_for_the_current_stream(torch, folder):
    with torch.cuda.stream(torch.cuda.Stream()):
        image = pixweft.load(folder / "other.png", codec="cuda", device="cuda:0")
        late = torch.zeros_like(image)
        torch.cuda._sleep(10**9)
        pixweft.save(folder / "late.jpg", late.copy_(image), codec="cuda", quality=100)
    assert_near(pixweft.load(folder / "late.jpg"), slopes(50, 60), 45)
    with pytest.raises(ValueError, match="not on a GPU"):
        pixweft.save(folder / "late.jpg", slopes(5, 5), codec="cuda")


@pytest.mark.parametrize(
    "words",
    ["scale --gain 0.8", "convert --type u16 --layout planar", "sort --along rows --key red"],
)
def test_the_command_says_and_makes_what_it_does_on_the_cpu(torch, folder, words):
    runs = []
    for codec in "cpu", "cuda":
        command = "pixweft", *words.split(), "--codec", codec, "in", "-o", f"{codec}/"
        run = subprocess.run(command, cwd=folder.parent, capture_output=True, check=False)
        names = {path.name for path in (folder.parent / codec).iterdir()}
        runs.append((run.returncode, run.stderr, names))
    assert runs[0] == runs[1]
    assert runs[0][0] == 1
    assert len(runs[0][2]) == 151
    for name in runs[0][2]:
        got, wanted = (pixweft.load(folder.parent / codec / name) for codec in ("cuda", "cpu"))
        assert_near(got, wanted, 40) if name.endswith(".jpg") else assert_same(got, wanted)


@pytest.mark.parametrize(
    "words", ["unique", "mask --threshold 0.3,0.6", "sort --along 0..90 --frames 5"]
)
def test_every_step_works_on_pictures_that_stay_on_the_gpu(torch, folder, words):
    command = "pixweft", *words.split(), folder / "other.png", "-o", "-", "--format", "pam"
    assert subprocess.check_output([*command, "--codec=cuda"]) == subprocess.check_output(command)


@pytest.mark.parametrize(
    ("option", "terminal", "hints"),
    [("--ease", True, 1), ("--ease", False, 0), ("--quiet", True, 0), ("--codec=cpu", True, 0)],
)
def test_a_large_batch_gets_one_hint_on_a_terminal(torch, tmp_path, option, terminal, hints):
    pixweft.save(tmp_path / "0.jpg", np.zeros((4000, 4000), np.uint8))
    for n in range(1, 130):
        os.link(tmp_path / "0.jpg", tmp_path / f"{n}.jpg")
    ours, theirs = pty.openpty() if terminal else os.pipe()
    command = "pixweft", "scale", "--gain", "1..2", option, tmp_path, "-o", f"{tmp_path}/out/"
    subprocess.run(command, stderr=theirs, check=True, env=os.environ | {"TERM": "dumb"})
    os.write(theirs, b".")
    assert os.read(ours, 4096).count(b"--codec cuda") == hints
