"""Arrays in all the ways that they may lie."""

import array
import ctypes

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from oracle import assert_same, sorted_rows

import pixweft

VIEWS = {
    "flipped": lambda a: a[::-1, ::-1, ::-1],
    "every other": lambda a: a[::2, 1::3],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "one row repeated": lambda a: np.broadcast_to(a[:1], a.shape),
    "one pixel repeated": lambda a: np.broadcast_to(a[:1, :1], a.shape),
    "gray as RGB": lambda a: np.broadcast_to(a[..., :1], a.shape),
    "one image repeated": lambda a: np.broadcast_to(a, (5, *a.shape)),
    "sliding rows": lambda a: sliding_window_view(a[0], 20, axis=0).transpose(0, 2, 1),
    "sliding images": lambda a: sliding_window_view(a, 20, axis=0).transpose(0, 3, 1, 2),
}


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


@pytest.mark.parametrize("name", VIEWS)
def test_any_strides_are_read(picture, tmp_path, name):
    view = VIEWS[name](picture(dtype=np.uint16))
    assert_same(pixweft.sort(view, along="rows"), sorted_rows(view))
    assert_same(
        pixweft.sort(view, along=60, mask=view),
        pixweft.sort(view.copy(), along=60, mask=view.copy()),
    )
    one = view if view.ndim == 3 else view[0]
    assert_same(pixweft.convert([one, one]), np.stack([one, one]))
    pixweft.save(tmp_path / "view.png", one)
    assert_same(pixweft.load(tmp_path / "view.png"), one)


def test_a_field_of_packed_records_is_read_and_written(picture):
    records = np.zeros((37, 53), [("flag", "u1"), ("colour", "u2", 3)])
    records["flag"], records["colour"] = 7, picture(dtype=np.uint16)
    expected = sorted_rows(records["colour"])
    pixweft.sort(records["colour"], along="rows", out=records["colour"])
    assert_same(records["colour"], expected)
    assert (records["flag"] == 7).all()


def test_other_libraries_give_numpy_arrays_or_fill_out():
    samples = array.array("f", [3, 1, 2, 0])
    view = memoryview(samples).cast("B").cast("f", (2, 2))
    pairs = ((ctypes.c_float * 2) * 2).from_buffer(samples)
    for image in view, view.toreadonly(), pairs, OnlyDLPack(np.asarray(view)):
        assert_same(pixweft.sort(image), np.array([[0, 1], [2, 3]], np.float32))
    assert pixweft.sort(view, out=view) is view
    assert samples.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("shape", "options", "expected"),
    [
        ((7, 9), {}, (7, 9)),
        ((7, 9), {"input_axes": "chw"}, (7, 9)),
        ((7, 9), {"axes": "chw"}, (1, 7, 9)),
        ((7, 9), {"channels": "rgb"}, (7, 9, 3)),
        ((7, 9, 3), {"channels": "gray"}, (7, 9, 1)),
        ((2, 7, 9), {"channels": "rgba"}, (4, 7, 9)),
        ((3, 9, 4), {"input_axes": "chw", "axes": "hwc"}, (9, 4, 3)),
        ((1, 7, 9, 3), {"axes": "chw"}, (1, 3, 7, 9)),
    ],
)
def test_the_shape_of_a_result(picture, shape, options, expected):
    assert pixweft.convert(picture(*shape), **options).shape == expected


@pytest.mark.parametrize("order", ["bgr", "gbr", "bgra", "argb", "abgr"])
def test_channels_count_as_rgb_in_any_order(library, picture, order):
    rgb = picture(37, 53, len(order))
    slots = ["rgba".index(letter) for letter in order]
    image, expected = library.put(rgb[..., slots]), pixweft.scale(rgb, gain=(0.5, 1, 2))
    assert_same(
        library.get(pixweft.scale(image, gain=(0.5, 1, 2), order=order)), expected[..., slots]
    )
    planes = pixweft.sort(image, along="rows", order=order, channels="rgb", axes="chw")
    assert_same(library.get(planes), sorted_rows(rgb[..., :3]).transpose(2, 0, 1))
    by_itself = pixweft.sort(image, order=order, key_image=image)
    assert_same(library.get(by_itself), pixweft.sort(rgb)[..., slots])


def test_lists_are_batches(library, picture):
    batch = picture(5, 37, 53, 3)
    images = [library.put(image) for image in batch]
    assert_same(library.get(pixweft.sort(images, along="rows")), sorted_rows(batch))
    assert pixweft.sort(library.put(batch[::-1]), along="rows", out=images) is images
    assert_same(np.stack([library.get(image) for image in images]), sorted_rows(batch[::-1]))


