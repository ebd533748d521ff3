"""frames(), against files that Pillow has written."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pixweft

COLOURS = [(255, 0, 0), (0, 200, 0), (0, 0, 100)]
Y4M = b"YUV4MPEG2 W2 H1 F4:1 Cmono\nFRAME\nabFRAME\ncd"


def write(path, sizes=((5, 4),) * 3, **options):
    first, *rest = (Image.new("RGB", *pair) for pair in zip(sizes, COLOURS, strict=True))
    first.save(path, save_all=True, append_images=rest, **options)
    return path


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
@pytest.mark.parametrize("opened", [False, True])
def test_an_animation_has_its_times(tmp_path, name, opened):
    path = write(tmp_path / name, duration=[100, 200, 700], lossless=True)
    got = [*pixweft.frames(io.BytesIO(path.read_bytes()) if opened else path, channels="rgb")]
    assert [tuple(frame.image[3, 4]) for frame in got] == COLOURS
    assert [frame.start for frame in got] == pytest.approx([0, 0.1, 0.3])
    assert [frame.duration for frame in got] == pytest.approx([0.1, 0.2, 0.7])
    assert got[2].image.colour == pixweft.Colour()


def test_pages_have_their_own_sizes_and_the_form_that_is_asked_for(tmp_path):
    path = write(tmp_path / "a.tif", sizes=[(5, 4), (6, 7), (1, 2)])
    got = [*pixweft.frames(path, channels="bgr", axes="chw")]
    assert [image.shape for image, _, _ in got] == [(3, 4, 5), (3, 7, 6), (3, 2, 1)]
    assert [tuple(image[::-1, 0, 0]) for image, _, _ in got] == COLOURS
    assert {frame[1:] for frame in got} == {(0, 0)}


def test_a_still_is_one_frame(tmp_path, picture):
    pixweft.save(tmp_path / "a.png", image := picture())
    (frame,) = pixweft.frames(tmp_path / "a.png")
    assert np.array_equal(frame.image, image)


def test_damage_is_told_after_the_frames_before_it():
    cut = pixweft.frames(io.BytesIO(Y4M[:-1]))
    assert next(cut).image.tobytes() == b"ab"
    with pytest.raises(ValueError, match="ends early"):
        next(cut)
    with pytest.warns(pixweft.PixweftWarning, match="the rest was not read"):
        assert len([*pixweft.frames(io.BytesIO(Y4M + b"more"))]) == 2


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"formats": ["png"]}, ValueError, "(?i)y4m"),
        ({"max_pixels": 1}, ValueError, "max_pixels"),
        ({"codec": "cuda"}, TypeError, "codec"),
    ],
)
def test_limits_and_wrong_keywords_are_named(options, error, words):
    with pytest.raises(error, match=words):
        next(pixweft.frames(io.BytesIO(Y4M), **options))


def open_files():
    return len([*Path("/proc/self/fd").iterdir()])


def test_leaving_the_loop_closes_the_file(tmp_path):
    (path := tmp_path / "a.y4m").write_bytes(Y4M)
    before = open_files()
    for _ in pixweft.frames(path):
        assert open_files() == before + 1
        break
    assert open_files() == before
