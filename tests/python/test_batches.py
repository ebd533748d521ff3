"""From files to batches."""

import gc
import itertools
import subprocess
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pixweft

PLAN = pixweft.Plan(pixweft.Resize(size=8), pixweft.Scale(type="f32"), axes="chw")


@pytest.fixture
def paths(tmp_path):
    """Seven pictures of as many sizes, of which one is gray."""
    random = np.random.default_rng(1)
    made = [tmp_path / f"{n}.{'jpg' if n % 2 else 'png'}" for n in range(7)]
    for n, path in enumerate(made):
        shape = (20 + n, 30 - n, 1 if n == 4 else 3)
        pixweft.save(path, random.integers(0, 256, shape, np.uint8))
    return made


def test_they_keep_their_order_and_the_last_is_short(paths):
    got = list(pixweft.batches(iter(paths), PLAN, size=3, channels="rgb", threads=2))
    assert [batch.shape for batch in got] == [(3, 3, 8, 8), (3, 3, 8, 8), (1, 3, 8, 8)]
    wanted = [PLAN(pixweft.load(path, channels="rgb")) for path in paths]
    assert np.array_equal(np.concatenate(got), wanted)
    assert list(pixweft.batches([], PLAN, size=3)) == []


@pytest.mark.parametrize("axes", ["hwc", "chw"])
def test_a_function_makes_each_plan_from_the_sizes(paths, axes):
    seen = []

    def corners(sizes):
        seen.append(sizes)
        boxes = [(width - 5, height - 6, 5, 6) for width, height in sizes]
        return pixweft.Plan(pixweft.Crop(boxes=boxes), axes="hwc")

    got = list(pixweft.batches(paths[:4], corners, size=2, axes=axes))
    assert seen == [[(30, 20), (29, 21)], [(28, 22), (27, 23)]]
    assert np.array_equal(np.concatenate(got), [pixweft.load(path)[-6:, -5:] for path in paths[:4]])


@pytest.mark.parametrize("kept", [-100, 100])
def test_a_bad_file_costs_only_its_batch(paths, kept):
    paths[3].write_bytes(paths[3].read_bytes()[:kept])
    batches = pixweft.batches(paths, pixweft.Plan(pixweft.Crop(size=1, at=(0, 0))), size=3)
    assert len(next(batches)) == 3
    with pytest.raises(ValueError, match=r"3\.jpg: the file ends early"):
        next(batches)
    assert [len(batch) for batch in batches] == [1]


def threads():
    return set(Path("/proc/self/task").iterdir())


@pytest.mark.parametrize("left", [True, False])
def test_it_reads_a_little_ahead_and_its_threads_end_with_the_loop(paths, left):
    before, taken = threads(), []
    files = (taken.append(n) or paths[0] for n in range(100))
    batches = pixweft.batches(files, PLAN, size=2, threads=3)
    next(batches)
    assert len(taken) == 8
    assert len(threads() - before) >= 3
    if left:
        del batches
    else:
        assert len(list(batches)) == 49
    # A thread that has been joined may be listed for a moment more.
    assert any(threads() <= before or time.sleep(0.01) for _ in range(3000))


def test_an_iterator_that_its_plan_refers_to_is_collected(paths):
    class Owner:
        def plan(self, sizes):
            return PLAN

    owner = Owner()
    owner.batches = pixweft.batches(paths, owner.plan, size=1)
    next(owner.batches)
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


def outcomes(batches):
    while True:
        try:
            yield len(next(batches))
        except StopIteration:
            return
        except BaseException as error:
            yield type(error)


@pytest.mark.parametrize(
    ("error", "wanted"),
    [
        (KeyError, [1, 1, 1, KeyError, 1]),
        (StopIteration, [1, 1, 1, RuntimeError, 1]),
        (KeyboardInterrupt, [1, KeyboardInterrupt, 1, 1, 1, 1]),
    ],
)
def test_what_a_plan_raises_loses_no_other_batch(paths, error, wanted):
    calls = itertools.count()

    def plan(sizes):
        if next(calls) == 3:
            raise error
        return PLAN

    assert list(outcomes(pixweft.batches(paths[:5], plan, size=1))) == wanted


