"""Scores against ratings, one panel for each measure."""

import math

import numpy as np
from matplotlib.figure import Figure

from ontosim.analysis.evaluation import Evaluation
from ontosim.pictures.style import BLUE, GREY, short


def draw(evaluation: Evaluation) -> Figure:
    columns = min(len(evaluation), 3)
    rows = math.ceil(len(evaluation) / columns)
    figure = Figure(figsize=(2.7 * columns, 2.7 * rows))
    figure.set_layout_engine("constrained", hspace=0.08)
    for at, result in enumerate(evaluation, 1):
        axes = figure.add_subplot(rows, columns, at)
        good = np.isfinite(result.scores) & np.isfinite(evaluation.ratings.values)
        ratings, scores = evaluation.ratings.values[good], result.scores[good]
        if result.auc is not None:
            levels = np.unique(ratings)
            axes.boxplot(
                [scores[ratings == level] for level in levels], showfliers=False, widths=0.5
            )
            axes.set_xticks(range(1, len(levels) + 1), [f"{level:g}" for level in levels])
            summary = f"AUC {result.auc}"
        else:
            axes.scatter(
                ratings, scores, 14, BLUE, alpha=min(0.8, 8 / len(scores) ** 0.5), linewidths=0
            )
            if np.ptp(ratings):
                ends = np.array([ratings.min(), ratings.max()])
                axes.plot(
                    ends, np.polyval(np.polyfit(ratings, scores, 1), ends), color=GREY, zorder=0
                )
            summary = f"Pearson {result.pearson.value:.3f}, Spearman {result.spearman.value:.3f}"
        axes.set_title(f"{short(result.measure)}, {short(result.ic)} IC\n{summary}", size=8.5)
        axes.set(
            xlabel=f"rating ({len(scores):,} pairs of {short(evaluation.ratings.name, 24)})",
            ylabel="score",
        )
        axes.spines[["top", "right"]].set_visible(False)
    return figure
