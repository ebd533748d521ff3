#!/usr/bin/env python3
"""Times the whole pixweft process on curves, on frames of one still, and on video beside ffmpeg.

Needs GNU time and ffmpeg. The exit status is 1 if a target is missed.
"""

import argparse
import math
import os
import sys
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path

from peers import HEIGHT, WIDTH, judged, missed, row, shell, table

TURNS = 3
FRAMES = 60
CLIP_FRAMES = 240
SHORT_FRAMES = 40
# Two runs of one program differ by this much.
NOISE = 1.03
X264 = "-c:v libx264 -preset veryfast -crf 16"
X265 = "-c:v libx265 -preset veryfast -crf 16 -x265-params log-level=error"
TONE_MAP = (
    "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:desat=0,"
    "zscale=t=bt709:m=bt709:r=tv,format=yuv420p"
)
MELT = "--along columns --threshold 0.25,0.8"


@dataclass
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
    return [
        Cost(*map(min, zip(*map(astuple, costs), strict=True)))
        for costs in zip(*rounds, strict=True)
    ]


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
    table("3840x2160, JPEG to JPEG", "Time, ms", "Must", "Aim")
    (flow,) = fastest("pixweft sort --along flow in.jpg -o out.jpg", turns=3 * TURNS)
    row("flow", judged(f"{flow.seconds * 1e3:.0f}", flow.seconds <= 1.5), 1500, 500)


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
    alone = f"ffmpeg -v error -y -i {{}} -c:a copy {X264} -movflags faststart theirs.mp4"
    for step, inputs in {
        "convert": ["clip.mp4"],
        f"sort {MELT}": ["clip.mp4", "sorted.mp4"],
    }.items():
        whole, own, *peers = fastest(
            f"pixweft {step} clip.mp4 -o ours.mp4",
            f"pixweft {step} clip.y4m -o /dev/null",
            *map(alone.format, inputs),
        )
        for clip, peer in zip(inputs, peers, strict=True):
            allowed = 1.25 * peer.seconds + own.cpu_seconds / len(os.sched_getaffinity(0))
            figures = peer.seconds, allowed, own.cpu_seconds, whole.cpu_seconds, peer.cpu_seconds
            row(
                f"`{step}`, beside {clip}",
                judged(f"{whole.seconds:.2f}", whole.seconds <= allowed),
                *(f"{figure:.2f}" for figure in figures),
            )
    Path("clip.y4m").unlink()


def race(name: str, ours: str, theirs: str, must: float = math.inf) -> None:
    us, peer = fastest(ours, theirs, turns=1 if math.isinf(must) else TURNS)
    cells = []
    for own, other in (us.seconds, peer.seconds), (us.cpu_seconds, peer.cpu_seconds):
        cells += [f"{own:.2f}", f"{other:.2f}", judged(f"{own / other:.2f}", own <= must * other)]
    row(name, *cells, "" if math.isinf(must) else must)


def clips() -> None:
    """CPU time is that of all processes. The slow encoders get a quarter of the frames."""
    names = "Wall, s", "Peer's", "Ratio", "CPU, s", "Peer's", "Ratio", "Must"
    table(f"1080p, {SHORT_FRAMES} frames", *names)
    make_clip("short.mp4", SHORT_FRAMES, "1920:1080")
    shell("ffmpeg -v error -i short.mp4 -vf scale=1919:1079 -c:v mpeg4 -q 3 -c:a copy odd.mkv")
    few = f"ffmpeg -v error -i short.mp4 -an -frames:v {SHORT_FRAMES // 4}"
    shell(f"{few} -c:v prores_aw few.mov")
    for name, curve in ("pq", "smpte2084"), ("hlg", "arib-std-b67"):
        tags = f"setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={curve}"
        shell(f"{few} -vf format=yuv420p10le,{tags} {X265} -preset ultrafast few-{name}.mp4")
        shell(f"ffmpeg -v error -stream_loop 3 -i few-{name}.mp4 -c copy {name}.mp4")
    for words in "convert short.mp4", f"sort {MELT} short.mp4", "convert odd.mkv":
        if Path("older").exists():
            rest = f"{words} -o ours.mp4"
            race(f"`{words}`, beside 1.1", f"pixweft {rest}", f"./older {rest}", NOISE)
    for name, source, codec, peer, must in (
        ("PQ to H.264, beside zscale and tonemap", "pq.mp4", "h264", f"-vf {TONE_MAP} {X264}", 1),
        ("HLG, likewise", "hlg.mp4", "h264", f"-vf {TONE_MAP} {X264}", 1),
        ("a quarter, PQ to HEVC, beside ffmpeg alone", "few-pq.mp4", "hevc", X265, math.inf),
        ("a quarter, ProRes to ProRes, likewise", "few.mov", "prores", "-c:v prores_ks", math.inf),
    ):
        ours = f"pixweft convert {source} --video-codec {codec} -o ours.mov"
        race(name, ours, f"ffmpeg -v error -y -i {source} {peer} theirs.mov", must)


def memory() -> None:
    """Of the largest process, be it pixweft or ffmpeg. Both clips have the same colours."""
    table("Peak memory at 160x90, MiB", "200 frames", "2000 frames")
    make_clip("200.mp4", 200, "160:90")
    shell("ffmpeg -v error -stream_loop 9 -i 200.mp4 -c copy 2000.mp4")
    shell("pixweft convert --quiet 200.mp4 -o small.ppm")
    sort = "pixweft sort --along rays --center 0..1,0.5"
    for name, words in {
        "a still to Y4M": "--frames {0} small.ppm --format y4m -o /dev/null",
        "MP4 to MP4": "{0}.mp4 -o ours.mp4",
        "MP4 to GIF": "{0}.mp4 -o {0}.gif",
        "GIF to WebP": "{0}.gif --quality 50 -o {0}.webp",
        "a still to TIFF": "--frames {0} small.ppm -o {0}.tif",
        "TIFF to TIFF": "{0}.tif -o ours.tif",
    }.items():
        short, long = (cost(f"{sort} {words.format(count)}").peak_mib for count in (200, 2000))
        row(name, f"{short:.1f}", judged(f"{long:.1f}", long <= short + 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="an installed pixweft, not libtool's wrapper")
    parser.add_argument("photo", type=Path, help="a photograph, brought to 3840x2160")
    parser.add_argument("--older", type=Path, help="pixweft 1.1, to compare 8-bit clips with")
    tables = {each.__name__: each for each in (curves, frames, video, clips, memory)}
    parser.add_argument("--table", action="append", choices=tables, help="may be repeated")
    arguments = parser.parse_args()
    older = arguments.older and arguments.older.resolve(strict=True)
    os.environ["PATH"] = f"{arguments.command.resolve().parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "photo").symlink_to(arguments.photo.resolve())
        os.chdir(folder)
        if older:
            Path("older").symlink_to(older)
        fill = f"scale={WIDTH}:{HEIGHT}:force_original_aspect_ratio=increase,crop={WIDTH}:{HEIGHT}"
        shell(f"ffmpeg -v error -i photo -vf {fill} -c:v ppm -f image2pipe - > in.ppm")
        shell("pixweft convert in.ppm -o in.jpg")
        for name in arguments.table or tables:
            tables[name]()
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
