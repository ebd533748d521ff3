"""A list of any sizes and strides gives what its images would one by one."""

import numpy as np
import pytest
from oracle import assert_same

import pixweft
from pixweft import Plan, Scale, Sort

SIZES = (9, 31), (40, 7), (23, 23)

CALLS = [
    ("scale", {"mean": 0.5, "type": "f16", "axes": "chw"}),
    ("scale", {"levels": (5, 95), "channels": "gray"}),
    ("sort", {"along": "rows", "percentiles": (10, 90)}),
    ("sort", {"along": "circles"}),
    ("mask", {"threshold": (0.2, 0.7)}),
    ("permutation", {"along": "columns"}),
]


@pytest.fixture
def images(picture):
    return [picture(*size, 3) for size in SIZES]


@pytest.mark.parametrize(("step", "options"), CALLS)
def test_results_of_several_sizes_are_a_list(library, images, step, options):
    function = getattr(pixweft, step)
    got = function([library.put(image) for image in images], **options)
    assert isinstance(got, list)
    for result, image in zip(got, images, strict=True):
        assert_same(library.get(result), function(image, **options))


def test_results_of_one_size_are_stacked(picture):
    images = [picture(9, 31, 3), picture(18, 31, 3)[::2], picture(31, 9, 3).transpose(1, 0, 2)]
    assert_same(pixweft.sort(images, along="rays"), pixweft.sort(np.stack(images), along="rays"))


@pytest.mark.parametrize("sizes", [SIZES, [(9, 31)] * 3])
def test_each_image_may_have_its_own_mask(library, picture, sizes):
    images, masks = ([picture(*size, *more) for size in sizes] for more in ([3], []))
    got = pixweft.sort([*map(library.put, images)], mask=[*map(library.put, masks)])
    assert isinstance(got, list) == (sizes is SIZES)
    for result, image, mask in zip(got, images, masks, strict=True):
        assert_same(library.get(result), pixweft.sort(image, mask=mask))


@pytest.mark.parametrize("along", ["rows", "spiral"])
def test_a_list_is_sorted_in_place(images, along):
    expected = pixweft.sort(images, along=along)
    assert pixweft.sort(images, along=along, out=images) is images
    for result, image in zip(images, expected, strict=True):
        assert_same(result, image)


def test_a_wrong_out_is_left_as_it_is(images):
    out = [np.zeros_like(image) for image in (*images[:2], images[0])]
    with pytest.raises(ValueError, match="out: image 2 has the size 31x9"):
        pixweft.sort(images, along="rays", out=out)
    assert not out[0].any()


def test_a_plan_takes_lists_that_grow_and_shrink(library, picture):
    plan = Plan(Sort(along="columns"), Scale(gain=2), Sort())
    for factor in 1, 6, 2, 9:
        images = [picture(height * factor, width * factor, 3) for height, width in SIZES]
        for result, image in zip(plan([*map(library.put, images)]), images, strict=True):
            assert_same(library.get(result), plan(image))


def test_figures_have_a_row_for_each_image(library, images):
    there = [*map(library.put, images)]
    highest = np.array([image.max(axis=(0, 1)) for image in images], float)
    assert_same(pixweft.measure(there).max, highest)
    medians = np.stack([pixweft.quantiles(image, [50]) for image in images])
    assert_same(pixweft.quantiles(there, [50]), medians)


def test_each_image_keeps_its_box_and_flip_where_a_look_takes_them_one_by_one(library, picture):
    images = [picture(60 + 9 * n, 90, 3) for n in (0, 4, 0)]
    boxes, flips = [(1, 2, 30, 40), (5, 0, 80, 50), (9, 9, 30, 40)], [True, False, False]

    def plan(boxes, flips):
        steps = pixweft.Sort(look="melt"), pixweft.Resize(size=32), pixweft.Flip(where=flips)
        return pixweft.Plan(pixweft.Crop(boxes=boxes), *steps)

    wanted = [
        plan([box], [flip])(one)[0] for one, box, flip in zip(images, boxes, flips, strict=True)
    ]
    there = [library.put(image) for image in images]
    assert_same(library.get(plan(boxes, flips)(there)), np.stack(wanted))
    with pytest.raises(ValueError, match="where"):
        plan(boxes, flips[:2])(there)
