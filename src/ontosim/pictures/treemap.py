"""Groups of terms as tiles, with more room for smaller p-values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import squarify
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ontosim.arrays import Array
from ontosim.pictures.labels import SMALLEST, Label, fit, wrap
from ontosim.pictures.legends import MINUS_LOG_P, Strength, heaviest_first, panels
from ontosim.pictures.style import SLATE, WIDTH, canvas, group_colour, tint
from ontosim.results.groups import Group

_PAD, _TITLE, _LOWEST_PANEL = 2.5, 16, 36
_KEY_COLUMNS = 3


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def patch(self, colour: str, border: float = 0) -> Rectangle:
        return Rectangle(self[:2], *self[2:], facecolor=colour, edgecolor="white", lw=border)

    def fitted(self, text: str, largest: float, bold: bool = False) -> Label | None:
        return fit(text, self.width - 2 * _PAD, self.height - _PAD, largest, bold)

    def write(self, axes: Axes, label: Label) -> None:
        label.draw(axes, self.x + self.width / 2, self.y + self.height / 2, "center")


def _divide(box: Box, weights: Array) -> list[Box]:
    """A tile for each weight, in the weights' order."""
    order = np.argsort(-weights, kind="stable")
    areas = squarify.normalize_sizes(weights[order].tolist(), box.width, box.height)
    tiles = [Box(t["x"], t["y"], t["dx"], t["dy"]) for t in squarify.squarify(areas, *box)]
    return [tiles[at] for at in np.argsort(order)]


def _name(group: Group, box: Box) -> Label | None:
    largest = np.clip(np.sqrt(box.width * box.height) // 10, 7, 10)
    text = group.representative.label
    return box.fitted(text, largest, bold=True) or box.fitted(text, SMALLEST)


def _draw_group(axes: Axes, group: Group, box: Box, name: Label | None, weights: Array) -> None:
    """The representative lies across the top, and the other terms share what is left."""
    colour = group_colour(group.number)
    axes.add_patch(box.patch(tint(colour, 0.55))).set_gid(f"group-{group.number}")
    needed = name.height + 2 * _PAD if name else box.height
    head = box._replace(height=max(needed, box.height * weights[0] / weights.sum()))
    rest = box._replace(y=box.y + head.height, height=box.height - head.height)
    if rest.height < 4:
        head = box
    else:
        tiles = _divide(rest, weights[1:])
        patches = [tile.patch(tint(colour, 0.22), 0.5) for tile in tiles]
        axes.add_collection(PatchCollection(patches, match_original=True))
        for member, tile in zip(group.members[1:], tiles, strict=True):
            if label := tile.fitted(member.label, min(name.size if name else 7, 7)):
                tile.write(axes, label)
    axes.add_patch(box.patch("none", min(1.8, min(box[2:]) / 6)))
    if name:
        head.write(axes, name)


def _key(groups: Sequence[Group]) -> tuple[list[tuple[float, float, int, Label]], float]:
    """Where each group's number and name go in columns below the tiles, and the height of all."""
    step = WIDTH / _KEY_COLUMNS
    labels = [wrap(group.representative.label, step - 22, 6.5) for group in groups]
    share = sum(label.height + 1 for label in labels) / _KEY_COLUMNS
    entries, column, y, height = [], 0, 0.0, 0.0
    for group, label in zip(groups, labels, strict=True):
        if y >= share:
            column, y = column + 1, 0
        entries.append((column * step, y, group.number, label))
        y += label.height + 1
        height = max(height, y)
    return entries, height


def draw(groups: Sequence[Group], top: int = 36) -> Figure:
    """A tile too small for its name gets its number, and up to ``top`` such are in a key."""
    strength = Strength(groups)
    weights = {group.number: strength.weights(group) for group in groups}
    total = sum(own.sum() for own in weights.values())
    least = total * min(0.003, 0.1 / len(groups))
    areas = {number: max(own.sum(), least) for number, own in weights.items()}
    terms = sum(map(len, weights.values()))
    room = np.clip(60 * np.sqrt(terms), 80, 300) + min(3 * len(groups), 150)
    boxes: dict[int, Box] = {}
    titles, y = {}, 0.0
    for title, own in panels(groups).items():
        titles[title], y = y, y + (_TITLE if title else 0)
        sums = np.array([areas[group.number] for group in own])
        panel = Box(0, y, WIDTH, max(room * sums.sum() / sum(areas.values()), _LOWEST_PANEL))
        boxes |= zip([group.number for group in own], _divide(panel, sums), strict=True)
        y += panel.height + 3

    names = {group.number: _name(group, boxes[group.number]) for group in groups}
    numbered: list[Group] = []
    for group in heaviest_first(groups):
        if not names[group.number] and len(numbered) < top:
            box = boxes[group.number]
            names[group.number] = fit(str(group.number), box.width - 1, box.height, 6.5)
            numbered += [group] if names[group.number] else []
    key, key_height = _key(sorted(numbered, key=lambda group: group.number))
    caption = f"Area: {MINUS_LOG_P}, summed over" if strength.known else "Area: the number of"
    caption += " a group's terms."
    if least in areas.values():
        caption += " The smallest tiles are enlarged."
    if unnamed := sum(name is None for name in names.values()):
        caption += f" Not named: {unnamed:,} small groups of the {len(groups):,}."

    figure, axes = canvas(WIDTH, y + key_height + 18)
    for title, place in titles.items():
        wrap(title, np.inf, 8.5, bold=True).draw(axes, 1, place + _TITLE / 2 + 1)
    for group in groups:
        _draw_group(axes, group, boxes[group.number], names[group.number], weights[group.number])
    for x, place, number, label in key:
        axes.text(x + 15, y + 3 + place, str(number), size=6.5, weight="bold", ha="right", va="top")
        axes.text(x + 19, y + 3 + place, "\n".join(label.lines), size=label.size, va="top")
    wrap(caption, WIDTH, 6.5).draw(axes, 1, y + key_height + 11, color=SLATE)
    return figure