def test_an_error_of_the_paths_comes_in_its_turn(paths):
    files = (paths[n] for n in range(99))
    assert list(outcomes(pixweft.batches(files, PLAN, size=3))) == [3, 3, IndexError]


def test_a_value_that_clips_is_found_outside_the_crop(tmp_path):
    image = np.zeros((200, 200), np.uint8)
    image[-1, -1] = 255
    pixweft.save(tmp_path / "a.jpg", image)
    steps = pixweft.Scale(gain=2, type="f32"), pixweft.Convert(type="u8"), pixweft.Crop(size=2)
    with pytest.warns(pixweft.PixweftWarning, match="clips"):
        next(pixweft.batches([tmp_path / "a.jpg"], pixweft.Plan(*steps), size=1))


def photograph(width, height, seed):
    y, x = np.mgrid[:height, :width]
    smooth = np.dstack([x * 255 // width, y * 255 // height, (x + y) % 256])
    return (smooth // 2 + np.random.default_rng(seed).integers(0, 128, smooth.shape)).astype("u1")


@pytest.fixture
def dataset(tmp_path):
    """JPEGs of each subsampling, with gray, CMYK, progressive and PNG files among them."""
    made = []
    for n in range(40):
        image = Image.fromarray(photograph(90 + 7 * n, 260 - 3 * n, n))
        made.append(tmp_path / f"{n}.{'png' if n % 13 == 5 else 'jpg'}")
        image = image.convert({3: "L", 9: "CMYK"}.get(n % 16, "RGB"))
        image.save(made[-1], quality=92, subsampling=n % 3, progressive=n % 11 == 7)
    return made


def random_crops(seen):
    random = np.random.default_rng(2)

    def plan(sizes):
        sides = random.integers(1, sizes, endpoint=True)
        boxes = np.hstack([random.integers(0, sizes - sides, endpoint=True), sides])
        flips = random.random(len(sizes)) < 0.5
        seen.extend(zip(boxes.tolist(), flips, strict=True))
        steps = pixweft.Resize(size=32, filter="bilinear"), pixweft.Flip(where=flips)
        return pixweft.Plan(pixweft.Crop(boxes=boxes), *steps)

    return plan


def by_pillow(path, box, flip):
    x, y, width, height = box
    image = Image.open(path).convert("RGB")
    image = image.crop((x, y, x + width, y + height))
    for size in (32, height), (32, 32):  # Pillow 13 might begin with the height.
        image = image.resize(size, Image.Resampling.BILINEAR)
    return np.array(image)[:, :: -1 if flip else 1]


@pytest.mark.filterwarnings("ignore:.*CMYK")
@pytest.mark.parametrize("where", ["cpu", "torch", "cupy", "nvjpeg"])
def test_random_crops_have_the_bits_of_pillow(request, dataset, where):
    options, seen = {"codec": "cuda"} if where == "nvjpeg" else {}, []
    if where != "cpu":
        library = request.getfixturevalue("torch" if where == "nvjpeg" else where)
        options |= {"device": "cuda", "library": library}
    got = [b.tolist() for b in pixweft.batches(dataset, random_crops(seen), size=7, **options)]
    wanted = [by_pillow(path, *drawn) for path, drawn in zip(dataset, seen, strict=True)]
    errors = abs(np.concatenate(got) - wanted)
    assert errors.mean() < 0.5 if where == "nvjpeg" else not errors.any()
    again = pixweft.batches(dataset, random_crops([]), size=7, threads=1, **options)
    assert [batch.tolist() for batch in again] == got


@pytest.mark.filterwarnings("ignore:.*CMYK")
@pytest.mark.parametrize("filter", ["nearest", "box", "bilinear", "bicubic", "lanczos", "opencv"])
def test_no_pixel_that_the_steps_weigh_is_left_undecoded(dataset, filter):
    resize, crop = pixweft.Resize(cover=60, filter=filter), pixweft.Crop(size=(30, 20), at=(9, 25))
    for steps in [
        (resize, crop),
        (pixweft.Rotate(by=90), pixweft.Crop(size=70, at=(-5, 33)), resize, pixweft.Flip(), crop),
        (pixweft.Flip(vertical=True), pixweft.Resize(by=3, filter=filter), crop),
        (pixweft.Scale(gain=2), crop, pixweft.Sort(along="rows")),
        (pixweft.Sort(along="columns"), crop),
        (pixweft.Scale(levels=("5%", "95%")), crop),
        (pixweft.Crop(size=4, at=(1000, 0)),),
    ]:
        plan = pixweft.Plan(*steps)
        got = np.concatenate(list(pixweft.batches(dataset, plan, size=16)))
        assert np.array_equal(got, plan(pixweft.load_all(dataset, channels="rgb")))


def test_a_plan_is_taken_as_it_was_when_its_batch_was_read(paths):
    plan, corners = pixweft.Plan(), iter(range(4))

    def moved(sizes):
        plan.update(pixweft.Crop(size=2, at=(5 * next(corners), 0)))
        return plan

    for n, batch in enumerate(pixweft.batches(paths[1:2] * 4, moved, size=1)):
        assert np.array_equal(batch[0], pixweft.load(paths[1])[:2, 5 * n : 5 * n + 2])


@pytest.mark.parametrize("resize", [("cover", 20), ("by", 0.1), ("fit", 300)])
def test_a_draft_is_that_of_the_command(tmp_path, resize):
    paths = [tmp_path / name for name in ("0.jpg", "1.jpg", "2.png")]
    for n, path in enumerate(paths):
        pixweft.save(path, photograph(401 - 99 * n, 170 + n, n))
    name, value = resize
    plan = pixweft.Plan(pixweft.Resize(**{name: value}, filter="lanczos"), pixweft.Flip())
    (batch,) = pixweft.batches(paths, plan, size=3, draft=True)
    words = f"pixweft resize --{name} {value} --filter lanczos then flip --draft -o".split()
    for got, path in zip(batch, paths, strict=True):
        subprocess.run([*words, tmp_path / "out.npy", path], check=True)
        assert np.array_equal(got, np.load(tmp_path / "out.npy"))
    assert np.array_equal(batch[0], plan(pixweft.load(paths[0]))) == (name == "fit")


def test_work_that_is_queued_on_the_stream_keeps_its_memory(torch, paths):
    with torch.cuda.stream(torch.cuda.Stream()):
        earlier = [torch.ones(21, 29, 3, dtype=torch.uint8, device="cuda") for _ in range(8)]
        torch.cuda._sleep(10**8)
        total = torch.stack(earlier).sum()
        del earlier
        batches = pixweft.batches(paths[1:2] * 8, pixweft.Plan(), size=2, device="cuda")
        first = next(batches)
        assert total.item() == 8 * 21 * 29 * 3
    for batch in first, *batches:
        assert np.array_equal(batch[1].cpu(), pixweft.load(paths[1]))


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"size": 0}, ValueError, "size"),
        ({"paths": "one.png"}, TypeError, "several files"),
        ({"plan": pixweft.Resize(size=8)}, TypeError, "plan"),
        ({"return_exceptions": True}, TypeError, "return_exceptions"),
        ({"chanels": "rgb"}, TypeError, "chanels"),
    ],
)
def test_a_wrong_argument_is_told_at_once(changes, error, words):
    with pytest.raises(error, match=words):
        pixweft.batches(**{"paths": [], "plan": PLAN, "size": 1, **changes})


def test_a_function_must_give_a_plan(paths):
    with pytest.raises(TypeError, match="must give a Plan, not a list"):
        next(pixweft.batches(paths, list, size=1))
