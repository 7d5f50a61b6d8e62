"""Placing discs in a plane so that similar ones are near and none overlap."""

import numpy as np

from ontosim.arrays import Array

_MARGIN = 26
"""Room for a label below a disc."""


def spiral(count: int) -> Array:
    """Evenly spread points around the origin, as in a sunflower, within a radius of √count."""
    turn = np.arange(count)
    angle, radius = turn * np.pi * (3 - np.sqrt(5)), np.sqrt(turn + 0.5) * (count > 1)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _scale_classically(distances: Array) -> Array:
    """The two axes that keep most of the distances."""
    from scipy.linalg import eigh

    count, squares = len(distances), distances**2
    if count < 3:
        return spiral(count)
    centred = squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares
    return eigh(centred, subset_by_index=(count - 2, count - 1))[1][:, ::-1]


def pack_discs(distances: Array, radii: Array, box: Array) -> Array:
    """The centres of discs inside a box of the given width and height."""
    from scipy.spatial import KDTree

    count, points = len(radii), _scale_classically(distances)
    # Ranks keep the order along each axis and undo the crowding that many small groups cause.
    spread = (points.argsort(0, kind="stable").argsort(0) + 0.5) / count
    centres = spread * box + spiral(count) / np.sqrt(count)
    low, high = radii[:, None] + [2, 2], box - radii[:, None] - [2, _MARGIN]
    gap = 28 if count <= 16 else 6 if count < 150 else 1
    for _ in range(200):
        centres = centres.clip(low, np.maximum(low, high))
        a, b = KDTree(centres).query_pairs(2 * radii.max() + gap, output_type="ndarray").T
        apart = centres[a] - centres[b]
        length = np.hypot(*apart.T).clip(1e-6)
        overlap = (radii[a] + radii[b] + gap - length).clip(0)
        if not (overlap > 0.3).any():
            break
        push = apart * (overlap / length / (radii[a] + radii[b]))[:, None]
        np.add.at(centres, a, push * radii[b, None])
        np.subtract.at(centres, b, push * radii[a, None])
    return centres
