"""An explanation as bars: a row for each of the patient's terms."""

import os
import textwrap

from matplotlib.figure import Figure

import ontosim
from ontosim_clinic.explanation import Explanation, listed

_LINE = 0.16
"""The height of a line of text, in inches."""


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(ontosim.printable(text), width)


def draw(why: Explanation, path: str | os.PathLike[str] | None) -> Figure:
    """The patient's terms on the left, their shares, and the disease's terms on the right."""
    left = [term.label for term in why.findings] + [f"Not: {term.label}" for term in why.conflicts]
    right = [term.match_text for term in why.findings]
    right += [f"conflicts with: {listed(term.matches)}" for term in why.conflicts]
    left, right = [_wrapped(text, 32) for text in left], [_wrapped(text, 52) for text in right]
    middles, bottom = [], 0.0
    for texts in zip(left, right, strict=True):
        lines = max(text.count("\n") for text in texts) + 1.7
        middles.append(bottom + lines / 2)
        bottom += lines
    scored = middles[: len(why.findings)]
    shares = [term.share for term in why.findings]
    unaided = [term.share - term.borrowed for term in why.findings]

    with ontosim.picture(path, size=(2.6, bottom * _LINE)) as figure:
        axes = figure.add_axes((0, 0, 1, 1), ylim=(bottom, 0))
        axes.barh(scored, shares, 1, color="C0", label="share of the score")
        axes.plot(unaided, scored, "D", color="C1", markersize=4, label="without related entries")
        axes.axvline(0, color="C7", linewidth=0.6)
        axes.use_sticky_edges = False
        axes.set_yticks(middles, left)
        matches = axes.secondary_yaxis("right")
        matches.set_yticks(middles, right)
        for side in (axes, matches):
            side.tick_params(axis="y", length=0)
            for label in side.get_yticklabels()[len(scored) :]:
                label.set_color("C5")
        axes.spines[["top", "left", "right"]].set_visible(False)
        matches.spines["right"].set_visible(False)
        axes.set_xlabel("weighted log likelihood ratio")
        title = f"{_wrapped(why.title, 95)}\nrank {why.rank}, score {why.score:.2f}"
        axes.set_title(title, pad=24)
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0.2)
    return figure
