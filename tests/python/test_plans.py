"""Plans give what single calls do."""

import pickle

import numpy as np
from oracle import assert_same

import pixweft
from pixweft import Convert, Mask, Plan, Scale, Sort


def test_a_chain_on_images_of_many_shapes(library, picture):
    steps = Scale(gain=1.5), Sort(along="circles"), Scale(mean=0.5, type="f16")
    plan = Plan(*steps, order="bgr", channels="rgb", axes="chw", layout="planar", expected_runs=9)
    for width in [*range(20, 32), 20]:
        image = picture(2, 17, width, 3)
        expected = pixweft.sort(pixweft.scale(image[..., ::-1], gain=1.5), along="circles")
        expected = pixweft.scale(expected, mean=0.5, type="f16", axes="chw")
        assert_same(library.get(plan(library.put(image))), expected)


def test_steps_after_a_mask_work_on_gray(picture):
    image = picture()
    got = Plan(Mask(threshold=(0, 0.5)), Convert(type="f32"))(image)
    assert_same(got, (pixweft.mask(image, threshold=(0, 0.5)) > 0).astype(np.float32))


def test_updates_and_a_mask_that_changes(library, picture):
    image, mask = picture(), library.put(picture(37, 53))
    plan = Plan()
    for amount in 0.25, 1, 0.25:
        plan.update(Sort(along="rays", amount=amount, mask=mask))
        for _ in range(2):
            mask[:] = library.put(picture(37, 53))
            expected = pixweft.sort(image, along="rays", amount=amount, mask=library.get(mask))
            assert_same(library.get(plan(library.put(image))), expected)


def test_a_plan_can_be_sent_to_another_process(picture):
    image, plan = picture(), Plan(Sort(key="hue"), axes="chw")
    copy = pickle.loads(pickle.dumps(plan))
    assert repr(copy) == "Plan(Sort(key='hue'), axes='chw')"
    assert_same(copy(image), plan(image))


def test_a_plan_keeps_the_values_that_it_was_given(picture):
    gain, offset, hues = [1, 0.5, 2], np.array([0, 0.1, 0.2]), [["hue", 0, 90]]
    image, steps = picture(), (Scale(gain=gain, offset=offset), Sort(select=hues))
    plan = Plan(*steps)
    expected, text = plan(image), repr(plan)
    gain[0], offset[0], hues[0][2], steps[1].options["descending"] = 3, 0.5, 300, True
    assert repr(plan) == text
    for same in plan, pickle.loads(pickle.dumps(plan)):
        assert_same(same(image), expected)


def test_a_frame_becomes_a_tensor_in_one_pass(picture):
    plan = Plan(Scale(mean=0.5, type="f16"), channels="bgr", axes="chw")
    explanation = plan.explain(pixweft.Yuv.nv12(picture(54, 48)))
    assert "pass 1" in explanation
    assert "pass 2" not in explanation
