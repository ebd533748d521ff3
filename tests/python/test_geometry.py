"""Geometry on lists and boxes, and the manual's recipes beside Pillow and OpenCV."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from oracle import assert_same
from PIL import Image

import pixweft
from pixweft import Crop, Flip, Plan, Resize

SHAPES = [(375, 500), (500, 333), (301, 403), (224, 224), (97, 130), (721, 1280)]
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
CLIP = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


def by_pillow(image, size, resample=Image.BICUBIC):
    return np.asarray(Image.fromarray(image).resize(size, resample))


def shorter_side_to(image, side, resample):
    height, width = image.shape[:2]
    longer = int(side * max(height, width) / min(height, width))
    return by_pillow(image, (side, longer) if width <= height else (longer, side), resample)


def centre(image, half):
    top, left = (half(side - 224) for side in image.shape[:2])
    return image[top : top + 224, left : left + 224]


def rounded(spare):
    return round(spare / 2)


def floored(spare):
    return spare // 2


def letterbox(image):
    height, width = image.shape[:2]
    factor = min(640 / height, 640 / width)
    size = round(width * factor), round(height * factor)
    across, down = ((640 - side) / 2 for side in size)
    borders = [round(half + nudge) for half in (down, across) for nudge in (-0.1, 0.1)]
    resized = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    return cv2.copyMakeBorder(resized, *borders, cv2.BORDER_CONSTANT, value=(114, 114, 114))


ORIGINALS = {
    "torchvision": (lambda a: centre(shorter_side_to(a, 256, Image.BILINEAR), rounded), IMAGENET),
    "timm": (lambda a: centre(shorter_side_to(a, 256, Image.BICUBIC), rounded), IMAGENET),
    "ViT": (lambda a: by_pillow(a, (224, 224), Image.BILINEAR), (0.5, 0.5)),
    "DINOv2": (lambda a: centre(shorter_side_to(a, 256, Image.BICUBIC), floored), IMAGENET),
    "CLIP": (lambda a: centre(shorter_side_to(a, 224, Image.BICUBIC), floored), CLIP),
    "YOLO": (letterbox, (0, 1)),
}


@pytest.fixture
def manual(picture):
    """What the manual's examples leave, once they have run."""
    text = (Path(__file__).parents[2] / "docs/geometry.md").read_text()
    names = {"images": [picture(90, 70, 3)] * 2, "boxes": [(1, 2, 30, 40)] * 2, "coins": [0, 1]}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    return names


@pytest.mark.parametrize("name", ORIGINALS)
def test_a_recipe_gives_its_librarys_pixels(manual, library, picture, name):
    assert set(manual["recipes"]) == set(ORIGINALS)
    original, (mean, std) = ORIGINALS[name]
    images = [picture(*shape, 3) for shape in SHAPES]
    expected = np.stack([original(image) for image in images])
    steps, there = manual["recipes"][name], [library.put(image) for image in images]
    assert_same(library.get(Plan(*steps[:-1])(there)), expected)
    tensor = library.get(Plan(*steps, axes="chw")(there))
    assert abs(tensor.transpose(0, 2, 3, 1) - (expected / 255 - mean) / std).max() < 1e-6


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize("name", ["box", "bilinear", "bicubic", "lanczos"])
def test_alpha_weighs_the_colours_as_in_pillow(library, picture, name, channels):
    image = picture(61, 150, channels)
    got = pixweft.resize(library.put(image), size=(67, 83), filter=name)
    assert_same(library.get(got), by_pillow(image, (67, 83), getattr(Image, name.upper())))


def test_a_band_weighs_nothing(picture):
    image = picture(20, 30, 4)
    bands = [by_pillow(image[..., c], (9, 11)) for c in range(4)]
    assert_same(pixweft.resize(image, size=(9, 11), alpha="none"), np.dstack(bands))


def test_a_plan_takes_new_boxes_flips_and_sizes(library, picture):
    random, plan = np.random.default_rng(2), Plan()
    for side in 40, 20, 300, 40:
        images = [picture(2 * side + i, 2 * side, 3) for i in range(5)]
        boxes, coins = random.integers(5, side, (5, 4)), random.random(5) < 0.5
        plan.update(Crop(boxes=boxes), Resize(size=(24, 16)), Flip(where=coins))
        got = library.get(plan([library.put(image) for image in images]))
        for one, image, (x, y, width, height), coin in zip(got, images, boxes, coins, strict=True):
            expected = by_pillow(image[y : y + height, x : x + width], (24, 16))
            assert_same(one, expected[:, ::-1] if coin else expected)


def test_boxes_in_one_image_always_give_a_batch(library, picture):
    image = picture()
    for boxes in [(1, 2, 9, 8), (3, 4, 7, 6)], [(0, 0, 5, 6), (9, 9, 6, 5)], [(4, 5, 6, 7)]:
        got = pixweft.crop(library.put(image), boxes=boxes)
        assert isinstance(got, list) == (len(boxes) > 1)
        for one, (x, y, width, height) in zip(got, boxes, strict=True):
            assert_same(library.get(one), image[y : y + height, x : x + width])


def test_a_list_of_several_sizes_takes_one_factor_after_another(library, picture):
    images = [picture(40, 60, 3), picture(80, 20, 3)]
    for by in 0.5, 0.25, 2:
        got = pixweft.resize([library.put(image) for image in images], by=by)
        for one, image in zip(got, images, strict=True):
            size = int(image.shape[1] * by), int(image.shape[0] * by)
            assert_same(library.get(one), by_pillow(image, size))


@pytest.mark.parametrize(
    ("step", "options", "naming"),
    [
        ("resize", {"size": 0}, "size"),
        ("resize", {"size": 9, "fit": 9}, "fit"),
        ("resize", {}, "size"),
        ("resize", {"size": 60000}, "pixels"),
        ("crop", {"boxes": [(0, 0, 4, 4), (0, 0, -4, 4)]}, "boxes"),
        ("crop", {"boxes": [(0, 0, 4, 4)] * 3}, "boxes"),
        ("crop", {"boxes": [(0, 0, 4.5, 4)] * 2}, "boxes"),
        ("flip", {"where": [True]}, "where"),
        ("rotate", {"by": 100}, "by"),
    ],
)
def test_a_wrong_value_is_named(picture, step, options, naming):
    with pytest.raises(ValueError, match=naming):
        getattr(pixweft, step)([picture(), picture(9, 8, 3)], **options)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_a_pillow_image_is_taken_as_its_file_would_load(picture, tmp_path, mode):
    deep = mode == "I;16"
    image = Image.fromarray(picture(20, 30, dtype=np.uint16) if deep else picture(20, 30, 4))
    exif = Image.Exif()
    exif[0x0112] = 6  # It is shown turned.
    (image if deep else image.convert(mode)).save(tmp_path / "in.png", exif=exif)
    got = pixweft.convert(Image.open(tmp_path / "in.png"))
    assert_same(np.atleast_3d(got), np.atleast_3d(pixweft.load(tmp_path / "in.png")))
