#!/usr/bin/env python3
"""Draws images/performance.svg from the tables of docs/performance.md that name a peer."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COLUMNS = ["pixweft", "Peer", "Its time"]  # After a first one, whose heading titles the group.
SECONDS = {"µs": 1e-6, "ms": 1e-3, "s": 1.0}
WIDTH, BARS_LEFT, BARS_WIDTH, ROW_HEIGHT = 760, 270, 320, 21
BLUE, GRAY = "#2f86d0", "#8c8c8c"  # Both show on light and on dark pages.


@dataclass
class Comparison:
    work: str
    peer: str
    speed_up: float


def seconds(cell: str) -> float:
    amount, unit = cell.split()
    return float(amount) * SECONDS[unit]


def read_groups(page: str) -> dict[str, list[Comparison]]:
    groups = {}
    for block in page.split("\n\n"):
        rows = [
            [cell.strip() for cell in line.strip("|").split("|")] for line in block.splitlines()
        ]
        if rows and rows[0][1:] == COLUMNS:
            groups[rows[0][0]] = [
                Comparison(work, peer, seconds(theirs) / seconds(ours))
                for work, ours, peer, theirs in rows[2:]
            ]
    return groups


def text(x: int, y: int, content: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(content, quote=False)}</text>'


def bar(y: int, share: float, paint: str) -> str:
    width = BARS_WIDTH * share
    return f'<rect x="{BARS_LEFT}" y="{y - 12}" width="{width:.1f}" height="15" {paint}/>'


def draw_row(y: int, row: Comparison) -> str:
    """The slower of the two takes the full width."""
    ratio = f"{row.speed_up:.{1 if row.speed_up < 9.95 else 0}f}"
    return (
        text(BARS_LEFT - 10, y, row.work, 'text-anchor="end"')
        + bar(y, min(1, 1 / row.speed_up), f'fill="{BLUE}"')
        + bar(y, min(1, row.speed_up), f'fill="{GRAY}" fill-opacity="0.2" stroke="{GRAY}"')
        + text(BARS_LEFT + BARS_WIDTH + 10, y, f"{ratio}\N{MULTIPLICATION SIGN} {row.peer}")
    )


def draw(groups: dict[str, list[Comparison]]) -> str:
    title = "Time of pixweft (blue) beside its peer's (gray), and how many times as fast it is"
    y = 20
    parts = [f"<title>{title}</title>", text(8, y, title, 'font-size="14" font-weight="bold"')]
    for heading, rows in groups.items():
        y += ROW_HEIGHT * 3 // 2
        parts.append(text(8, y, heading, 'font-weight="bold"'))
        for row in rows:
            y += ROW_HEIGHT
            parts.append(draw_row(y, row))
    height = y + 12
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#787878" '
        'role="img">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def main() -> None:
    groups = read_groups((ROOT / "docs/performance.md").read_text(encoding="utf-8"))
    if not groups:
        raise SystemExit(f"docs/performance.md has no table with the columns {COLUMNS}")
    (ROOT / "images/performance.svg").write_text(draw(groups), encoding="utf-8")


if __name__ == "__main__":
    main()
