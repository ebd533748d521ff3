#!/usr/bin/python3
"""Has ImageMagick, vips, Pillow, NumPy, pngcheck and OpenEXR's tools read what pixweft writes.

tests/io/read_back.py COMMAND
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms

COMMAND = Path(sys.argv[1]).resolve()
HEIGHT, WIDTH = 611, 907  # Several bands, and odd.


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout


def picture(dtype, channels):
    y, x, c = np.ogrid[:HEIGHT, :WIDTH, :channels]
    noise = np.random.default_rng(1).normal(0, 0.004, (HEIGHT, WIDTH, channels))
    values = 0.5 + 0.4 * np.sin(x / 50 + y / 70 + c) + noise
    values[:200] = np.round(values[:200] * 2) / 4 + 0.25
    return (values * (np.iinfo(dtype).max if dtype[0] == "u" else 1)).astype(dtype)


def magick(path, like):
    colour = like.shape[2] >= 3
    floats = ["-define", "quantum:format=floating-point"] * (like.dtype.kind == "f")
    depth = str(8 * like.itemsize)
    raw = run("convert", path, "-depth", depth, *floats, "-endian", "LSB", "rgba:-")
    pixels = np.frombuffer(raw, like.dtype).reshape(HEIGHT, WIDTH, 4)
    return pixels[..., ([0, 1, 2, 3] if colour else [0, 3])[: like.shape[2]]]


def vips(path, like):
    # It gives OpenEXR as RGBA floats, and Radiance still coded.
    run("vips", "rad2float" if path.endswith("hdr") else "copy", path, "vips.raw")
    dtype = "f4" if like.dtype.kind == "f" else like.dtype
    return np.fromfile("vips.raw", dtype).reshape(HEIGHT, WIDTH, -1)[..., : like.shape[2]]


def pillow(path, _):
    return np.atleast_3d(np.array(Image.open(path)))


def numpy(path, _):
    return np.atleast_3d(np.load(path))


def openexr(path, like):
    """Its C++ library, which shares no code with the C one, decompresses the file."""
    run("exrheader", path)
    run("exrmaketiled", "-z", "none", path, "tiled.exr")
    run(COMMAND, "convert", "-q", "tiled.exr", "-o", "tiled.npy")
    return numpy("tiled.npy", like)


# The extension, type, channel counts, readers, and the largest difference allowed.
CASES = [
    ("png", "u1", (1, 2, 3, 4), (magick, vips, pillow), 0),
    ("png", "u2", (1, 2, 3, 4), (magick, vips), 0),
    ("jpg", "u1", (1, 3), (magick, vips, pillow), 4),
    ("npy", "u2", (1, 4), (numpy,), 0),
    ("npy", "f2", (3,), (numpy,), 0),
    ("pnm", "u1", (1, 3), (magick, vips, pillow), 0),
    ("pnm", "u2", (1, 3), (magick, vips), 0),
    ("pam", "u1", (1, 2, 3, 4), (magick,), 0),
    ("pfm", "f4", (1, 3), (magick,), 2**-16),
    ("exr", "f2", (3,), (vips,), 0),
    ("exr", "f2", (1, 2, 3, 4), (openexr,), 0),
    ("exr", "f4", (1, 2, 3, 4), (openexr,), 0),
    ("bmp", "u1", (3, 4), (magick, pillow), 0),
    ("tga", "u1", (1, 2, 3, 4), (pillow,), 0),
    ("hdr", "f4", (3,), (vips,), 2**-8),
]


def check_pixels():
    count = 0
    for extension, dtype, channel_counts, readers, allowed in CASES:
        for channels in channel_counts:
            image, path = picture(dtype, channels), f"out.{extension}"
            np.save("in.npy", image)
            run(COMMAND, "convert", "-q", "in.npy", "--quality", "100", "-o", path)
            if extension == "png":
                run("pngcheck", path)
            for reader in readers:
                case = f"{reader.__name__}: {extension}, {dtype}, {channels} channels"
                np.testing.assert_allclose(
                    reader(path, image), image.astype(float), 0, allowed, err_msg=case
                )
                count += 1
    print(f"PASS: {count} files read back")


def check_metadata():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif = Image.Exif()
    exif[0x112], exif[0x10F] = 6, "a camera"
    photo = Image.fromarray(picture("u1", 3))
    photo.save("phone.jpg", icc_profile=profile, exif=exif, dpi=(300, 150))
    for path in "out.png", "out.jpg":
        run(COMMAND, "sort", "phone.jpg", "-o", path)
        result = Image.open(path)
        assert result.size == (HEIGHT, WIDTH)
        assert not result.getexif()
        assert result.info["icc_profile"] == profile == run("convert", path, "icc:-")
        assert np.round(result.info["dpi"]).tolist() == [150, 300]
        run(COMMAND, "sort", "--keep-metadata", "phone.jpg", "-o", path)
        assert dict(Image.open(path).getexif()) == {0x112: 1, 0x10F: "a camera"}
    run("pngcheck", "out.png")
    print("PASS: the profile and resolution are kept, and EXIF on request")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    check_pixels()
    check_metadata()
