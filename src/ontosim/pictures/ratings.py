"""Scores against ratings, one panel for each measure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ontosim.arrays import Array
from ontosim.pictures.labels import wrap
from ontosim.pictures.style import BLUE, GREY


class Panel(NamedTuple):
    title: str
    summary: str
    scores: Array


def draw(name: str, all_ratings: Array, panels: Sequence[Panel]) -> Figure:
    """Ratings with just two values get box plots."""
    columns = min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(2.7 * columns, 2.7 * rows))
    figure.set_layout_engine("constrained", hspace=0.08)
    for at, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, at)
        good = np.isfinite(panel.scores) & np.isfinite(all_ratings)
        ratings, scores = all_ratings[good], panel.scores[good]
        levels = np.unique(ratings)
        if len(levels) == len(np.unique(all_ratings[np.isfinite(all_ratings)])) == 2:
            by_level = [scores[ratings == level] for level in levels]
            axes.boxplot(by_level, showfliers=False, widths=0.5)
            axes.set_xticks([1, 2], [f"{level:g}" for level in levels])
        else:
            opacity = min(0.8, 8 / max(len(scores), 1) ** 0.5)
            axes.scatter(ratings, scores, 14, BLUE, alpha=opacity, linewidths=0)
        if len(levels) > 2:
            ends = levels[[0, -1]]
            axes.plot(ends, np.polyval(np.polyfit(ratings, scores, 1), ends), color=GREY, zorder=0)
        axes.set_title("\n".join([*wrap(panel.title, 160, 8.5).lines, panel.summary]), size=8.5)
        axes.set_xlabel("\n".join(wrap(f"rating ({len(scores):,} pairs of {name})", 160, 8).lines))
        axes.set_ylabel("score")
        axes.spines[["top", "right"]].set_visible(False)
    return figure
