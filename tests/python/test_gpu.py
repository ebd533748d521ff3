"""Streams, allocators and graphs."""

import numpy as np
import pytest
from oracle import assert_same, sorted_rows

import pixweft
from pixweft import Plan, Scale, Sort

SLOW = 10**9  # Cycles: about half a second.

STEPS = [
    [Scale(mean=0.5, std=0.25, type="f16")],
    [Scale(levels=(5, 95)), Sort(key="hue")],
    [Sort(along="circles", percentiles=(10, 90))],
]


@pytest.mark.parametrize("steps", STEPS, ids=repr)
def test_work_queues_behind_a_slow_producer_of_pytorchs(torch, picture, steps):
    image, plan, side = picture(300, 400, 3), Plan(*steps), torch.cuda.Stream()
    wanted, tensor = torch.tensor(image).cuda(), torch.zeros(image.shape, dtype=torch.uint8).cuda()
    with torch.cuda.stream(side):
        plan(tensor), pixweft.sort(tensor, along="rows"), tensor.clone()
        torch.cuda.synchronize()
        torch.cuda._sleep(SLOW)
        tensor.copy_(wanted)
        results = plan(tensor), pixweft.sort(tensor, along="rows")
        assert not side.query(), "a call has waited"
        tensor.zero_()
        assert_same(results[0].cpu().numpy(), Plan(*steps, device="cpu")(image))
        assert_same(results[1].cpu().numpy(), sorted_rows(image))


def test_work_queues_behind_a_slow_producer_of_cupys(cupy, picture):
    source = 'extern "C" __global__ void nap(long n) { n += clock64(); while (clock64() < n); }'
    nap = cupy.RawKernel(source, "nap")
    image = picture(300, 400, 3)
    wanted, array = cupy.asarray(image), cupy.zeros(image.shape, np.uint8)
    with cupy.cuda.Stream(non_blocking=True) as side:
        pixweft.sort(array), nap((1,), (1,), (0,))
        cupy.cuda.Device().synchronize()
        nap((1,), (1,), (SLOW,))
        array[:] = wanted
        result = pixweft.sort(array)
        assert not side.done, "the call has waited"
        assert_same(result.get(), pixweft.sort(image, device="cpu"))


@pytest.mark.parametrize("steps", STEPS, ids=repr)
def test_a_graph_replays_a_plan(torch, picture, steps):
    plan, tensor = Plan(*steps, axes="chw"), torch.tensor(picture(2, 300, 400, 3)).cuda()
    plan(tensor)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = plan(tensor)
    for width in range(20, 32):
        plan(tensor[:, :, :width])
        image = picture(2, 300, 400, 3)
        tensor.copy_(torch.tensor(image))
        graph.replay()
        assert_same(result.cpu().numpy(), Plan(*steps, axes="chw", device="cpu")(image))


