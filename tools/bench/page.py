#!/usr/bin/env python3
"""Times the built page in headless Chromium: its preview for each look, and saving at full size.

It needs Pillow, Playwright and Debian's chromium-headless-shell. `.ci/run page` leaves the first
two in build-web/venv."""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

TOP = Path(__file__).resolve().parents[2]
PREVIEW_MUST_MS = 50
FULL_SIZE = (6000, 4000)

# Moves a slider, and gives the time until the canvas has new pixels, with their width. After each
# move it waits for the sharp preview, which follows if those pixels were a draft.
MOVE = """async ([slider, moves]) => {
    const canvas = document.getElementById("picture"), context = canvas.getContext("2d");
    const drawn = () => new Promise((resolve) => {
        context.putImageData = (...image) => {
            CanvasRenderingContext2D.prototype.putImageData.apply(context, image);
            resolve(performance.now());
        };
    });
    const times = [];
    for (let move = 0; move < moves; move++) {
        while (canvas.ariaBusy === "true") await new Promise(requestAnimationFrame);
        const start = performance.now(), next = drawn();
        slider.valueAsNumber += move % 2 ? -2 : 2;
        slider.dispatchEvent(new Event("input"));
        times.push([await next - start, canvas.width]);
    }
    return times;
}"""

# Keeps the longest time for which the page's own thread did not get to a timer.
WATCH = """() => {
    let last = performance.now();
    window.stall = 0;
    setInterval(() => {
        stall = Math.max(stall, performance.now() - last);
        last = performance.now();
    }, 10);
}"""


def open_picture(page: Page, picture: Image.Image, path: Path) -> None:
    picture.save(path, quality=92)
    page.set_input_files("#file", path)
    page.locator("#file-name", has_text=path.name).wait_for(timeout=0)


def time_slider(page: Page, label: str, option: str) -> None:
    slider = page.locator(f"[data-option='{option}'] [type=range]").first.element_handle()
    moves = page.evaluate(MOVE, [slider, 25])[4:]
    times = [milliseconds for milliseconds, _ in moves]
    drafts = sum(width < 1280 for _, width in moves)
    verdict = "ok" if statistics.median(times) <= PREVIEW_MUST_MS else "TOO SLOW"
    print(f"{label:18} {min(times):6.1f} {statistics.median(times):6.1f} {drafts:6}  {verdict}")


def time_saving(page: Page, look: str) -> None:
    page.get_by_role("radio", name=look).click()
    page.wait_for_selector("#picture[aria-busy=false]")
    page.evaluate("stall = 0")
    start = time.perf_counter()
    with page.expect_download(timeout=0) as download:
        page.click("#save")
    seconds, stall = time.perf_counter() - start, page.evaluate("stall")
    print(
        f"{look:18} {seconds:6.1f} {download.value.path().stat().st_size / 1e6:6.1f} {stall:6.0f}"
    )


def take_screenshot(page: Page, path: str) -> None:
    page.set_viewport_size({"width": 1400, "height": 840})
    page.get_by_role("radio", name="burst").click()
    for axis, sun in ("x", "0.65"), ("y", "0.39"):
        page.get_by_role("spinbutton", name=f"center {axis}").fill(sun)
    page.get_by_role("heading", name="burst").click()
    page.wait_for_selector("#picture[aria-busy=false]")
    page.screenshot(path=path, quality=85)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", nargs="?", default=TOP / "images/scene.png")
    parser.add_argument("--save", nargs="*", default=["melt"], metavar="LOOK", help="looks to save")
    parser.add_argument("--screenshot", metavar="FILE", help="only draw the README's picture")
    asked = parser.parse_args()
    photo = Image.open(asked.photo).convert("RGB")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        program = shutil.which("chromium-headless-shell")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto((TOP / "build-web/pixweft.html").as_uri())
        page.wait_for_selector("body:not([inert])")
        if asked.screenshot:
            take_screenshot(page, asked.screenshot)
            return

        print(f"1280x720, ms        least median drafts of 21; must be within {PREVIEW_MUST_MS}")
        open_picture(page, photo.resize((1280, 720)), Path(folder, "small.jpg"))
        for look in page.locator("#looks span").all_text_contents():
            page.get_by_role("radio", name=look).click()
            time_slider(page, look, "--skip")
            if page.locator("#centre").is_visible():
                time_slider(page, "  its centre", "--center")

        print("\n6000x4000 to PNG        s     MB  longest stall of the page, ms")
        open_picture(page, photo.resize(FULL_SIZE), Path(folder, "large.jpg"))
        page.evaluate(WATCH)
        for look in asked.save:
            time_saving(page, look)


if __name__ == "__main__":
    main()
