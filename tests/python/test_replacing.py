"""Saving over the file that a picture was loaded from."""

import io
import pickle

import numpy
import pytest
from PIL import Image

import pixweft

ARTIST, ORIENTATION, PIXEL_SCALE = 315, 274, 33550
PIXELS = numpy.random.default_rng(0).integers(0, 256, (16, 24, 3), numpy.uint8)


def photo(path, artist="Ann", orientation=1):
    exif = Image.Exif()
    exif.update({ARTIST: artist, ORIENTATION: orientation})
    Image.fromarray(PIXELS).save(path, exif=exif, quality=60)
    return path


def tag(path, number=ARTIST):
    with Image.open(path) as image:
        return image.getexif().get(number)


def from_open_file(path):
    with path.open("rb") as file:
        return pixweft.load(file)


@pytest.mark.parametrize(
    "edited",
    [
        pixweft.load,
        from_open_file,
        lambda path: pixweft.resize(pixweft.sort(pixweft.load(path)), by=0.5),
        lambda path: numpy.clip(pixweft.load(path)[::-1] * 1.2, 0, 255).astype(numpy.uint8),
        lambda path: pixweft.load(path).mean(axis=2).astype(numpy.uint8),
        lambda path: numpy.uint8(numpy.where(pixweft.load(path) > 99, 255, 0)),
        lambda path: pickle.loads(pickle.dumps(pixweft.load(path))),
        lambda path: pixweft.flip(pixweft.load_all([path, path]))[1],
        lambda path: pixweft.flip([pixweft.load(path), PIXELS])[0],
        lambda path: next(pixweft.frames(path)).image,
        lambda path: next(pixweft.batches([path], pixweft.Plan(pixweft.Flip()), size=1))[0],
    ],
)
def test_metadata_and_quality_stay(tmp_path, edited):
    path = photo(tmp_path / "a.jpg")
    with Image.open(path) as before:
        table = before.quantization[0]
    image = edited(path)
    for _ in range(2):
        pixweft.save(path, image)
        with Image.open(path) as after:
            assert (after.getexif()[ARTIST], after.quantization[0]) == ("Ann", table)
    assert [*tmp_path.iterdir()] == [path]


def test_a_link_is_the_same_file(tmp_path):
    path, link = photo(tmp_path / "a.png"), tmp_path / "link.png"
    link.symlink_to(path)
    pixweft.save(link, pixweft.load(path))
    assert tag(path) == "Ann"


def test_other_files_get_nothing(tmp_path):
    image, other = pixweft.load(photo(tmp_path / "a.jpg")), photo(tmp_path / "b.jpg", "Bob")
    for output in other, tmp_path / "new.jpg", io.BytesIO():
        pixweft.save(output, image, format="jpg")
        assert tag(output) is None
    assert len([*tmp_path.iterdir()]) == 3
    assert b"a.jpg" not in pickle.dumps(image)


def test_a_file_that_took_its_place_is_kept_and_gives_nothing(tmp_path):
    path = photo(tmp_path / "a.jpg")
    image = pixweft.load(path)
    photo(tmp_path / "b.jpg", "Bob").replace(path)
    with pytest.warns(pixweft.PixweftWarning, match="after it was read"):
        pixweft.save(path, image)
    assert (tag(path), tag(f"{path}.~1~")) == (None, "Bob")


def test_what_is_not_carried_stays_as_a_backup(tmp_path):
    path = photo(tmp_path / "a.jpg")
    with pytest.warns(pixweft.PixweftWarning, match="original is kept"):
        pixweft.save(path, pixweft.load(path), like=photo(tmp_path / "b.jpg", "Bob"))
    assert (tag(path), tag(f"{path}.~1~")) == (None, "Ann")
    content = photo(path).read_bytes() + b"a video"
    path.write_bytes(content)
    with pytest.warns(pixweft.PixweftWarning, match="original is kept"):
        pixweft.save(path, pixweft.load(path))
    assert (tmp_path / "a.jpg.~2~").read_bytes() == content


def test_both_can_be_declined(tmp_path):
    path = photo(tmp_path / "a.jpg")
    path.write_bytes(path.read_bytes() + b"a video")
    pixweft.save(path, pixweft.load(path), strip_metadata=True, no_backup=True)
    assert (tag(path), [*tmp_path.iterdir()]) == (None, [path])


@pytest.mark.parametrize("orient", [True, False])
def test_it_stays_upright(tmp_path, orient):
    path = photo(tmp_path / "a.png", orientation=6)
    upright = pixweft.load(path)
    pixweft.save(path, pixweft.load(path, orient=orient))
    assert numpy.array_equal(pixweft.load(path), upright)


def test_an_array_keeps_axes_that_had_to_be_named(tmp_path):
    path, planes = tmp_path / "a.npy", PIXELS[:3, :5]
    numpy.save(path, planes)
    pixweft.save(path, pixweft.load(path, input_axes="chw", axes="hwc"), input_axes="hwc")
    assert numpy.array_equal(numpy.load(path), planes)


@pytest.mark.parametrize("move", [pixweft.flip, numpy.flipud, lambda a: numpy.roll(a, 1, 0) // 2])
def test_georeferencing_stays_only_while_it_holds(tmp_path, move):
    path = tmp_path / "a.tif"
    Image.fromarray(PIXELS).save(path, tiffinfo={PIXEL_SCALE: (1.0, 1.0, 0.0)})
    pixweft.save(path, pixweft.scale(pixweft.load(path).copy() // 2, gain=2))
    assert tag(path, PIXEL_SCALE)
    with pytest.warns(pixweft.PixweftWarning, match="georeferencing"):
        pixweft.save(path, move(pixweft.load(path)))
    assert (tag(path, PIXEL_SCALE), tag(f"{path}.~1~", PIXEL_SCALE)) == (None, (1, 1, 0))
