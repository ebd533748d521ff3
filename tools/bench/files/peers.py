#!/usr/bin/env python3
"""Times the whole pixweft process, file to file, beside vips, G'MIC and Python pixelsort.

Needs hyperfine, GNU time, vips, gmic, ffmpeg and `pip install pixelsort "pillow<11"`.
The exit status is 1 if a target is missed. On a larger machine, start it with `taskset -c 0,1`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT = 3840, 2160
MIB = 2**20
IMAGE_MIB = WIDTH * HEIGHT * 3 / MIB
FRAMES = 240
TURNS = 3
THUMBNAIL_MUST = 1.3


@dataclass
class Race:
    name: str
    ours: str
    peer: str
    theirs: str
    must: float


SCALE = "pixweft scale --gain 1.2,1,0.8"
LINEAR = "'1.2 1 0.8' 0 --uchar"
MELT = "pixweft sort --along rows --threshold 0.25,0.8"
RACES = [
    Race(
        "scale, JPEG to JPEG",
        f"{SCALE} in.jpg -o ours.jpg",
        "vips linear",
        f"vips linear in.jpg theirs.jpg[Q=90] {LINEAR}",
        1.5,
    ),
    Race(
        "scale, PNG to PNG",
        f"{SCALE} in.png -o ours.png",
        "vips linear",
        f"vips linear in.png theirs.png {LINEAR}",
        3,
    ),
    # G'MIC sorts by R + G + B and always halves the chroma, which pixweft does below quality 90.
    Race(
        "sort rows, JPEG to JPEG",
        "pixweft sort --along rows --key intensity in.jpg --quality 89 -o ours.jpg",
        "G'MIC",
        "gmic -v -1 in.jpg pixelsort +,x output theirs.jpg,89",
        25,
    ),
    Race(
        "threshold sort, JPEG to PNG",
        f"{MELT} in.jpg -o ours.png",
        "pixelsort",
        "python3 -m pixelsort in.jpg -i threshold -t 0.25 -u 0.8 -o theirs.png",
        25,
    ),
]
missed: list[str] = []


def shell(command: str) -> str:
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command], capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{command}\n{done.stderr}")
    return done.stdout


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*names: str) -> None:
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))


def judged(text: str, met: bool) -> str:
    missed.extend([] if met else [text])
    return text if met else f"**{text}, missed**"


def timed(command: str, runs: int) -> dict[str, float]:
    """hyperfine's figures for so many runs. Each run makes a new file, as a first run would."""
    output = "ours" if command.startswith("pixweft") else "theirs"
    options = ["-N", "--style", "none", "-r", str(runs), "--export-json", "times.json"]
    names = " ".join(f"{output}.{kind}" for kind in ("jpg", "png", "ppm", "tif", "webp", "bmp"))
    prepare = ["--prepare", f"rm -f {names}"]
    subprocess.run(["hyperfine", *options, *prepare, command], check=True)
    found = json.loads(Path("times.json").read_text())["results"][0]
    return {name: found[name] for name in ("min", "user", "system")}


def seconds(command: str, runs: int) -> float:
    return timed(command, runs)["min"]


def peak_mib(command: str) -> float:
    shell(f"command time -f %M -o peak.txt {command}")
    return int(Path("peak.txt").read_text()) / 1024


def megabytes(stem: str) -> float:
    return next(Path().glob(f"{stem}.*")).stat().st_size / 1e6


def make_inputs(photo: Path) -> None:
    Path("whole.jpg").symlink_to(photo)
    subprocess.run(
        [
            "vips",
            "thumbnail",
            photo,
            "in.v",
            str(WIDTH),
            "--height",
            str(HEIGHT),
            "--crop",
            "centre",
        ],
        check=True,
    )
    shell("vips copy in.v 'in.jpg[Q=90,strip]'; vips copy in.v 'in.png[strip]'")


