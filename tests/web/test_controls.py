"""The controls, by keyboard and by pointer."""

import re
import subprocess

from PIL import Image
from playwright.sync_api import expect


def assert_preview_is_the_commands(studio):
    """That holds to the bit for a picture that needs no shrinking."""
    same = studio.shown().convert("RGB").tobytes() == studio.run_command().tobytes()
    assert same, studio.command()


def place_of(studio, x, y):
    box = studio.page.locator("#frame").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def test_every_option_that_takes_no_file_has_a_control_that_keys_move(studio, scene):
    studio.open(scene.reduce(2))
    pages = [["sort"], ["looks"], ["curves"], ["spans"]]
    manual = "".join(subprocess.check_output(["pixweft", "help", *p], text=True) for p in pages)
    listed = dict(re.findall(r"^  (--[a-z-]+) (\S*)", manual, re.MULTILINE))
    wanted = {name for name, form in listed.items() if form != "FILE"} - {"--look", "--nan"}
    controls = studio.page.locator(".control").evaluate_all("all => all.map(c => c.dataset.option)")
    assert set(controls) == wanted

    moved = set()
    for look in studio.page.locator("#looks span").all_text_contents():
        studio.pick(look)
        for option in sorted(wanted - moved):
            control = studio.control(option)
            if control.is_hidden():
                continue
            before = studio.command()
            for key in "PageUp", "PageDown", "Space":
                if studio.command() == before:
                    control.locator("select, input").first.press(key)
            assert studio.command() != before, option
            assert_preview_is_the_commands(studio)
            moved.add(option)
            studio.pick(look)
    # These need a map and a mask.
    assert wanted - moved == {"--bend-by", "--soft"}


def test_the_library_settles_what_goes_together(studio, scene):
    studio.open(scene.reduce(2))
    along, key = (studio.control(name).locator("select") for name in ("--along", "--key"))
    along.select_option("rays")
    expect(studio.control("--center")).to_be_visible()
    expect(studio.control("--wave")).to_be_hidden()
    along.select_option(label="an angle in degrees")
    expect(studio.control("--center")).to_be_hidden()

    key.select_option("hue")
    studio.control("--select").locator("select").select_option("hue")
    studio.control("--select").get_by_role("spinbutton", name="to").fill("40")
    studio.page.keyboard.press("Enter")
    assert "--key hue" in studio.command() and "--select hue:90,40" in studio.command()
    assert_preview_is_the_commands(studio)

    studio.control("--each-channel").locator("input").check()
    assert "hue" not in studio.command()
    before = studio.command()
    key.select_option("alpha")
    expect(studio.message).to_contain_text("alpha")
    studio.control("--skip").get_by_role("spinbutton").fill("7")
    studio.page.keyboard.press("Enter")
    expect(studio.message).to_contain_text("--skip")
    assert studio.command() == before
    expect(key).to_have_value("luminance")


def test_the_centre_is_dragged_or_moved_by_keys(studio, scene):
    studio.open(scene)
    studio.control("--along").locator("select").select_option("rays")
    mouse = studio.page.mouse
    mouse.move(*place_of(studio, 0.5, 0.5))
    mouse.down()
    mouse.move(*place_of(studio, 0.75, 0.25), steps=3)
    mouse.up()
    studio.page.keyboard.press("ArrowLeft")
    assert "--center 0.73,0.25" in studio.command()
    assert_preview_is_the_commands(studio)


def test_a_painted_mask_protects_and_serves_the_command_at_full_size(studio, scene):
    page, large = studio.page, scene.resize((1701, 957))
    studio.open(large, compress_level=1)
    studio.control("--threshold").get_by_role("button").click()
    page.get_by_role("button", name="Protect").click()
    page.mouse.move(*place_of(studio, 0.2, 0.3))
    page.mouse.down()
    page.mouse.move(*place_of(studio, 0.6, 0.3), steps=3)
    page.mouse.up()
    for key in ["ArrowDown"] * 20 + ["Space"]:
        page.keyboard.press(key)
    studio.rest()
    assert "--protect in-mask.png" in studio.command() and "--soft" in studio.command()
    mask = Image.open(studio.download("Save mask"))
    assert mask.mode == "L" and mask.width < large.width
    assert mask.getpixel((0.6 * mask.width, 0.7 * mask.height)) == 255
    saved, _ = studio.save_and_compare()
    stroke, elsewhere = (400, 280, 1000, 295), (1300, 280, 1700, 295)
    assert saved.crop(stroke).tobytes() == large.crop(stroke).tobytes()
    assert saved.crop(elsewhere).tobytes() != large.crop(elsewhere).tobytes()

    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#command")).not_to_contain_text("--protect")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#command")).to_contain_text("--protect")
    page.get_by_role("button", name="Erase").click()
    page.mouse.click(*place_of(studio, 0.6, 0.7))
    assert studio.shown("#paint").getpixel((0.6 * mask.width, 0.7 * mask.height))[3] == 0


def test_held_keys_show_the_original_and_the_selection(studio, scene):
    page = studio.page
    studio.open(scene)
    studio.control("--grain").get_by_role("button").click()
    result = studio.shown().tobytes()
    page.keyboard.down("o")
    expect(page.locator("#picture")).to_be_hidden()
    expect(page.locator("#original")).to_be_visible()
    assert studio.shown("#original").convert("RGB").tobytes() == scene.tobytes()
    page.keyboard.up("o")

    page.keyboard.down("s")
    threshold = re.search(r"--threshold \S+", studio.command())[0].split()
    command = ["pixweft", "mask", *threshold, "in.png", "-o", "mask.png"]
    subprocess.run(command, cwd=studio.folder, check=True)
    selected = Image.open(studio.folder / "mask.png").tobytes()
    assert studio.shown().getchannel("A").tobytes() == selected
    page.keyboard.up("s")
    assert studio.shown().tobytes() == result


def test_the_command_is_copied(studio):
    studio.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    studio.page.get_by_role("button", name="Copy").press("Enter")
    expect(studio.page.locator("#copy")).to_have_text("Copied")
    assert studio.page.evaluate("navigator.clipboard.readText()") == studio.command()


def test_a_phone_needs_no_sideways_scrolling_and_keeps_the_picture_in_sight(studio, scene):
    page = studio.page
    page.set_viewport_size({"width": 320, "height": 640})
    studio.open(scene, "a-long-name-" * 12 + ".png")
    page.get_by_role("button", name="Protect").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    studio.control("--mix").scroll_into_view_if_needed()
    expect(page.locator("#picture")).to_be_in_viewport(ratio=0.99)
