"""What an array knows of its colours, from load() through steps to save()."""

import io
import pickle

import numpy
import pytest

import pixweft

P3 = pixweft.Colour("srgb", ((0.3127, 0.329), (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)))
STORED, IN_SRGB = (200, 100, 50), (215, 93, 31)


def saved(image, format, **options):
    file = io.BytesIO()
    pixweft.save(file, image, format=format, **options)
    file.seek(0)
    return file


def first_pixel(image, format, **options):
    return tuple(pixweft.load(saved(image, format, **options))[0, 0].tolist())


@pytest.fixture
def wide():
    return pixweft.load(saved(numpy.full((6, 7, 3), STORED, numpy.uint8), "png", colour=P3))


def test_steps_keep_the_colours(wide):
    assert wide.colour.name == "Display P3"
    plan = pixweft.Plan(pixweft.Flip(), pixweft.Resize(size=(9, 5)))
    kept = pixweft.sort(wide), plan(wide), plan(wide), wide[1:].copy()
    for image in *kept, pickle.loads(pickle.dumps(wide)):
        assert image.colour == wide.colour
        assert first_pixel(image, "ppm") == IN_SRGB
    assert pixweft.unique(wide).colour == wide.colour
    assert first_pixel(wide, "png") == STORED
    assert pixweft.load(saved(pixweft.sort(wide), "jpg")).colour == wide.colour


def test_values_on_request(wide):
    assert first_pixel(wide, "ppm", as_stored=True) == STORED
    assert first_pixel(wide, "ppm", colour=pixweft.Colour("none")) == STORED
    converted = pixweft.load(saved(wide, "png"), srgb=True)
    assert (tuple(converted[0, 0]), converted.colour) == (IN_SRGB, pixweft.Colour())


def test_numbers_are_left_alone(wide):
    for _ in range(2):  # The second call finds its plan ready.
        assert pixweft.scale(wide, std=0.5).colour.name == "numbers"
    assert pixweft.mask(wide, threshold=(0, 1)).colour.name == "numbers"
    assert isinstance(wide.max(), numpy.uint8)
    assert first_pixel(numpy.asarray(wide), "ppm") == STORED


@pytest.mark.parametrize(
    "edit",
    [
        lambda a: a // 1,
        lambda a: 255 - ~a,
        lambda a: numpy.ones((6, 7, 1), numpy.uint8) * a,
        lambda a: numpy.clip(a, 10, 240),
        lambda a: (a.astype(numpy.float32) / 255 * 255).round(1).astype(numpy.uint8),
        lambda a: numpy.uint8(numpy.rint((a.astype(int) + a) / 2)),
        lambda a: numpy.rint(a**1.0001).astype("u1"),
        lambda a: a * (a > 0),
        lambda a: a * (pixweft.mask(a, threshold=(0, 1)) // 255),
        lambda a: numpy.where(a > 0, a, numpy.uint8(0)),
        lambda a: numpy.hstack([a, a]),
        lambda a: numpy.dstack([a[..., 0], a[..., 1], a[..., 2]]),
        lambda a: numpy.pad(a, ((0, 1), (0, 1), (0, 0))),
        lambda a: numpy.tile(numpy.roll(numpy.rot90(numpy.copy(a)), 1, 0), (2, 2, 1)),
        lambda a: a[None].squeeze(),
        lambda a: numpy.add(a, 0, out=a),
    ],
)
def test_edits_by_numpy_keep_the_colours(wide, edit):
    assert first_pixel(edit(wide), "ppm") == IN_SRGB


def test_linear_light_is_encoded_once():
    light = pixweft.load(saved(numpy.full((6, 7, 3), 0.36, numpy.float32), "exr")) * 0.5
    assert first_pixel(light, "bmp") == (118,) * 3
    by_hand = numpy.where(light < 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    assert first_pixel(by_hand, "bmp") == (118,) * 3
    light **= 1 / 2.2
    assert first_pixel(light, "bmp") == (117,) * 3


def test_what_is_no_picture_has_no_colours(wide):
    plain = pixweft.load(saved(wide, "ppm"))
    mixed = wide // 2 + plain // 2, numpy.hstack([wide, plain]), (wide + plain) + wide
    counted = wide > 9, wide.astype(bool), wide.sum(2), wide.mean(2), wide.argmax(2), wide.argsort()
    for numbers in *mixed, *counted, wide @ numpy.eye(3), numpy.log(wide), (wide / 255) ** 2.2:
        assert numbers.colour in (None, pixweft.Colour("none"))
    assert (wide * plain[..., :1]).colour == wide.colour


def test_alpha_alone_is_numbers():
    light = pixweft.load(saved(numpy.full((6, 7, 4), (0.09, 0.09, 0.09, 0.5), "f4"), "exr"))
    for alpha in light[..., 3], light[:, :, -1], light[..., 3:], light[..., 3, None]:
        assert alpha.colour.name == "numbers"
    assert light[:, 3].colour == light[..., :3].colour == light[3, ...].colour == light.colour
    rgb, alpha = light[..., :3], light[..., 3:]
    for same in numpy.dstack([rgb, alpha]), numpy.dstack([rgb / alpha, alpha]):
        assert first_pixel(same, "tga") == (118, 118, 118, 128)


def test_lists_keep_what_their_images_agree_on(wide):
    plain = pixweft.load(saved(wide, "ppm"))
    assert pixweft.sort([wide, wide])[1].colour == wide.colour
    assert type(pixweft.sort([wide, plain])) is numpy.ndarray
    assert [one.colour for one in pixweft.sort([wide, plain[1:]])] == [wide.colour, plain.colour]


def test_many_files_keep_their_own(wide):
    files = saved(wide, "png"), saved(wide, "ppm"), saved(wide, "npy")
    names = [image.colour.name for image in pixweft.load_all(files)]
    assert names == ["Display P3", "sRGB", "numbers"]


def test_out_gets_the_description_of_what_is_written_to_it(wide):
    out = pixweft.load(saved(wide, "ppm"))
    assert pixweft.sort(wide, out=out) is out
    assert out.colour == wide.colour
    pixweft.sort(numpy.asarray(wide), out=out)
    assert out.colour is None


def test_alpha_goes_with_the_array():
    half = numpy.full((6, 7, 4), (128, 64, 0, 128), numpy.uint8)
    assert first_pixel(half, "png", alpha="premultiplied") == (255, 128, 0, 128)
    picture = pixweft.load(saved(half, "png"))
    told = pixweft.sort(picture, alpha="premultiplied")
    assert (picture.alpha, pixweft.flip(told).alpha) == ("straight", "premultiplied")
    assert first_pixel(told, "png") == (255, 128, 0, 128)
    assert first_pixel(told, "png", alpha="straight") == (128, 64, 0, 128)
    with pytest.raises(ValueError, match="kinds of alpha"):
        pixweft.sort([picture, told])
