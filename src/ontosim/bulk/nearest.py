"""The best matches of one query."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from ontosim.bulk.jobs import Listed, threads_for
from ontosim.bulk.search import Hits, Search
from ontosim.engine.scorer import Scorer
from ontosim.engine.workers import require_count
from ontosim.errors import OntosimError


def find_nearest(
    scorer: Scorer,
    query: Listed,
    candidates: Listed,
    k: int,
    *,
    in_order: bool,
    leave_out: Iterable[str],
    workers: int | None,
) -> list[tuple[str, float]]:
    """The ids and scores of the ``k`` best candidates, best first. Ties go by id.

    Args:
        query: One item.
        in_order: The candidates are distinct and sorted by id, which saves sorting them.
        leave_out: Ids that are no answer, such as the query's own.
    """
    search = Search(require_count("k", k), None, scorer.distance)
    if not scorer.usable(query.items)[0]:
        raise OntosimError(f"The query {query.names[0]!r} has no concept to compare by.")
    items, ids = candidates.items, candidates.ids
    if not in_order:
        keys = [id or name for id, name in zip(ids, candidates.names, strict=True)]
        place = {key: at for at, key in enumerate(keys)}
        ids = sorted(place)
        items = items.take(np.array([place[id] for id in ids], np.int64))
    if not ids:
        return []
    scores = np.empty((1, len(ids)))
    with threads_for(scorer, workers, len(ids)) as threads:
        scorer.fill(query.items, items, scores, threads)
        for id in leave_out:
            at = bisect_left(ids, id)
            if at < len(ids) and ids[at] == id:
                scores[0, at] = np.nan
        hits = search.update(Hits.joined([]), scores, 0, threads)
    return [(ids[at], score) for at, score in zip(hits.columns, hits.scores.tolist(), strict=True)]
