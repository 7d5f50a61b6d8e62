"""Hierarchical clustering of a matrix."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.engine.workers import require_count
from ontosim.errors import OntosimError, unknown_name
from ontosim.io import limits
from ontosim.plugins.decorators import require_range
from ontosim.results.matrix import Matrix

METHODS = ("average", "complete", "single", "weighted", "ward")


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """``labels[i]`` is the cluster of ``ids[i]``. Clusters are numbered from 1, largest first."""

    ids: list[str]
    labels: Array
    linkage: Array
    """In the form that SciPy's ``dendrogram`` takes."""
    order: Array
    """The places of the ids, with similar ones side by side."""
    settings: dict[str, Any]

    @property
    def groups(self) -> dict[int, list[str]]:
        groups: dict[int, list[str]] = {label: [] for label in sorted(set(self.labels.tolist()))}
        for id, label in zip(self.ids, self.labels.tolist(), strict=True):
            groups[label].append(id)
        return groups

    def __repr__(self) -> str:
        return f"<Clustering: {len(self.ids):,} ids in {len(self.groups):,} clusters>"


def cluster(
    matrix: Matrix, *, k: int | None = None, threshold: float | None = None, method: str = "average"
) -> Clustering:
    """Cluster the rows of a square matrix into at most ``k`` clusters, or down to a ``threshold``.

    The threshold is a similarity on the scale 0 to 1 of ``Matrix.distances``, by default 0.5.
    For a distance measure it is a distance, and has no default.
    """
    from scipy.cluster import hierarchy

    is_distance, count = bool(matrix.settings.get("distance")), len(matrix)
    if method not in METHODS:
        raise unknown_name("method of linkage", method, METHODS)
    if k is not None and threshold is not None:
        raise OntosimError("Give k or a threshold, not both.")
    if k is None and threshold is None:
        if is_distance:
            raise OntosimError(
                f"{matrix.settings['measure']} is a distance. Give k or a threshold."
            )
        threshold = 0.5
    if threshold is None:
        cut, criterion = float(require_count("k", k)), "maxclust"
    else:
        require_range("threshold", threshold, 0, np.inf if is_distance else 1)
        cut, criterion = threshold if is_distance else 1 - threshold, "distance"
    if not count:
        raise OntosimError("There is nothing to cluster: the matrix has no rows.")
    limits.require_memory(32 * count**2, f"Clustering {count:,} items", "Cluster fewer.")

    # Linkage breaks ties by place, so going by id makes the order of the request irrelevant.
    by_id = np.argsort(np.array(matrix.rows, object), kind="stable")
    square = matrix.distances()[np.ix_(by_id, by_id)]
    linkage, raw, order = np.zeros((0, 4)), np.ones(1, int), np.zeros(1, int)
    if count > 1:
        linkage = hierarchy.linkage(square[~np.tri(count, dtype=bool)], method)
        joined = linkage[:, :2]
        joined[joined < count] = by_id[joined[joined < count].astype(int)]
        raw, order = hierarchy.fcluster(linkage, cut, criterion), hierarchy.leaves_list(linkage)
    rank = np.argsort(np.argsort(-np.bincount(raw), kind="stable"))
    settings = matrix.settings | {"method": method, "k": k, "threshold": threshold}
    return Clustering(matrix.rows, rank[raw] + 1, linkage, order, settings)
