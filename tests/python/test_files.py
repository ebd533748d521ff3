"""Loading and saving."""

import io
import os
import types

import numpy as np
import pytest
from oracle import assert_same

import pixweft

PROFILE = b"\xff\xe2\0\x94ICC_PROFILE\0\1\1\0\0\0\x84" + b" " * 12 + b"RGB " + b"wide".rjust(112)
TURNED = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"


@pytest.mark.parametrize("name", ["näme.png", "a.tiff", "a.webp", os.fsdecode(b"\xff.npy")])
def test_what_is_saved_is_loaded(library, picture, tmp_path, name):
    image = picture()
    planes = library.put(image[..., ::-1].transpose(2, 0, 1))
    pixweft.save(tmp_path / name, planes, order="bgr")
    assert_same(pixweft.load(tmp_path / name), image)
    got = pixweft.load(os.fsencode(tmp_path / name), channels="bgr", axes="chw")
    assert_same(got, library.get(planes))


def test_open_files(picture):
    image, file = picture(37, 53, dtype=np.float16), io.BytesIO()
    pixweft.save(file, image, format="npy")
    assert_same(np.load(io.BytesIO(file.getvalue())), image)
    assert_same(pixweft.load(io.BytesIO(file.getvalue())), image)


def test_a_file_that_takes_little_at_a_time_or_gives_no_count(picture):
    image, file = picture(), io.BytesIO()
    for write in lambda part: file.write(part[:1000]), lambda whole: file.writelines([whole]):
        pixweft.save(types.SimpleNamespace(write=write), image, format="ppm")
    assert file.getvalue() == 2 * (b"P6\n53 37\n255\n" + image.tobytes())


def test_an_unbuffered_file_that_fills_up(picture):
    reading, writing = os.pipe2(os.O_NONBLOCK)
    with io.FileIO(reading) as source, io.FileIO(writing, "w") as sink:
        with pytest.raises(BlockingIOError, match="took only") as caught:
            pixweft.save(sink, picture(1000, 2000), format="pgm")
        assert caught.value.characters_written == len(source.read())


def test_a_camera_file_is_turned_and_its_metadata_carried(picture, tmp_path):
    plain, camera, result = io.BytesIO(), tmp_path / "camera.jpg", tmp_path / "result.jpg"
    pixweft.save(plain, picture(), format="jpg", quality=80)
    camera.write_bytes(b"\xff\xd8" + TURNED + PROFILE + plain.getvalue()[2:])
    image = pixweft.load(camera)
    assert_same(image, np.rot90(pixweft.load(camera, orient=False), -1))
    for pixels, options, marks in (
        (np.asarray(image), {}, 0),
        (np.asarray(image), {"like": camera}, 1),
        (image, {}, 1),
        (image, {"like": camera, "keep_metadata": True}, 2),
    ):
        pixweft.save(result, pixels, **options)
        assert sum(mark in result.read_bytes() for mark in (b"wide", b"Exif")) == marks
        assert pixweft.load(result).shape == image.shape


def test_the_systems_errors(picture, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        pixweft.load(tmp_path / "source.png")
    assert caught.value.filename == str(tmp_path / "source.png")
    with pytest.raises(FileNotFoundError):
        pixweft.save(tmp_path / "absent/a.png", picture())
    with pytest.raises(IsADirectoryError):
        pixweft.load(tmp_path)
    with pytest.raises(ValueError, match="null byte"):
        pixweft.save(f"{tmp_path}/a.png\0.jpg", picture())
    assert not list(tmp_path.iterdir())


def test_files_that_are_refused(picture, tmp_path):
    path = tmp_path / "a.png"
    pixweft.save(path, picture())
    with pytest.raises(ValueError, match=r"a\.png: .*pixels"):
        pixweft.load(path, max_pixels=100)
    with pytest.raises(ValueError, match=r"a\.png: .*(png|PNG)"):
        pixweft.load(path, formats=["jpg", "webp"])
    with pytest.raises(ValueError, match="save takes one image"):
        pixweft.save(path, [picture()])
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(ValueError, match=r"a\.png: .*ends"):
        pixweft.load(path)


def test_a_loss_is_a_warning(picture, tmp_path):
    with pytest.warns(pixweft.PixweftWarning, match=r"a\.jpg: .*white"):
        pixweft.save(tmp_path / "a.jpg", picture(37, 53, 4))


def test_many_files_at_once(picture, tmp_path):
    images = [picture(5 + n % 7, 9 + n, 3) for n in range(1500)]
    paths = [tmp_path / f"{n}.ppm" for n in range(len(images))]
    for path, image in zip(paths, images, strict=True):
        path.write_bytes(b"P6 %d %d 255 " % image.shape[1::-1] + image.tobytes())
    paths[3] = io.BytesIO(paths[3].read_bytes())
    for got, image in zip(
        pixweft.load_all(paths, threads=np.int64(5), axes="chw"), images, strict=True
    ):
        assert_same(got, image.transpose(2, 0, 1))
    assert pixweft.load_all([]) == []


@pytest.mark.parametrize("threads", [1, 5])
def test_a_file_that_is_missing_while_earlier_ones_are_being_read(tmp_path, threads):
    paths = [tmp_path / f"{n}.pgm" for n in range(600)]
    missing = 31, 32, 95, 599
    for n in set(range(len(paths))).difference(missing):
        paths[n].write_bytes(b"P2 1 1 65535 %d" % n)
    got = pixweft.load_all(paths, threads=threads, return_exceptions=True)
    assert [type(one) if isinstance(one, Exception) else one.item() for one in got] == [
        FileNotFoundError if n in missing else n for n in range(len(paths))
    ]
    with pytest.raises(FileNotFoundError, match=r"599\.pgm"):
        pixweft.load_all(paths[96:], threads=threads)


def test_a_bad_file_among_many(picture, tmp_path):
    good, cut, open_ended, pipe = (tmp_path / f"{name}.jpg" for name in "abcd")
    pixweft.save(good, picture())
    cut.write_bytes(good.read_bytes()[:-900])
    open_ended.write_bytes(good.read_bytes()[:-2])
    os.mkfifo(pipe)
    with pytest.warns(pixweft.PixweftWarning, match=r"c\.jpg: its end marker"):
        got = pixweft.load_all([cut, "none", open_ended, pipe, good], return_exceptions=True)
    loaded = type(pixweft.load(good))
    kinds = [ValueError, FileNotFoundError, loaded, ValueError, loaded]
    assert [type(one) for one in got] == kinds
    assert "pipe" in str(got[3])
    assert_same(got[2], got[4])
    with pytest.raises(ValueError, match=r"b\.jpg: the file ends early"):
        pixweft.load_all([good, cut])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"codec": "gpu"}, "codec"),
        ({"device": "cuda", "library": np}, "library is 'numpy'"),
        ({"codec": "cuda", "device": "cpu"}, "device must be a GPU"),
        ({"codec": "cuda", "library": np}, "library is 'numpy'"),
        ({"library": "cupy"}, "library is 'cupy'"),
        ({"threads": -1}, "threads is -1"),
        ({"threads": 1025}, "threads is 1025"),
    ],
)
def test_a_codec_device_and_library_must_agree(options, words):
    with pytest.raises(ValueError, match=words):
        pixweft.load_all([], **options)


def test_content_in_place_of_a_path_gets_a_short_message():
    content = b"P5 1000 1 255\n" + bytes(1000)
    with pytest.raises(ValueError, match=r"io\.BytesIO"):
        pixweft.load(content)
    with pytest.raises(TypeError, match=r"binary file, not a bytearray$"):
        pixweft.load(bytearray(content))
