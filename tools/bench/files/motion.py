#!/usr/bin/env python3
"""Times the whole pixweft process on curves, on frames of one still, and on video beside ffmpeg.

Needs GNU time and ffmpeg. The exit status is 1 if a target is missed.
"""

import argparse
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from peers import HEIGHT, WIDTH, judged, missed, row, shell, table

TURNS = 3
FRAMES = 60
CLIP_FRAMES = 240
MELT = "--along columns --threshold 0.25,0.8"


@dataclass(order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def cost(command: str) -> Cost:
    """GNU time counts in hundredths of a second, and bash in thousandths."""
    timed = (
        f"TIMEFORMAT='%R %U %S'; {{ time command time -f %M -o peak.txt {command}; }} 2> time.txt"
    )
    shell(f"{timed} || {{ cat time.txt >&2; false; }}")
    wall, user, system = map(float, Path("time.txt").read_text().split()[-3:])
    return Cost(wall, user + system, int(Path("peak.txt").read_text()) / 1024)


def fastest(*commands: str, turns: int = TURNS) -> list[Cost]:
    """In turns, so that a busy spell of the machine falls on all."""
    rounds = [[cost(command) for command in commands] for _ in range(turns)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def compare(name: str, ours: float, other: float, must: float) -> None:
    ratio = judged(f"{ours / other:.2f}", ours <= must * other)
    row(name, f"{ours * 1e3:.0f}", f"{other * 1e3:.0f}", ratio, must)


def curves() -> None:
    table("3840x2160, JPEG to JPEG", "Time, ms", "Rows, ms", "Ratio", "Must")
    lines = ["rows", "circles", "rays", "spiral", "rows --wave 40,600"]
    commands = [f"pixweft sort --along {line} in.jpg -o out.jpg" for line in lines]
    rows, *others = fastest(*commands, turns=3 * TURNS)
    for line, curve in zip(lines[1:], others, strict=True):
        compare(line, curve.seconds, rows.seconds, 4)


def frames() -> None:
    """The stream is read from memory, and both write to nowhere, so that the work stands out."""
    table(f"3840x2160, {FRAMES} frames", "Of a still, ms each", "Of a stream", "Ratio", "Must")
    shell(f"pixweft convert --frames {FRAMES} in.jpg --format ppm -o - > frames.ppm")
    for options in "--along rows --threshold 0.1..0.5,0.9", "--along circles --amount 0..1":
        sort = f"pixweft sort {options} --frames {FRAMES} --format ppm -o /dev/null"
        still, stream = fastest(f"{sort} in.jpg", f"{sort} - < frames.ppm")
        compare(f"`{options}`", still.seconds / FRAMES, stream.seconds / FRAMES, 1.1)
    Path("frames.ppm").unlink()


def make_clip(name: str, count: int, size: str) -> None:
    """A pan across the photograph, so that frames differ and look like a clip's."""
    shell(
        f"ffmpeg -v error -y -i in.jpg -f lavfi -i sine -shortest -frames:v {count} -r 30 "
        f"-vf 'format=yuv420p,loop=-1:1,crop={size}:mod(8*n\\,1900):mod(4*n\\,1000),setpts=N/30/TB'"
        f" -t {count / 30} -preset veryfast {name}"
    )


def video() -> None:
    """Allowed are 1.25 times ffmpeg's own transcoding, and our CPU time spread over the cores.

    Sorted pictures are harder to encode, so the last row gives ffmpeg such ones too.
    """
    names = "pixweft, s", "ffmpeg, s", "Allowed, s", "Our own CPU time, s", "All of it", "ffmpeg's"
    table(f"1080p, {CLIP_FRAMES} frames to H.264", *names)
    make_clip("clip.mp4", CLIP_FRAMES, "1920:1080")
    shell("ffmpeg -v error -i clip.mp4 clip.y4m")
    shell(f"pixweft sort {MELT} clip.mp4 --quality 100 -o sorted.mp4")
    settings = "-c:a copy -c:v libx264 -preset veryfast -crf 16 -movflags faststart"
    alone = f"ffmpeg -v error -y -i {{}} {settings} theirs.mp4"
    for step, clips in {
        "convert": ["clip.mp4"],
        f"sort {MELT}": ["clip.mp4", "sorted.mp4"],
    }.items():
        whole, own, *peers = fastest(
            f"pixweft {step} clip.mp4 -o ours.mp4",
            f"pixweft {step} clip.y4m -o /dev/null",
            *map(alone.format, clips),
        )
        for clip, peer in zip(clips, peers, strict=True):
            allowed = 1.25 * peer.seconds + own.cpu_seconds / len(os.sched_getaffinity(0))
            figures = peer.seconds, allowed, own.cpu_seconds, whole.cpu_seconds, peer.cpu_seconds
            row(
                f"`{step}`, beside {clip}",
                judged(f"{whole.seconds:.2f}", whole.seconds <= allowed),
                *(f"{figure:.2f}" for figure in figures),
            )
    Path("clip.y4m").unlink()


def memory() -> None:
    """Of the largest process, be it pixweft or ffmpeg."""
    table("Peak memory at 320x180, MiB", "200 frames", "2000 frames")
    for count in 200, 2000:
        make_clip(f"{count}.mp4", count, "320:180")
    shell("pixweft convert --quiet 200.mp4 -o small.ppm")
    sort = "pixweft sort --along rays --center 0..1,0.5"
    for name, words in {
        "a still to Y4M": "--frames {} small.ppm --format y4m -o /dev/null",
        "MP4 to MP4": "{}.mp4 -o ours.mp4",
    }.items():
        short, long = (cost(f"{sort} {words.format(count)}").peak_mib for count in (200, 2000))
        row(name, f"{short:.1f}", judged(f"{long:.1f}", long <= short + 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="an installed pixweft, not libtool's wrapper")
    parser.add_argument("photo", type=Path, help="a photograph, brought to 3840x2160")
    tables = {"curves": curves, "frames": frames, "video": video, "memory": memory}
    parser.add_argument("--table", action="append", choices=tables, help="may be repeated")
    arguments = parser.parse_args()
    os.environ["PATH"] = f"{arguments.command.resolve().parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "photo").symlink_to(arguments.photo.resolve())
        os.chdir(folder)
        fill = f"scale={WIDTH}:{HEIGHT}:force_original_aspect_ratio=increase,crop={WIDTH}:{HEIGHT}"
        shell(f"ffmpeg -v error -i photo -vf {fill} -c:v ppm -f image2pipe - > in.ppm")
        shell("pixweft convert in.ppm -o in.jpg")
        for name in arguments.table or tables:
            tables[name]()
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
