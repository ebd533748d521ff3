"""The keywords are the library's table, and so are their warnings."""

import typing

import numpy as np
import pytest
from oracle import assert_same

import pixweft
from pixweft import _core

GENERAL = set(typing.get_type_hints(pixweft.options.Call))


def names_in(hint):
    if typing.get_origin(hint) is typing.Literal:
        return [str(name) for name in typing.get_args(hint)]
    return [name for part in typing.get_args(hint) for name in names_in(part)]


@pytest.mark.parametrize("step", _core.steps)
def test_the_hints_have_the_keywords_and_names_of_the_table(step):
    hints = typing.get_type_hints(getattr(pixweft.options, f"{step.title()}Call"))
    assert set(hints) - GENERAL == set(_core.steps[step])
    for keyword, (names, _) in _core.steps[step].items():
        assert names_in(hints[keyword]) == names, keyword
    assert step in pixweft.__all__
    assert step == "unique" or getattr(pixweft, step.title()).name == step


def test_a_default_counts_as_not_given(picture):
    idle = {"length": 0, "jitter": 0, "seed": 5, "center": (0.5, 0.5), "wave": (0, 0)}
    image = picture()
    got = pixweft.sort(image, key="luminance", key_image=image, invert=False, **idle)
    assert_same(got, pixweft.sort(image))


def test_a_percentage_is_a_string(picture):
    image = picture()
    got = pixweft.mask(image, threshold=("20%", "80.5%"))
    assert_same(got, pixweft.mask(image, percentiles=(20, 80.5)))


@pytest.mark.parametrize(
    ("step", "name", "value"),
    [
        ("sort", "threshold", (60, 200)),
        ("sort", "edges", 30),
        ("mask", "select", [("red", 60, 200)]),
        ("scale", "mean", 123.7),
        ("scale", "offset", 20),
    ],
)
def test_stored_units_get_a_warning_every_time(picture, step, name, value):
    for _ in range(2):
        with pytest.warns(pixweft.PixweftWarning, match=f"^{name} takes shares.*255") as caught:
            getattr(pixweft, step)(picture(), **{name: value})
        assert caught[0].filename == __file__
    getattr(pixweft, step)(picture(dtype=np.float32), **{name: value})


def test_a_mask_that_selects_nothing_gets_a_warning(picture):
    image, mask = picture(), np.ones((37, 53), np.uint8)
    mask[36, 51] = 128
    pixweft.sort(image, mask=mask)
    mask[36, 51] = 127
    for call in (
        lambda: pixweft.sort(image, mask=mask),
        lambda: pixweft.Plan(pixweft.Mask(mask=mask))(image),
    ):
        with pytest.warns(pixweft.PixweftWarning, match="^mask selects nothing"):
            call()


@pytest.mark.parametrize("value", [1.5, -0.1, np.nan])
def test_a_conversion_that_clips_gets_a_warning(picture, value):
    image = picture(dtype=np.float32)
    pixweft.convert(image, type="u8")
    image[5, 6, 1] = value
    with pytest.warns(pixweft.PixweftWarning, match="convert clips"):
        pixweft.convert(image, type="u8")
    pixweft.scale(image, type="u8")


def test_a_size_in_percent_is_of_each_images_own_side(picture):
    images = [picture(20, 40, 3), picture(80, 10, 3)]
    got = pixweft.sort(images, along="rows", length="10%")
    for result, image, length in zip(got, images, (4, 8), strict=True):
        assert_same(result, pixweft.sort(image, along="rows", length=length))
    plan = pixweft.Plan(pixweft.Sort(along="columns", length="10%"))
    for image, length in zip(images, (4, 8), strict=True):
        assert_same(plan(image), pixweft.sort(image, along="columns", length=length))


def test_even_a_default_overrules_a_look(picture):
    image = picture(40, 120, 3)
    assert_same(pixweft.sort(image, look="glass"), pixweft.sort(image, along="rows", length=3))
    assert_same(pixweft.sort(image, look="glass", length=0), pixweft.sort(image, along="rows"))
    rising = pixweft.sort(image, look="veil", descending=False, length=0, mix=1)
    assert_same(rising, pixweft.sort(image, along="columns"))


def test_small_masks_of_a_batch_are_not_taken_for_colours(picture):
    batch, masks = np.stack([picture(20, 40, 3)] * 3), np.stack([picture(10, 20)] * 3)
    with pytest.raises(ValueError, match="channel axis"):
        pixweft.sort(batch, protect=masks)
    got = pixweft.sort(batch, protect=masks[..., None])
    assert_same(got[2], pixweft.sort(batch[2], protect=masks[2]))
