"""Opens the built page from file:// in headless Chromium. `pixweft` has to be on the PATH."""

import base64
import io
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

SOURCE = Path(__file__).parents[2]
BUILT = SOURCE / "build-web/pixweft.html"

expect.set_options(timeout=30_000)


class Studio:
    """The page as an artist uses it, with a folder in which the command runs."""

    def __init__(self, page, folder):
        self.page = page
        self.folder = folder
        self.message = page.locator("#message")

    def rest(self):
        """Waits for the last preview. The brush reports only with the screen's next frame."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator("#picture")).to_have_attribute("aria-busy", "false")

    def offer(self, name):
        self.page.set_input_files("#file", self.folder / name)

    def open(self, picture, name="in.png", **saving):
        picture.save(self.folder / name, **saving)
        self.offer(name)
        self.page.wait_for_function(
            "name => document.getElementById('file-name').textContent === name", arg=name
        )
        self.rest()

    def pick(self, look):
        self.page.get_by_role("radio", name=look).click()

    def control(self, option):
        return self.page.locator(f"[data-option='{option}']")

    def command(self):
        return self.page.locator("#command").text_content()

    def download(self, button):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=button).press("Enter")
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def run_command(self):
        """Runs the command that is shown, in a shell, and gives the picture that it made."""
        before = set(self.folder.iterdir())
        subprocess.run(["sh", "-c", self.command()], cwd=self.folder, check=True)
        (made,) = set(self.folder.iterdir()) - before
        return taken(made)

    def save_and_compare(self):
        """Saves the result, and gives it and the command's once they have the same bits."""
        saved, made = taken(self.download("Save PNG")), self.run_command()
        assert saved.filename == made.filename
        assert (saved.mode, saved.size) == (made.mode, made.size)
        same = saved.tobytes() == made.tobytes()
        assert same, self.command()
        return saved, made

    def shown(self, canvas="#picture"):
        self.rest()
        address = self.page.locator(canvas).evaluate("canvas => canvas.toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def taken(path):
    """The picture in a file, which is then removed."""
    with Image.open(path) as picture:
        picture.load()
    path.unlink()
    return picture


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium-headless-shell")
    assert program, "these tests need Debian's chromium-headless-shell"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def studio(browser, tmp_path):
    """Every test also shows that the page threw nothing, and fetched nothing but itself."""
    page = browser.new_page(viewport={"width": 1200, "height": 760})
    faults, fetched = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(BUILT.as_uri())
    page.wait_for_selector("body:not([inert])")
    yield Studio(page, tmp_path)
    page.close()
    assert faults == []
    assert [url for url in fetched if not url.startswith("blob:")] == [BUILT.as_uri()]


@pytest.fixture(scope="session")
def scene():
    return Image.open(SOURCE / "images/medium.png").convert("RGB")
