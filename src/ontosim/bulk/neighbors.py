"""The best matches of every item of a list among the others."""

from __future__ import annotations

from numbers import Real
from typing import Any

from ontosim.bulk import blocks
from ontosim.bulk.jobs import Listed, threads_for
from ontosim.bulk.search import Search
from ontosim.engine.scorer import Scorer
from ontosim.engine.workers import require_count
from ontosim.errors import OntosimError
from ontosim.results.edges import Edges


def find_neighbors(
    scorer: Scorer,
    listed: Listed,
    settings: dict[str, Any],
    *,
    k: int | None,
    threshold: float | None,
    workers: int | None,
    memory: int | str,
    client: Any,
) -> Edges:
    """Each item's best ``k``, or all that reach the threshold, or both. Ties go by id."""
    if k is None and threshold is None:
        raise OntosimError("neighbors needs k, a threshold, or both.")
    if threshold is not None and not (isinstance(threshold, Real) and threshold == threshold):
        raise OntosimError(f"threshold must be a number, not {threshold!r}.")
    k = None if k is None else require_count("k", k)
    threshold = None if threshold is None else float(threshold)
    search = Search(k, threshold, scorer.distance)
    side = blocks.block_side(scorer, listed.items, listed.items, memory, client)
    settings = settings | {"k": k, "threshold": threshold}
    with threads_for(scorer, workers, len(listed.ids) ** 2) as threads:
        return blocks.find_neighbors(scorer, listed, search, side, settings, threads, client)