def pictures() -> None:
    table(
        "3840x2160",
        "pixweft, ms",
        "Peer",
        "Its time, ms",
        "Times as fast",
        "Must",
        "Our file, MB",
        "Its file, MB",
        "Our peak, MiB",
    )
    for race in RACES:
        # In turns, so that a busy spell of the machine falls on both.
        turns = [
            (seconds(race.ours, 7), seconds(race.theirs, 7 if race.must < 10 else 1))
            for _ in range(TURNS)
        ]
        ours, theirs = map(min, zip(*turns, strict=True))
        peak = peak_mib(race.ours)
        size, limit = megabytes("ours"), megabytes("theirs")
        row(
            race.name,
            f"{ours * 1e3:.0f}",
            race.peer,
            f"{theirs * 1e3:.0f}",
            judged(f"{theirs / ours:.1f}", theirs / ours >= race.must),
            race.must,
            judged(f"{size:.2f}", size <= limit or "in.png" not in race.ours),
            f"{limit:.2f}",
            judged(f"{peak:.0f}", peak <= 1.5 * IMAGE_MIB + 16),
        )
    whole = "pixweft sort in.jpg -o ours.png"
    ours, peak = seconds(whole, 15), peak_mib(whole)
    row(
        "sort image, JPEG to PNG",
        f"{ours * 1e3:.0f}",
        "",
        "",
        "",
        "",
        f"{megabytes('ours'):.2f}",
        "",
        judged(f"{peak:.0f}", peak <= 4 * IMAGE_MIB + 16),
    )


def formats() -> None:
    """The same libraries and settings on both sides, from or to PPM, which costs little."""
    deflate = "compression=deflate,predictor=horizontal,strip"
    # vips's name for each file, and our options for writing it, if we do.
    files = {
        "TIFF": ("tif", deflate, ""),
        "TIFF, tiled LZW": ("tif", "compression=lzw,tile,strip", None),
        "WebP, lossless": ("webp", "lossless,strip", ""),
        "WebP, quality 80": ("webp", "Q=80,strip", "--quality 80"),
        "GIF": ("gif", "effort=1", None),
        "HEIC": ("heic", "bitdepth=8,strip", None),
        "AVIF": ("avif", "bitdepth=8,effort=0,strip", None),
    }
    table(
        "3840x2160",
        "pixweft, ms",
        "vips, ms",
        "Our file, bytes",
        "Its file, bytes",
        "Our peak, MiB",
        "Its peak, MiB",
    )
    shell("vips copy in.v 'in.ppm[strip]'")
    for name, (kind, settings, options) in files.items():
        shell(f"vips copy in.ppm 'in.{kind}[{settings}]'")
        beside_vips(f"read {name}", f"in.{kind} -o ours.ppm", f"in.{kind} theirs.ppm")
        if options is not None:
            ours = f"in.ppm {options} -o ours.{kind}"
            beside_vips(f"write {name}", ours, f"in.ppm theirs.{kind}[{settings}]")


def beside_vips(name: str, our_arguments: str, their_arguments: str) -> None:
    commands = f"pixweft convert {our_arguments}", f"vips copy {their_arguments}"
    turns = [[seconds(command, 1) for command in commands] for _ in range(TURNS)]
    ours, theirs = map(min, zip(*turns, strict=True))
    peak, their_peak = map(peak_mib, commands)
    size, limit = (next(Path().glob(f"{stem}.*")).stat().st_size for stem in ("ours", "theirs"))
    writes = name.startswith("write")
    row(
        name,
        judged(f"{ours * 1e3:.0f}", ours <= theirs),
        f"{theirs * 1e3:.0f}",
        judged(f"{size:,}", size <= limit) if writes else "",
        f"{limit:,}" if writes else "",
        # Past the bound, what the codec itself needs shows in the peer's peak.
        judged(f"{peak:.0f}", peak <= max(2 * IMAGE_MIB + 32, their_peak)),
        f"{their_peak:.0f}",
    )


def thumbnail() -> None:
    """The photograph at its own size, which is 15 megapixels for the target."""
    commands = (
        "pixweft resize --fit 99999x1080 --draft whole.jpg -o ours.jpg",
        "vipsthumbnail whole.jpg --size x1080 -o theirs.jpg[Q=90]",
    )
    turns = [[timed(command, 5) for command in commands] for _ in range(TURNS)]
    ours, theirs = (min(run["min"] for run in runs) for runs in zip(*turns, strict=True))
    cpu = (min(run["user"] + run["system"] for run in runs) for runs in zip(*turns, strict=True))
    table(
        "The photograph",
        "pixweft, ms",
        "vipsthumbnail, ms",
        "Times as fast",
        "Must",
        "Our CPU time, ms",
        "Its CPU time, ms",
    )
    row(
        "JPEG to JPEG 1080 high, `--draft`",
        f"{ours * 1e3:.0f}",
        f"{theirs * 1e3:.0f}",
        judged(f"{theirs / ours:.2f}", theirs / ours >= THUMBNAIL_MUST),
        THUMBNAIL_MUST,
        *(f"{spent * 1e3:.0f}" for spent in cpu),
    )


