"""What the page saves has the bits of the command that it shows, and bad files are refused."""

import functools
import random
import struct
import subprocess
import zlib

import pytest
from conftest import BUILT
from PIL import Image, ImageCms, PngImagePlugin
from playwright.sync_api import expect


def noise(mode, size):
    return Image.frombytes(mode, size, random.Random(1).randbytes(len(mode) * size[0] * size[1]))


@functools.cache
def swapped_profile():
    """sRGB with red and blue exchanged, so that any conversion shows."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def test_is_one_file_under_2_mb():
    assert BUILT.stat().st_size < 2_000_000


def test_every_look_has_a_thumbnail_and_the_commands_bits(studio, scene):
    studio.open(scene)
    listing = subprocess.check_output(["pixweft", "looks"], text=True)
    looks = [line.split("\t")[0] for line in listing.splitlines()]
    assert studio.page.locator("#looks span").all_text_contents() == looks
    for look in looks:
        studio.pick(look)
        assert studio.command() == f"pixweft sort --look {look} in.png -o in-{look}.png"
        saved, _ = studio.save_and_compare()
        assert saved.tobytes() != scene.tobytes()
    thumbnails = {studio.shown(f"#looks canvas >> nth={i}").tobytes() for i in range(len(looks))}
    assert len(thumbnails) == len(looks)


def test_translucent_pixels_keep_their_colours_in_every_tile(studio):
    picture = noise("RGBA", (2100, 40))
    picture.paste(noise("RGB", (2048, 40)).convert("RGBA"))
    for name, each in ("partly.png", picture), ("tall.png", noise("RGBA", (30, 2100))):
        studio.open(each, name, icc_profile=swapped_profile())
        saved, _ = studio.save_and_compare()
        assert sorted(saved.get_flattened_data()) == sorted(each.get_flattened_data())


@pytest.mark.parametrize("name", ["in.png", "in.jpg", "in.webp"])
def test_a_profile_is_shown_and_carried_but_changes_no_value(studio, scene, name):
    studio.open(scene, name, icc_profile=swapped_profile(), lossless=True)
    saved, made = studio.save_and_compare()
    assert saved.info["icc_profile"] == made.info["icc_profile"] == swapped_profile()
    sky = (10, scene.height // 3)
    red, _, blue = scene.getpixel(sky)
    shown_red, _, shown_blue, _ = studio.shown("#original").getpixel(sky)
    assert red > blue + 40 and shown_blue > shown_red + 40


def test_a_gamma_is_carried(studio, scene):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 100_000))
    studio.open(scene, pnginfo=chunks)
    saved, made = studio.save_and_compare()
    assert saved.info["gamma"] == made.info["gamma"] == 1


def test_a_turned_jpeg_is_upright(studio, scene):
    exif = Image.Exif()
    exif[0x112] = 6
    studio.open(scene, "turned.jpg", exif=exif)
    saved, _ = studio.save_and_compare()
    assert saved.size == (scene.height, scene.width)


def test_gray_and_other_formats_become_srgb(studio, scene):
    for name, picture in ("gray.png", scene.convert("L")), ("in.bmp", scene):
        studio.open(picture, name)
        assert "--srgb --channels rgb" in studio.command()
        studio.save_and_compare()


def test_a_file_name_stays_text(studio, scene):
    small = scene.reduce(8)
    for name in "-it's $(touch x) `y`;\n<img src=z>{} %d é.png", "then", "a  b.png":
        studio.open(small, name, format="PNG")
        assert studio.page.locator("img").count() == 0
        studio.save_and_compare()


def png_that_claims(width, height):
    def chunk(text):
        return struct.pack(">I", len(text) - 4) + text + struct.pack(">I", zlib.crc32(text))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes((1 + width // 8) * height))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def test_a_bad_file_gets_a_plain_message_and_the_picture_stays(studio, scene):
    studio.open(scene)
    whole, before = (studio.folder / "in.png").read_bytes(), studio.command()
    for name, content, words in [
        ("notes.txt", b"Buy milk.", "not a picture"),
        ("empty.png", b"", "not a picture"),
        ("cut.png", whole[: len(whole) // 2], "damaged"),
        ("vast.png", png_that_claims(12000, 9000), "At 12000 \u00d7 9000 it is too large"),
    ]:
        (studio.folder / name).write_bytes(content)
        studio.offer(name)
        expect(studio.message).to_contain_text(f"{name} was not opened.")
        expect(studio.message).to_contain_text(words)
    assert studio.command() == before
    studio.save_and_compare()


def test_a_dropped_picture_opens(studio, scene):
    scene.reduce(8).save(studio.folder / "dropped.png")
    carried = studio.page.evaluate_handle(
        """bytes => {
            const carried = new DataTransfer();
            carried.items.add(new File([Uint8Array.from(bytes)], "dropped.png"));
            return carried;
        }""",
        list((studio.folder / "dropped.png").read_bytes()),
    )
    studio.page.dispatch_event("#stage", "drop", {"dataTransfer": carried})
    expect(studio.page.locator("#command")).to_contain_text("dropped.png")
    studio.save_and_compare()


def test_saving_shows_progress_and_can_be_cancelled(studio, scene):
    page = studio.page
    studio.open(scene.resize((2400, 1400)), "large.bmp")
    # Both clicks come before any worker can answer.
    page.evaluate("for (const id of ['save', 'cancel']) document.getElementById(id).click()")
    expect(studio.message).to_have_text("Nothing was saved. That was cancelled.")
    page.evaluate(
        """() => {
            const bar = document.getElementById("done");
            window.told = [];
            new MutationObserver(() => told.push(bar.value)).observe(bar, { attributes: true });
        }"""
    )
    studio.save_and_compare()
    told = page.evaluate("told")
    assert told == sorted(told) and len(set(told)) > 10 and told[-1] == 100
    expect(page.locator("#saving")).to_be_hidden()
