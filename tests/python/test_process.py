"""Threads, forks, signals, memory and the interpreter's start and end."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracle import assert_same, sorted_rows

import pixweft


def python(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_threads_share_calls_and_a_plan(library, picture):
    plan = pixweft.Plan(pixweft.Sort(along="rows"))

    def work(image):
        for _ in range(10):
            plan.update(pixweft.Sort(along="rows"))
            results = plan(library.put(image)), pixweft.sort(library.put(image), along="rows")
            for result in results:
                assert_same(library.get(result), sorted_rows(image))

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(work, [picture(60 + n % 3, 200, 3) for n in range(12)]))


def test_another_thread_runs_during_a_call_and_can_interrupt_it(picture):
    start = picture(1000, 1000, 3)
    image, last_step = start.copy(), np.full((1000, 1000), -1, np.int32)
    steps = [pixweft.Sort(key="hue"), pixweft.Sort()] * 2000
    plan = pixweft.Plan(*steps, pixweft.Sort(permutation=last_step), device="cpu")

    def interrupt_once_begun():
        while np.array_equal(image, start):
            pass
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt_once_begun)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            plan(image, out=image)
    finally:
        thread.join()
        signal.signal(signal.SIGINT, before)
    assert (last_step == -1).all()
    plan.update(pixweft.Sort(along="rows"))
    assert_same(plan(start), sorted_rows(start))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_uses_what_its_parent_prepared(picture):
    image = picture(400, 500, 3)
    plan = pixweft.Plan(pixweft.Sort(along="rows"), threads=4)

    def work():
        assert_same(plan(image), sorted_rows(image))
        assert_same(pixweft.sort(image, along="rows", threads=4), sorted_rows(image))

    work()
    child = multiprocessing.get_context("fork").Process(target=lambda: (work(), pixweft.release()))
    child.start()
    child.join()
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_in_a_dataloaders_workers(picture):
    torch = pytest.importorskip("torch")
    images = picture(8, 200, 300, 3)
    plan = pixweft.Plan(pixweft.Sort(along="rows"))
    plan(list(torch.from_numpy(images[:2])))
    loader = torch.utils.data.DataLoader(
        torch.from_numpy(images), 2, num_workers=2, collate_fn=plan, multiprocessing_context="fork"
    )
    assert_same(torch.cat(list(loader)).numpy(), sorted_rows(images))


def test_exit_while_daemon_threads_are_at_work():
    done = python("""if True:
        import threading, numpy, pixweft
        image, begun = numpy.zeros((50, 50), "u1"), threading.Barrier(4)
        def work():
            pixweft.sort(image), begun.wait()
            while True:
                pixweft.sort(image)
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        begun.wait()""")
    assert (done.returncode, done.stderr) == (0, "")


def test_importing_loads_no_driver_and_no_framework():
    done = python("""if True:
        import sys, pixweft
        print([name for name in ("numpy", "torch", "cupy") if name in sys.modules])
        print("libcuda." in open("/proc/self/maps").read())""")
    assert done.stdout.split() == ["[]", "False"]


def test_no_array_is_kept_after_a_call(picture):
    arrays = image, mask, out = picture(), picture(37, 53), picture()
    counts = [sys.getrefcount(array) for array in arrays]
    pixweft.sort(image, mask=mask, out=out)
    pixweft.Plan(pixweft.Sort(key_image=mask))([image], out=[out])
    with pytest.raises(ValueError, match="jitter"):
        pixweft.sort(image, mask=mask, out=out, jitter=2)
    assert [sys.getrefcount(array) for array in arrays] == counts
