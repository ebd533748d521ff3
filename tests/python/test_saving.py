"""save()'s keywords for colours, and for a file that is replaced."""

import io

import numpy
import pytest

import pixweft

LIGHT = numpy.full((6, 7, 3), 0.18, numpy.float32)


def saved(image, format, **options):
    file = io.BytesIO()
    pixweft.save(file, image, format=format, **options)
    return file.getvalue()


def test_values_are_converted_only_if_they_are_described():
    linear = pixweft.Colour("linear")
    assert saved(LIGHT, "bmp")[-4] == 46
    assert saved(LIGHT, "bmp", colour=linear)[-4] == 118
    assert saved(LIGHT, "bmp", colour=linear, as_stored=True)[-4] == 46


@pytest.mark.parametrize(
    ("colour", "error", "words"),
    [
        ("p3", TypeError, "must be a pixweft.Colour"),
        (pixweft.Colour("power"), ValueError, "power is out of range"),
        (pixweft.Colour(chromaticities=((0.3, 0.3),) * 4), ValueError, "chromaticities"),
    ],
)
def test_a_wrong_colour_is_named(colour, error, words):
    with pytest.raises(error, match=words):
        saved(LIGHT, "png", colour=colour)


def test_pixels_that_are_not_square_say_so():
    image = numpy.zeros((6, 7, 3), numpy.uint8)
    assert b" A4:3 " in saved(image, "y4m", pixel_aspect=(4, 3))
    assert b"pHYs\0\0\0\3\0\0\0\4\0" in saved(image, "png", pixel_aspect=(4, 3))
    for wrong in (0, 0), (4, -3), (4, 3, 2), 4:
        with pytest.raises((TypeError, ValueError), match="pixel_aspect"):
            saved(image, "png", pixel_aspect=wrong)


def test_a_file_that_is_replaced(tmp_path):
    path, content = tmp_path / "a.pgm", b"P5\n# a place\n1 1\n255\nA"
    for options, stays in ({}, True), ({"strip_metadata": True}, False):
        path.write_bytes(content)
        pixweft.save(path, pixweft.load(path), like=path, **options)
        assert (b"a place" in path.read_bytes()) == stays
    path.write_bytes(content + b"more")
    pixweft.save(path, pixweft.load(path), like=path, no_backup=True)
    assert [*tmp_path.iterdir()] == [path]
    path.write_bytes(content + b"more")
    with pytest.warns(pixweft.PixweftWarning, match="original is kept"):
        pixweft.save(path, pixweft.load(path), like=path)
