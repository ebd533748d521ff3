"""Every keyword gives the bits of the command's option."""

import typing

import numpy as np
import pytest
from oracle import assert_same, sorted_rows

import pixweft

GUIDE = np.random.default_rng(2).integers(0, 256, (37, 53), np.uint8)

CALLS = [
    ("scale", {"gain": 0.5, "alpha": "none"}),
    ("scale", {"offset": 0.1, "alpha": "premultiplied"}),
    ("scale", {"gain": (1.2, 1, 0.5), "offset": 0.1, "type": "u16"}),
    ("scale", {"gain": (1, 2, 3, 0.5), "linear": True}),
    ("scale", {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}),
    ("scale", {"std": 0.5, "channels": "gray"}),
    ("scale", {"levels": (2, 98), "fill_nan": 0.25, "channels": "rgb"}),
    ("scale", {"levels": (2, 98), "linked": True}),
    ("convert", {"from_srgb": True}),
    ("convert", {"to_srgb": True, "type": "f16"}),
    ("sort", {"key": "hue", "descending": True, "nan": "first", "threads": 3}),
    ("sort", {"along": 30, "threshold": (0.2, 0.8), "invert": True, "nan": "keep"}),
    ("sort", {"along": "columns", "length": 9, "jitter": 0.5, "skip": 0.3, "seed": 2**32 - 1}),
    ("sort", {"along": "rows", "edges": 0.3, "each_channel": True, "mask": GUIDE}),
    ("sort", {"along": "rows", "key_image": GUIDE, "channels": "gray"}),
    ("sort", {"along": "circles", "center": (0.2, 1.1), "seam": 0.25, "amount": 0.6}),
    ("sort", {"along": "rays", "percentiles": (10, 90), "min_length": 4}),
    ("sort", {"along": "spiral", "select": [("hue", 300, 100), ("value", 0.3, 1)]}),
    ("sort", {"along": "rows", "wave": (5, 20), "bend": GUIDE, "bend_by": -7}),
    ("sort", {"look": "rain", "grain": "4%", "protect": GUIDE, "soft": True, "mix": 0.7}),
    ("sort", {"along": "flow", "length": "20%"}),
    ("mask", {"percentiles": (20, 80), "select": [("alpha", 0.1, 1)], "mask": GUIDE}),
    ("unique", {"key": "red", "descending": True}),
    ("unique", {"channels": "gray"}),
]


def as_arguments(options):
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if name == "select":
            yield from (f"--select={key}:{low},{high}" for key, low, high in value)
        elif name in ("percentiles", "levels"):
            yield f"{option.replace('percentiles', 'threshold')}={value[0]}%,{value[1]}%"
        elif value is True:
            yield option
        else:
            yield from (option, ",".join(map(str, value)) if isinstance(value, tuple) else value)


@pytest.mark.filterwarnings("ignore:unique dropped")
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize(("step", "options"), CALLS)
def test_as_the_command(library, picture, command, step, options, dtype):
    image = picture(37, 53, 4, dtype=dtype)
    if dtype == np.float32:
        image[3::7, ::5, 1] = np.nan
    there = {
        name: library.put(GUIDE) if value is GUIDE else value for name, value in options.items()
    }
    got = getattr(pixweft, step)(library.put(image), **there)
    assert_same(library.get(got), command(image, step, *as_arguments(options)))


@pytest.mark.parametrize("step", ["scale", "convert", "sort", "mask", "unique"])
def test_each_hinted_keyword_is_taken_and_tried(picture, step):
    hinted = set(typing.get_type_hints(getattr(pixweft.options, f"{step.title()}Call")))
    image = picture()
    function = getattr(pixweft, step)
    assert_same(function(image, **dict.fromkeys(hinted)), function(image))
    tried_elsewhere = {"order", "axes", "input_axes", "device", "permutation"}
    assert hinted <= {name for _, options in CALLS for name in options} | tried_elsewhere


