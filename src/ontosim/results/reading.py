"""``read_matrix``: any saved matrix back."""

from __future__ import annotations

import csv
import glob
import json
import os
from itertools import chain
from pathlib import Path

import numpy as np

from ontosim.errors import FileError, OntosimError, import_extra
from ontosim.io.numbers import parse_numbers
from ontosim.io.output import SETTINGS_PREFIX, unprotect
from ontosim.io.source import PathLike, Source
from ontosim.results.formats import settings_of
from ontosim.results.matrix import Matrix


def read_matrix(path: PathLike) -> Matrix:
    """Read a matrix saved as TSV, CSV, NPZ, Parquet or Zarr. A Zarr store stays on disk."""
    name = os.path.expanduser(path).rstrip("/")
    drafts = glob.glob(f"{glob.escape(name)}.*.partial")
    if name.endswith(".partial") or (drafts and not os.path.exists(name)):
        raise FileError(f"{path} is unfinished. Run the same job again, and it will resume.")
    source = Source(path)
    try:
        if not source.is_file:
            from ontosim.results.store import open_store

            return Matrix(*open_store(Path(name)))
        if source.head.startswith("PK\3\4"):
            return _npz(source)
        return _parquet(source) if source.head.startswith("PAR1") else _text(source)
    except (OntosimError, MemoryError):
        raise
    except Exception as error:  # Each format's library has error classes of its own.
        raise FileError(f"{path} is damaged, or is no matrix saved by ontosim: {error}") from error


def _npz(source: Source) -> Matrix:
    with source.raw() as file, np.load(file, allow_pickle=False) as saved:
        settings = settings_of(json.loads(saved["ontosim"].item()), "matrix", source.name)
        return Matrix(saved["values"], saved["rows"].tolist(), saved["columns"].tolist(), settings)


def _parquet(source: Source) -> Matrix:
    with source.raw() as file:
        table = import_extra("pyarrow.parquet", "pandas").ParquetFile(file).read()
    description = json.loads((table.schema.metadata or {}).get(b"ontosim", "{}"))
    settings = settings_of(description, "matrix", source.name)
    values = np.empty((table.num_rows, table.num_columns - 1), description["dtype"])
    for at, column in enumerate(table.columns[1:]):
        values[:, at] = column.to_numpy()
    return Matrix(values, table.column(0).to_pylist(), description["columns"], settings)


def _text(source: Source) -> Matrix:
    lines, settings = filter(str.strip, source.lines()), {}
    header = next(lines, "")
    if header.startswith(SETTINGS_PREFIX):
        settings = json.JSONDecoder().raw_decode(header, len(SETTINGS_PREFIX))[0]
        header = next(lines, "")
    shape, dtype = settings.pop("shape", None), settings.pop("dtype", "float64")
    separator = min("\t,;", key=lambda mark: (header + mark).index(mark))
    table = csv.reader(chain([header], lines), delimiter=separator)
    columns, rows, values = [unprotect(id) for id in next(table)[1:]], [], []
    for id, *cells in table:
        if len(cells) != len(columns):
            raise FileError(f"{source.name}: the row {id!r} has not {len(columns)} scores.")
        if separator == ";":
            problem = FileError(f"{source.name}: the row {id!r} has a cell that is no number.")
            cells = parse_numbers(cells, lambda *_, error=problem: error, optional=True)  # type: ignore[assignment]
        rows.append(unprotect(id))
        values.append(np.array(cells, dtype))
    if [len(rows), len(columns)] != shape if shape else not (rows and columns):
        raise FileError(f"{source.name} is cut off, or is no matrix.")
    return Matrix(np.array(values, dtype).reshape(len(rows), len(columns)), rows, columns, settings)
