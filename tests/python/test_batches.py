"""From files to batches."""

import gc
import itertools
import threading

import numpy as np
import pytest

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


def test_a_bad_file_costs_only_its_batch(paths):
    paths[3].write_bytes(paths[3].read_bytes()[:-100])
    batches = pixweft.batches(paths, PLAN, size=3, channels="rgb")
    assert len(next(batches)) == 3
    with pytest.raises(ValueError, match=r"3\.jpg: the file ends early"):
        next(batches)
    assert [len(batch) for batch in batches] == [1]


def test_it_reads_a_little_ahead_and_stops_when_it_is_left(paths):
    before, counter, third_is_read = (
        set(threading.enumerate()),
        itertools.count(),
        threading.Event(),
    )

    class Noted:
        def __init__(self, number):
            self.number = number

        def read(self):
            if self.number == 4:
                third_is_read.set()
            return paths[0].read_bytes()

    for _ in pixweft.batches(map(Noted, counter), PLAN, size=2):
        assert third_is_read.wait(30)
        (reader,) = set(threading.enumerate()) - before
        break
    gc.collect()
    reader.join(30)
    assert not reader.is_alive()
    assert next(counter) == 6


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
