"""Cosines that have the same bits in a pair, a list and a matrix."""

from collections.abc import Callable

import numpy as np

from ontosim import Array, Pairs
from ontosim_relatedness.bags import Sparse

_SCALE = 2.0**26


def _whole(vectors: Array) -> Array:
    """The vectors at length 2 ** 26, rounded to whole numbers.

    Every partial sum of a dot product is then a whole number below 2 ** 53, and so exact. That
    lets a matrix product add in whatever order it likes.
    """
    lengths = np.sqrt(np.square(vectors).sum(axis=1, keepdims=True))
    return np.rint(vectors * Pairs.divide(_SCALE, lengths))


def cosines(left: Sparse, right: Sparse, crossed: bool, embed: Callable[[Sparse], Array]) -> Array:
    """The cosines of the vectors that ``embed`` gives to bags of words. An empty bag scores 0."""
    rows, columns = np.diff(left.indptr) > 0, np.diff(right.indptr) > 0
    scores = np.zeros((len(rows), len(columns)) if crossed else len(rows))
    if not crossed:
        rows = columns = rows & columns
    if rows.any() and columns.any():
        a, b = _whole(embed(left[rows])), _whole(embed(right[columns]))
        dots, squares = (a @ b.T, np.outer) if crossed else (np.vecdot(a, b), np.multiply)
        lengths = np.sqrt(squares(np.vecdot(a, a), np.vecdot(b, b)))
        scores[np.ix_(rows, columns) if crossed else rows] = Pairs.divide(dots, lengths)
    return scores.clip(-1, 1).ravel()
