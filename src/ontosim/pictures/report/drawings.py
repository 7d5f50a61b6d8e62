"""The heatmap and the map of a reduction, as SVG."""

from __future__ import annotations

import base64
import struct
import textwrap
import zlib
from html import escape

import numpy as np

from ontosim.analysis.grouping import Grouping
from ontosim.arrays import Array
from ontosim.io.output import printable
from ontosim.pictures.report.layout import pack_discs, spiral

_PALETTE = "#2f6fb3 #e8820c #2e9e5b #cf3b46 #8660b8 #16a3b5 #a8693a #d665ac #8c9a1f #5a6b7d".split()
_SHADES = np.array([[255, 255, 255], [198, 219, 239], [66, 146, 198], [8, 48, 107]])
_PIXELS, _SIDE = 1000, 600
_LABELS, _LINE = 16, 15


def text(value: str, most: int | None = None) -> str:
    """A user's text, safe in an element or an attribute."""
    value = printable(value)
    return escape(value if most is None or len(value) <= most else value[: most - 1] + "…")


def colour(group: int) -> str:
    return _PALETTE[(group - 1) % len(_PALETTE)]


def _png(levels: Array) -> str:
    """A data address for an image whose values run from 0 to 1."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    steps, knots = np.linspace(0, 1, 64), np.linspace(0, 1, len(_SHADES))
    palette = np.array([np.interp(steps, knots, channel) for channel in _SHADES.T], np.uint8).T
    rows = np.pad((levels * 63).round().astype(np.uint8), ((0, 0), (1, 0)))  # A filter byte leads.
    parts = [
        chunk(b"IHDR", struct.pack(">IIBBBBB", *levels.shape[::-1], 8, 3, 0, 0, 0)),
        chunk(b"PLTE", palette.tobytes()),
        chunk(b"IDAT", zlib.compress(rows.tobytes())),
        chunk(b"IEND", b""),
    ]
    return (
        "data:image/png;base64," + base64.b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(parts)).decode()
    )


def heatmap(reduction: Grouping) -> str:
    """With few terms each is named; with more, the largest groups are."""
    order, count, side = reduction.clustering.order, len(reduction.matrix), _SIDE - 230
    shown = order[np.linspace(0, count - 1, min(count, _PIXELS)).astype(int)]
    distances = reduction.matrix.distances()[np.ix_(shown, shown)]
    image = _png(1 - distances / max(distances.max(), 1))
    parts = [f'<image href="{image}" width="{side}" height="{side}" preserveAspectRatio="none"/>']
    cell, spot = side / count, {reduction.matrix.rows[at]: n for n, at in enumerate(order)}
    labels = []
    for group in sorted(reduction.groups, key=lambda group: -len(group.members)):
        top, size = min(spot[m.id] for m in group.members) * cell, len(group.members) * cell
        parts.append(
            f'<a href="#group-{group.number}"><rect x="{side + 4}" y="{top:.1f}" width="9" '
            f'height="{size:.2f}" fill="{colour(group.number)}">'
            f"<title>{text(group.representative.label)}</title></rect></a>"
        )
        if cell >= _LINE:
            labels += [((spot[m.id] + 0.5) * cell, m.label) for m in group.members]
        elif all(abs(top + size / 2 - y) >= _LINE for y, _ in labels):
            labels.append((top + size / 2, group.representative.label))
    for y, name in labels:
        parts.append(f'<text x="{side + 18}" y="{y + 4:.1f}">{text(name, 31)}</text>')
    parts.append(f'<rect width="{side}" height="{side}" fill="none" stroke="#c3cad2"/>')
    parts.append(
        f'<image href="{_png(np.linspace(0, 1, 64)[None])}" x="70" y="{side + 14}" '
        f'width="{side - 140}" height="10" preserveAspectRatio="none"/>'
        f'<text y="{side + 23}">unrelated</text>'
        f'<text x="{side - 62}" y="{side + 23}">the same</text>'
    )
    return _svg(parts, f"-1 -8 {_SIDE} {side + 42}", "Clustered heatmap")


def term_map(reduction: Grouping) -> str:
    groups, width, height = reduction.groups, _SIDE, _SIDE - 188
    place = {id: at for at, id in enumerate(reduction.matrix.rows)}
    leaders = [place[id] for id in reduction.representatives]
    sizes = np.array([len(group.members) for group in groups])
    unit = min(np.sqrt(0.3 * width * height / np.pi / ((np.sqrt(sizes) + 0.6) ** 2).sum()), 11)
    radii = unit * (np.sqrt(sizes) + 0.6)
    distances = reduction.matrix.distances()[np.ix_(leaders, leaders)]
    centres = pack_discs(distances, radii, np.array([width, height]))
    parts = []
    for group, (x, y), radius in zip(groups, centres, radii, strict=True):
        parts.append(
            f'<a href="#group-{group.number}" fill="{colour(group.number)}">'
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" opacity="0.16"/>'
        )
        parts += [
            f'<circle cx="{x + dx:.1f}" cy="{y + dy:.1f}" r="{unit * 0.68:.1f}">'
            f"<title>{text(member.id)} {text(member.label)}</title></circle>"
            for member, (dx, dy) in zip(
                group.members, unit * spiral(len(group.members)), strict=True
            )
        ]
        parts.append("</a>")
    taken: list[tuple[float, float, float]] = []
    for at in np.argsort(-sizes, kind="stable"):
        lines = textwrap.wrap(groups[at].representative.label, 20, max_lines=2, placeholder="…")
        half = 3.3 * max(map(len, lines), default=0)
        # In a crowd, only a label that lies on its disc is clearly that disc's.
        drop = radii[at] + 11 if len(groups) <= _LABELS else 4 - 6 * (len(lines) - 1)
        x, y = np.clip(centres[at, 0], half, width - half), centres[at, 1] + drop
        free = all(abs(x - u) > half + other or abs(y - v) > 2 * _LINE for u, v, other in taken)
        if free and len(taken) < _LABELS and (len(groups) <= _LABELS or radii[at] > 12):
            taken.append((x, y, half))
            parts += [
                f'<text x="{x:.1f}" y="{y + 12 * row:.1f}" text-anchor="middle">{text(line)}</text>'
                for row, line in enumerate(lines)
            ]
    return _svg(parts, f"0 0 {width} {height}", "Map of the terms")


def _svg(parts: list[str], box: str, name: str) -> str:
    return "\n".join([f'<svg viewBox="{box}" role="img" aria-label="{name}">', *parts, "</svg>"])