def colour() -> None:
    """vips writes PPM, its cheapest format, since it has BMP only through ImageMagick."""
    shell("vips icc_transform in.jpg 'p3.jpg[Q=90]' p3 --input-profile srgb")
    shell("vips copy p3.jpg 'plain.jpg[Q=90,strip]'")
    commands = [
        "pixweft convert p3.jpg -o ours.bmp",
        "pixweft convert plain.jpg -o ours.bmp",
        "vips icc_transform p3.jpg theirs.ppm srgb --embedded --intent relative",
    ]
    turns = [[timed(command, 7) for command in commands] for _ in range(TURNS)]
    each = [*zip(*turns, strict=True)]
    ours, plain, theirs = (min(run["min"] for run in runs) * 1e3 for runs in each)
    cpu = [min(run["user"] + run["system"] for run in runs) * 1e3 for runs in each]
    table("3840x2160 JPEG", "ms", "CPU time, ms", "Ratio", "Must")
    row("Display P3 to BMP", f"{ours:.0f}", f"{cpu[0]:.0f}", "", "")
    longer = judged(f"{ours / plain:.2f} times as long", ours <= 1.5 * plain)
    row("the same with no profile", f"{plain:.0f}", f"{cpu[1]:.0f}", longer, 1.5)
    faster = judged(f"{theirs / ours:.2f} times as fast", theirs >= 2 * ours)
    row("`vips icc_transform`", f"{theirs:.0f}", f"{cpu[2]:.0f}", faster, 2)


def video() -> None:
    """A pan across the photograph, through H.264, so that frames differ and look like a clip's."""
    shell(
        f"ffmpeg -v error -loop 1 -i in.jpg -vf crop=1920:1080:8*n:4*n -frames:v {FRAMES} "
        "-pix_fmt yuv420p -preset veryfast clip.mp4"
    )
    decode = "ffmpeg -v error -i clip.mp4 -f image2pipe -c:v ppm -"
    encode = "ffmpeg -v error -f image2pipe -i - -pix_fmt yuv420p -preset ultrafast melted.mp4"
    measured = f"command time -f '%e %U %S %M' -o video.txt {MELT} - -o -"
    shell(f"{decode} > frames.ppm")
    table("1080p threshold sort", "Frames/s", "Our CPU time a frame, ms", "Our peak, MiB")
    for name, command in [
        ("alone: from a file to /dev/null", f"{measured} < frames.ppm > /dev/null"),
        ("frames piped from and to `cat`", f"cat frames.ppm | {measured} | cat > /dev/null"),
        ("ffmpeg on both ends, on the same cores", f"{decode} | {measured} | {encode}"),
    ]:
        shell(command)
        wall, user, system, peak = map(float, Path("video.txt").read_text().split())
        row(
            name,
            judged(f"{FRAMES / wall:.0f}", FRAMES / wall >= 60 or "ffmpeg" in command),
            f"{(user + system) / FRAMES * 1e3:.1f}",
            f"{peak / 1024:.0f}",
        )
    frames = shell("ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 melted.mp4")
    if int(frames) != FRAMES:
        sys.exit(f"{frames.strip()} of {FRAMES} frames came out")


def batches() -> None:
    """Seven sizes in turn, so that plans and buffers are made again and again."""
    Path("many").mkdir()
    for kind in range(7):
        shell(f"vips crop in.v {kind}.jpg {300 * kind} 900 {500 + 20 * kind} 375")
    for number in range(10000):
        Path(f"many/{number}.jpg").symlink_to(f"../{number % 7}.jpg")
    table("Threshold sort, JPEGs of 0.2 megapixels", "Files/s", "Peak, MiB")
    peaks = []
    for count in 100, 1000, 10000:
        Path("list.txt").write_text("".join(f"many/{number}.jpg\n" for number in range(count)))
        start = time.perf_counter()
        peaks.append(peak_mib(f"{MELT} --files-from list.txt -o out{count}/"))
        rate = count / (time.perf_counter() - start)
        row(
            f"{count:,} files", f"{rate:.0f}", judged(f"{peaks[-1]:.1f}", peaks[-1] <= peaks[0] + 4)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="an installed pixweft, not libtool's wrapper")
    parser.add_argument("photo", type=Path, help="a JPEG photograph, mostly brought to 3840x2160")
    tables = {
        "pictures": pictures,
        "thumbnail": thumbnail,
        "formats": formats,
        "colour": colour,
        "video": video,
        "batches": batches,
    }
    parser.add_argument("--table", action="append", choices=tables, help="may be repeated")
    arguments = parser.parse_args()
    photo = arguments.photo.resolve()
    os.environ["PATH"] = f"{arguments.command.resolve().parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make_inputs(photo)
        for name in arguments.table or tables:
            tables[name]()
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