def test_streams_and_graphs_share_no_scratch(torch, picture):
    plan, streams = Plan(Sort()), [torch.cuda.Stream() for _ in range(2)]
    images = [picture(600, 800, 3) for _ in range(3)]
    tensors = [torch.tensor(image).cuda() for image in images]
    torch.cuda.synchronize()
    with torch.cuda.stream(streams[0]):
        plan(tensors[2])
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=streams[0]):
        results = [(2, plan(tensors[2]))]
    for number, stream in enumerate(streams):
        with torch.cuda.stream(stream):
            torch.cuda._sleep(SLOW // 20)
            results += [(number, plan(tensors[number])) for _ in range(20)]
    torch.cuda._sleep(SLOW // 20)
    for _ in range(20):
        graph.replay()
    torch.cuda.synchronize()
    expected = [pixweft.sort(image, device="cpu") for image in images]
    for number, result in results:
        assert_same(result.cpu().numpy(), expected[number])


def test_scratch_is_pytorchs_and_is_given_back(torch):
    image = torch.rand(2000, 2000, 3, device="cuda")
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    pixweft.sort(image, out=image)
    assert torch.cuda.max_memory_allocated() > before + 2000 * 2000 * 4
    assert torch.cuda.memory_allocated() == before


@pytest.mark.parametrize(
    "call",
    [
        pixweft.unique,
        lambda image: pixweft.quantiles(image, [50]),
        lambda image: pixweft.sort_arrays(image.reshape(-1)),
        lambda image: pixweft.sort(image, along="circles", out=image),
    ],
)
def test_all_working_memory_is_the_librarys(torch, cupy, call):
    image, array = torch.rand(1000, 1000, 3, device="cuda"), cupy.random.rand(99, 99, dtype="f")
    pixweft.release()
    before, asked = torch.cuda.memory_allocated(), torch.cuda.memory_stats()
    call(image)
    count, results = "allocation.all.allocated", 2 if call is pixweft.unique else 0
    assert torch.cuda.memory_stats()[count] > asked[count] + results
    pixweft.release()
    assert torch.cuda.memory_allocated() == before

    def refuse(size):
        raise ZeroDivisionError

    with cupy.cuda.using_allocator(refuse), pytest.raises(ZeroDivisionError):
        call(array)
    call(array)


def test_a_table_is_pytorchs_and_outlasts_runs_on_other_streams(torch, picture):
    image, plan = picture(1000, 1000, 3), Plan(Sort(along="circles"))
    tensor, out = torch.tensor(image).cuda(), torch.tensor(image).cuda()
    before = torch.cuda.memory_allocated()
    plan(tensor, out=out)
    assert torch.cuda.memory_allocated() >= before + 4 * 1000 * 1000
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        out.zero_()
        torch.cuda._sleep(SLOW)
        plan(tensor, out=out)
    del plan
    others = [torch.zeros(1010000, dtype=torch.int32, device="cuda") for _ in range(8)]
    torch.cuda.synchronize()
    assert_same(out.cpu().numpy(), pixweft.sort(image, along="circles", device="cpu"))
    del others
    assert torch.cuda.memory_allocated() == before


def test_arrays_on_both_sides(torch, picture):
    image, mask = picture(), picture(37, 53)
    expected, tensor = pixweft.sort(image, mask=mask, device="cpu"), torch.tensor(image).cuda()
    assert_same(pixweft.sort(image, mask=mask, device="cuda"), expected)
    assert_same(pixweft.sort(image, mask=torch.tensor(mask).cuda()), expected)
    assert_same(pixweft.sort(tensor, mask=mask, out=np.empty_like(image)), expected)
    assert_same(pixweft.sort(image, mask=mask, out=tensor).cpu().numpy(), expected)
    pinned = torch.tensor(image).pin_memory()
    assert_same(pixweft.sort(pinned, mask=mask, device="cuda:0").numpy(), expected)
    with pytest.raises(ValueError, match="device is 'cpu'"):
        pixweft.sort(tensor, device="cpu")
    with pytest.raises(ValueError, match="device is cuda:1"):
        pixweft.sort(tensor, device="cuda:1")


@pytest.mark.parametrize("along", ["image", "rows", "columns", 30, "circles"])
def test_expanded_and_unfolded_tensors(torch, picture, along):
    tensor = torch.tensor(picture(64, 256, 3)).cuda()
    views = tensor[:1].expand(64, -1, -1), tensor[:, :1].expand(-1, 256, -1)
    views += tensor.expand(3, -1, -1, -1), tensor.unfold(0, 32, 8).permute(0, 3, 1, 2)
    for view in views:
        copy = view.contiguous()
        assert torch.equal(pixweft.sort(view, along=along), pixweft.sort(copy, along=along))
        assert torch.equal(
            pixweft.scale(view, std=0.5, axes="chw"), pixweft.scale(copy, std=0.5, axes="chw")
        )


def test_two_libraries_must_agree_on_the_stream(torch, cupy, picture):
    image = picture()
    tensor, out = torch.tensor(image).cuda(), cupy.empty(image.shape, np.uint8)
    assert_same(pixweft.sort(tensor, along="rows", out=out).get(), sorted_rows(image))
    with (
        torch.cuda.stream(torch.cuda.Stream()),
        pytest.raises(ValueError, match="out is of another"),
    ):
        pixweft.sort(tensor, out=out)


def test_a_library_known_only_by_dlpack(cupy, picture):
    class Other:
        def __init__(self, array):
            self.array = array

        def __dlpack__(self, **options):
            return self.array.__dlpack__(**options)

    image = picture()
    other = Other(cupy.asarray(image))
    with pytest.raises(TypeError, match="out is needed"):
        pixweft.sort(other)
    assert_same(pixweft.sort(other, out=other).array.get(), pixweft.sort(image))


def test_bfloat16_and_flipped_arrays_of_cupys(torch, cupy, picture):
    image = torch.rand(37, 53, device="cuda")
    assert torch.equal(pixweft.convert(image, type="bf16"), image.bfloat16())
    samples = picture()
    flipped = cupy.asarray(samples)[::-1, ::-1]
    assert_same(pixweft.sort(flipped, along="rows").get(), sorted_rows(samples[::-1, ::-1]))
