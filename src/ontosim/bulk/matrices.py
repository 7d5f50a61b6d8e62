"""Whole matrices: in memory, on a cluster or into a Zarr store."""

from __future__ import annotations

from typing import Any

import numpy as np

from ontosim.bulk import blocks
from ontosim.bulk.jobs import Listed, MatrixJob, threads_for
from ontosim.engine.scorer import Scorer
from ontosim.io import limits
from ontosim.io.source import PathLike
from ontosim.results.formats import MATRIX_FORMATS, output_format
from ontosim.results.matrix import Matrix


def score_matrix(
    scorer: Scorer,
    rows: Listed,
    columns: Listed,
    settings: dict[str, Any],
    *,
    out: PathLike | None,
    workers: int | None,
    memory: int | str,
    client: Any,
) -> Matrix:
    """All rows against all columns. Passing one object as both lets symmetry halve the work."""
    to_store = out is not None and output_format(out, MATRIX_FORMATS) == ".zarr"
    names, shape = (list(rows.names), list(columns.names)), (len(rows.names), len(columns.names))
    side = blocks.block_side(scorer, rows.items, columns.items, memory, client)
    job = MatrixJob(scorer, rows.items, columns.items, side)
    with threads_for(scorer, workers, shape[0] * shape[1]) as threads:
        if out is not None and to_store:
            function = scorer.formula.measure.function
            return blocks.write_store(job, names, settings, function, out, threads, client)
        limits.require_memory(
            shape[0] * shape[1] * scorer.dtype.itemsize,
            f"A {shape[0]:,} x {shape[1]:,} matrix of {scorer.dtype}",
            "Write it to a .zarr store, use float32, or keep only the best with neighbors.",
        )
        values = np.empty(shape, scorer.dtype)
        if client is None:
            scorer.fill(rows.items, columns.items, values, threads)
        else:
            blocks.fill_on_cluster(job, values, threads, client)
    matrix = Matrix(values, *names, settings)
    if out is not None:
        matrix.save(out)
    return matrix