def test_out_gives_the_type_and_keeps_what_lies_around_it(library, picture):
    image, canvas = picture(), library.put(np.ones((40, 60, 3), np.float16))
    pixweft.convert(library.put(image), out=canvas[1:38, 2:55])
    expected = np.ones((40, 60, 3), np.float16)
    expected[1:38, 2:55] = image * np.float32(1 / 255)
    assert_same(library.get(canvas), expected)


def test_bfloat16_through_ml_dtypes(picture):
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    image = picture(37, 53, dtype=np.float32)
    narrow = pixweft.convert(image, type="bf16")
    assert_same(narrow, image.astype(bfloat16))
    assert_same(pixweft.convert(narrow[::-1], type=np.float32), narrow[::-1].astype(np.float32))


def test_video_frames_agree_with_the_commands_y4m(library, picture, tmp_path):
    i420 = picture(54, 48)
    (tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W48 H36 F30:1\nFRAME\n" + i420.tobytes())
    rgb = pixweft.load(tmp_path / "a.y4m", yuv_matrix=709)
    nv12 = np.vstack([i420[:36], i420[36:].reshape(2, -1).T.reshape(18, 48)])
    for layout, samples in (pixweft.Yuv.i420, i420), (pixweft.Yuv.nv12, nv12):
        frame = layout(library.put(samples), matrix=709)
        assert_same(library.get(pixweft.convert(frame)), rgb)
        assert_same(library.get(pixweft.sort([frame], along="rows")), sorted_rows(rgb[None]))
        batch = layout(library.put(np.stack([samples] * 2)), matrix=709)
        tensor = library.get(pixweft.scale(batch, mean=0.5, axes="chw"))
        assert_same(tensor[1], pixweft.scale(rgb, mean=0.5, axes="chw"))

    written = library.put(np.zeros_like(i420))
    pixweft.sort(library.put(rgb), along="rows", out=pixweft.Yuv.i420(written))
    pixweft.save(tmp_path / "b.y4m", sorted_rows(rgb))
    assert (tmp_path / "b.y4m").read_bytes().endswith(library.get(written).tobytes())
    pixweft.convert(pixweft.Yuv.nv12(library.put(nv12)), out=pixweft.Yuv.i420(written))
    assert_same(library.get(written), i420)


def test_p010_keeps_its_bits_at_the_top():
    frame = np.zeros((12, 8), np.uint16)
    pixweft.convert(np.ones((8, 8, 3), np.float32), out=pixweft.Yuv.nv12(frame, bits=10))
    assert (frame[0, 0], frame[8, 0]) == (940 << 6, 512 << 6)
    assert (pixweft.convert(pixweft.Yuv.nv12(frame, bits=10)) == 65535).all()


@pytest.mark.parametrize(
    "index", [np.s_[100:323, 6:13], np.s_[..., -4:], np.s_[2:3], np.s_[8:20, 2:3], np.s_[...]]
)
def test_a_slice_of_a_tall_frame_keeps_its_colours(library, picture, index):
    frames = library.put(picture(3, 900, 16))
    batch = pixweft.Yuv.nv12(frames, full_range=True)
    planes = library.get(pixweft.convert(batch, axes="chw"))
    for frame, whole in zip(batch, planes, strict=True):
        got = library.get(pixweft.convert(frame[index], axes="chw"))
        assert_same(got, np.stack([plane[index] for plane in whole]))
    got = library.get(pixweft.convert(batch[::2, 10:20], axes="chw"))
    assert_same(got, planes[::2, :, 10:20])


def test_a_slice_of_a_frame_is_written_where_it_lies():
    samples = np.zeros((12, 8), np.uint8)
    pixweft.convert(np.ones((6, 6, 3), np.float32), out=pixweft.Yuv.nv12(samples)[2:, :6])
    expected = np.zeros_like(samples)
    expected[2:8, :6], expected[9:, :6] = 235, 128
    assert_same(samples, expected)


def test_only_full_chroma_is_sliced_anywhere(picture):
    for frame in pixweft.Yuv(picture(8, 8)), pixweft.Yuv(picture(8, 8), *picture(2, 8, 4)):
        assert_same(pixweft.convert(frame[1:]), pixweft.convert(frame)[1:])
    with pytest.raises(ValueError, match="even pixel, not at 3"):
        frame[:, 3:]
    for index in 2, np.s_[::2]:
        with pytest.raises(TypeError, match="slices with no step"):
            frame[index]
    with pytest.raises(IndexError, match="3 axes"):
        frame[:, :, :]
