"""Matrices and searches that are computed block by block: to disk, or on a cluster."""

from __future__ import annotations

import hashlib
import json
import marshal
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.bulk.jobs import (
    BLOCK_SIDE,
    Listed,
    MatrixJob,
    NeighborJob,
    require_room_for_hits,
    run_job,
)
from ontosim.bulk.search import Hits, Search
from ontosim.engine.scorer import Items, Scorer
from ontosim.engine.sets import Sets
from ontosim.engine.workers import Workers
from ontosim.errors import OntosimError
from ontosim.io.progress import note
from ontosim.io.source import PathLike, Source
from ontosim.results.edges import Edges
from ontosim.results.matrix import Matrix
from ontosim.results.reading import read_matrix

_SMALLEST_SIDE = 64
_UNITS = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}


def block_side(scorer: Scorer, rows: Items, columns: Items, memory: int | str, client: Any) -> int:
    """The largest power of two whose block, a copy of it and its tables keep to the budget."""
    size = re.fullmatch(r"(\d+\.?\d*(?:e\+?\d+)?)\s*([kmgt]?)i?b?", str(memory).strip().lower())
    if not size or not float(size[1]):
        raise OntosimError(f"memory must be a size such as 500MB or 2GB, not {memory!r}.")
    cells = float(size[1]) * _UNITS[size[2]] / scorer.dtype.itemsize
    concepts = sum(len(items.compact[0]) for items in (rows, columns) if isinstance(items, Sets))
    side = BLOCK_SIDE
    while side > _SMALLEST_SIDE and (
        side * (2 * side + concepts) > cells or (client is not None and side * 4 > len(rows))
    ):
        side //= 2
    return side


def fill_on_cluster(job: MatrixJob, out: Array, workers: Workers, client: Any) -> None:
    for block, scores in run_job(job, job.tasks, workers, client):
        out[block] = scores


def write_store(
    job: MatrixJob,
    names: tuple[list[str], list[str]],
    settings: dict[str, Any],
    parameters: object,
    path: PathLike,
    workers: Workers,
    client: Any,
) -> Matrix:
    """Compute the blocks that an earlier, interrupted run of the same job has not."""
    from ontosim.results.store import Draft

    context = job.scorer.formula.context
    inputs = [settings, job.side, str(context.dtype), context.taxonomy.fingerprint, names]
    digest = hashlib.sha256(json.dumps(inputs).encode())
    _absorb(digest, [context.ic.by_node, job.rows, job.columns, parameters])
    shape = len(job.rows), len(job.columns)
    draft = Draft(path, digest.hexdigest()[:12], shape, context.dtype, job.side)
    tasks = [task for task in job.tasks if not draft.has(task)]
    if done := len(job.tasks) - len(tasks):
        note("Resuming %s: %d of %d blocks are done", path, done, len(job.tasks))
        workers.advance(shape[0] * shape[1] - sum(map(job.cells, tasks)))
    for block, scores in run_job(job, tasks, workers, client):
        draft.put(block, scores)
    draft.finish(*names, settings)
    return read_matrix(path)


def _absorb(digest: Any, value: Any) -> None:
    """Hash whatever could change a score, so that no run resumes from the blocks of another."""
    if isinstance(value, Sets):
        value = [value.members.bounds, value.members.items, value.weights]
    if isinstance(value, np.ndarray):
        digest.update(value.tobytes())
    elif isinstance(value, Mapping):
        _absorb(digest, list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            _absorb(digest, item)
    elif hasattr(value, "__code__"):
        digest.update(marshal.dumps(value.__code__, 2))
        _absorb(digest, [repr(cell.cell_contents) for cell in value.__closure__ or ()])
    else:
        is_file = isinstance(value, str | os.PathLike) and os.path.isfile(value)
        digest.update((Source(value).digest() if is_file else repr(value)).encode())


def find_neighbors(
    scorer: Scorer,
    chosen: Listed,
    search: Search,
    side: int,
    settings: dict[str, Any],
    workers: Workers,
    client: Any,
) -> Edges:
    """An item that is listed twice, even under two names, is searched for once."""
    keys = [id or name for id, name in zip(chosen.ids, chosen.names, strict=True)]
    first = {key: at for at, key in reversed(list(enumerate(keys)))}
    rows = np.array(sorted(first.values()), np.int64)
    columns = np.array([first[key] for key in sorted(first)], np.int64)
    require_room_for_hits(len(rows) * min(search.k or 0, len(rows)) * (search.threshold is None))
    left = chosen.items.take(rows)
    right = left if np.array_equal(rows, columns) else chosen.items.take(columns)
    job = NeighborJob(scorer, left, right, side, search, np.argsort(columns))
    parts: dict[int, Hits] = {}
    for task, hits in run_job(job, job.tasks, workers, client):
        parts[task.start] = hits
        require_room_for_hits(sum(len(part.rows) for part in parts.values()))
    hits, names = (
        Hits.joined([parts[start] for start in sorted(parts)]),
        np.array(chosen.names, object),
    )
    scores = hits.scores.astype(scorer.dtype)
    return Edges(names[rows[hits.rows]], names[columns[hits.columns]], scores, settings)