def test_a_permutation_leads_to_the_sort(library, picture):
    images = picture(2, 37, 53, 3)
    indices = library.get(pixweft.permutation(library.put(images), along="rows"))
    assert (indices.shape, indices.dtype) == ((2, 37, 53), np.int32)
    beside = library.put(np.zeros_like(indices))
    result = library.get(pixweft.sort(library.put(images), along="rows", permutation=beside))
    assert_same(library.get(beside), indices)
    for image, order, expected in zip(images, indices, result, strict=True):
        assert_same(image.reshape(-1, 3)[order], expected)


def test_a_mask_may_be_of_bools_or_one_for_each_image(library, picture):
    images = picture(2, 37, 53, 3)
    first_only = np.zeros((2, 37, 53, 1), bool)
    first_only[0] = True
    got = pixweft.sort(library.put(images), along="rows", mask=library.put(first_only))
    assert_same(library.get(got), np.stack([sorted_rows(images[0]), images[1]]))


def test_guides_are_read_anew_by_each_call(library, picture):
    image, guide = library.put(picture()), library.put(np.zeros_like(GUIDE))
    for options in {"mask": guide}, {"key_image": guide}, {"bend": guide, "bend_by": 9}:
        guide[:] = 255
        before = library.get(pixweft.sort(image, along="rows", **options))
        guide[:] = library.put(GUIDE)
        after = library.get(pixweft.sort(image, along="rows", **options))
        pixweft.release()
        assert_same(after, library.get(pixweft.sort(image, along="rows", **options)))
        assert not np.array_equal(before, after)


def test_a_kept_plan_gives_way_when_the_mask_becomes_the_result(picture):
    image = picture()
    options = {"along": "rows", "each_channel": True, "mask": image}
    expected = pixweft.sort(image, **options)
    assert_same(pixweft.sort(image, out=image, **options), expected)


def test_unique_fills_the_start_of_out(library):
    image = np.array([[np.nan, 2], [1, 2]], np.float32)
    out = library.put(np.full((1, 3), 9, np.float32))
    with pytest.warns(pixweft.PixweftWarning, match="dropped 1 pixel with") as caught:
        assert library.get(pixweft.unique(library.put(image), out=out)).tolist() == [[1, 2]]
    assert library.get(out).tolist() == [[1, 2, 9]]
    assert caught[0].filename == __file__


def test_measure_and_quantiles(library, picture):
    images = picture(2, 37, 53, 3, dtype=np.float32)
    images[1, 4, 7, 0] = np.inf
    found = pixweft.measure(library.put(images), order="bgr")
    assert_same(found.min, images.min(axis=(1, 2))[:, ::-1].astype(float))
    assert found.mean[0] == pytest.approx(images[0].mean(axis=(0, 1), dtype=float)[::-1])
    assert found.inf.tolist() == [[0, 0, 0], [0, 0, 1]]
    assert found.first_nonfinite.tolist() == [[-1, -1], [7, 4]]
    expected = np.percentile(images[0], [0, 30, 100], axis=(0, 1), method="lower").T
    assert_same(pixweft.quantiles(library.put(images), [0, 30, 100])[0], expected.astype(float))


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
def test_sort_arrays(library, picture, dtype):
    keys, points = (picture(999) - 99.0).astype(dtype), picture(999, 2, 3, dtype=np.float32)
    arrays = [library.put(array) for array in (keys, points, np.zeros(999, np.int32))]
    pixweft.sort_arrays(*arrays[:2], descending=True, permutation=arrays[2])
    order = np.argsort(-keys, kind="stable").astype(np.int32)
    for got, expected in zip(arrays, (keys[order], points[order], order), strict=True):
        assert_same(library.get(got), expected)


def test_sort_arrays_moves_text_and_records():
    keys, names = np.array([2**63, 1, 5], np.uint64), np.array(["large", "one", "five"])
    records = np.array([(1, 0.5), (2, 1.5), (3, 2.5)], "u1,>f8")
    pixweft.sort_arrays(keys, names, records)
    assert (names.tolist(), records["f1"].tolist()) == (["one", "five", "large"], [1.5, 2.5, 0.5])
    pixweft.sort_arrays(keys[:0], names[:0])
