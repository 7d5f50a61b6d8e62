"""A matrix as a heatmap, with similar rows and columns side by side."""

from collections.abc import Callable

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

from ontosim.analysis.clustering import cluster
from ontosim.arrays import Array
from ontosim.errors import LimitError, OntosimError
from ontosim.pictures.style import method, short
from ontosim.results.matrix import Matrix

_NAMED, _MOST = 120, 5000
"""How many rows can have labels, and how many can be drawn."""


def _arrange(matrix: Matrix, values: Array) -> tuple[Array, Array, Array]:
    """The order of the rows, that of the columns, and the rows' linkage."""
    if matrix.rows != matrix.columns:
        profiles = np.nan_to_num(values, posinf=values.max(initial=0, where=np.isfinite(values)))
        trees = [
            hierarchy.linkage(p, "average") if len(p) > 1 else None for p in (profiles, profiles.T)
        ]
        rows, columns = (np.zeros(1, int) if t is None else hierarchy.leaves_list(t) for t in trees)
        return rows, columns, np.zeros((0, 4))
    blank = np.isnan(values.diagonal())
    kept = np.flatnonzero(~blank)
    ids = [matrix.rows[at] for at in kept]
    clustering = cluster(Matrix(values[np.ix_(kept, kept)], ids, ids, matrix.settings), k=1)
    order = np.concatenate([kept[clustering.order], np.flatnonzero(blank)])
    return order, order, clustering.linkage


def _branches(linkage: Array) -> list[list[tuple[float, float]]]:
    """SciPy's own dendrogram recurses, and fails on the deep trees that tied scores give."""
    heights = [0.0] * (len(linkage) + 1)
    places = np.argsort(hierarchy.leaves_list(linkage)).tolist()
    lines = []
    for a, b, height in zip(*linkage[:, :2].astype(int).T, linkage[:, 2], strict=True):
        lines.append(
            [
                (heights[a], places[a]),
                (height, places[a]),
                (height, places[b]),
                (heights[b], places[b]),
            ]
        )
        heights.append(height)
        places.append((places[a] + places[b]) / 2)
    return lines


def draw(matrix: Matrix, label: Callable[[str], str]) -> Figure:
    if max(matrix.shape) > _MOST:
        raise LimitError(f"A heatmap has at most {_MOST:,} rows and columns. Draw a part.")
    values = np.asarray(matrix, float)
    if np.isnan(values).all():
        raise OntosimError("There is nothing to draw: the matrix has no scores.")
    rows, columns, linkage = _arrange(matrix, values)
    height, width = (
        float(np.clip(0.16 * n, 1.6, 0.11 * _NAMED)) if n <= _NAMED else 8 for n in values.shape
    )
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1))
    distance = matrix.settings.get("distance")
    shades = colormaps["Blues_r" if distance else "Blues"].with_extremes(bad="#d9d9d9")
    image = axes.imshow(
        values[np.ix_(rows, columns)],
        shades,
        vmin=values.min(initial=0, where=np.isfinite(values)),
        vmax=matrix.settings.get("upper_bound"),
        aspect="auto",
        interpolation="nearest",
    )
    axes.yaxis.tick_right()
    for axis, ids, order, turn in (
        (axes.yaxis, matrix.rows, rows, 0),
        (axes.xaxis, matrix.columns, columns, 90),
    ):
        named = order if len(order) <= _NAMED else order[:0]
        axis.set_ticks(
            range(len(named)), [short(label(ids[at])) for at in named], rotation=turn, size=7
        )
    axes.tick_params(length=0)
    if len(linkage):
        tree = figure.add_axes((-0.85 / width, 0, 0.8 / width, 1), ylim=axes.get_ylim())
        tree.add_collection(LineCollection(_branches(linkage), colors="#4a5563", linewidths=0.7))
        tree.set_xlim(1.03 * linkage[:, 2].max() or 1, 0)
        tree.set_axis_off()
    bar = figure.add_axes((0, 1 + 0.12 / height, 1.5 / width, 0.09 / height))
    figure.colorbar(image, bar, orientation="horizontal", ticklocation="top")
    bar.set_title(method(matrix.settings), size=9, loc="left")
    return figure
