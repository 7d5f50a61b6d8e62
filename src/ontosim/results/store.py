"""Zarr stores: a group with the arrays ``values``, ``rows`` and ``columns``.

A store is written beside its final name and moved there when it is whole. Until then it has no
description, and a file in ``done`` marks each finished block.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import slices
from ontosim.errors import FileError, LimitError, import_extra
from ontosim.io.limits import size_text
from ontosim.io.output import check_writable, writing
from ontosim.io.source import PathLike
from ontosim.results.formats import settings_of, stamp

zarr = import_extra("zarr", "zarr")
_CHUNK = 1024

Block = tuple[slice, slice]


class Draft:
    """An unfinished store. The same ``key`` finds it again after an interruption."""

    def __init__(
        self, path: PathLike, key: str, shape: tuple[int, int], dtype: Any, side: int
    ) -> None:
        self._target = check_writable(path).resolve()
        self._refuse_to_replace_strangers()
        self._folder = self._target.with_name(f"{self._target.name}.{key}.partial")
        self._done, self._side = self._folder / "done", side
        size, free = (
            shape[0] * shape[1] * dtype.itemsize,
            shutil.disk_usage(self._target.parent).free,
        )
        with writing(self._target):
            if not self._done.exists():
                if size > 10 * free:  # Scores compress, but not tenfold.
                    raise LimitError(
                        f"The matrix takes {size_text(size)} before compression, and the disk has "
                        f"{size_text(free)} free. Use neighbors to keep only the best scores."
                    )
                group = zarr.open_group(self._folder, mode="w")
                chunks = (min(side, _CHUNK),) * 2
                group.create_array(
                    "values", shape=shape, dtype=dtype, chunks=chunks, fill_value=np.nan
                )
                self._done.mkdir()
            self._values = zarr.open_array(self._folder / "values", mode="r+")

    def _refuse_to_replace_strangers(self) -> None:
        target, marker = self._target, self._target / "zarr.json"
        ours = marker.is_file() and b'"ontosim matrix"' in marker.read_bytes()
        if target.exists() and not ours and (target.is_file() or any(target.iterdir())):
            raise FileError(f"{target} exists and is no matrix of ontosim. Choose another name.")

    def _marker(self, block: Block) -> Path:
        return self._done / f"{block[0].start // self._side}-{block[1].start // self._side}"

    def has(self, block: Block) -> bool:
        return self._marker(block).exists()

    def put(self, block: Block, scores: Array) -> None:
        with writing(self._target):
            self._values[block] = scores
            self._marker(block).touch()

    def finish(
        self, rows: Sequence[str], columns: Sequence[str], settings: Mapping[str, Any]
    ) -> None:
        with writing(self._target):
            group = zarr.open_group(self._folder, mode="r+")
            for name, ids in (("rows", rows), ("columns", columns)):
                array = group.create_array(name, shape=(len(ids),), dtype=str, overwrite=True)
                array[:] = np.array(ids, np.dtypes.StringDType())
            group.attrs.update(stamp("matrix", settings))
            self._refuse_to_replace_strangers()
            replaced = self._folder.with_suffix(".replaced")
            if self._target.exists():
                self._target.rename(replaced)
            self._folder.rename(self._target)
            for leftover in (self._target / "done", replaced):
                shutil.rmtree(leftover, ignore_errors=True)


def save_store(
    path: PathLike, values: Any, rows: list[str], columns: list[str], settings: Mapping[str, Any]
) -> None:
    draft = Draft(path, os.urandom(6).hex(), values.shape, values.dtype, _CHUNK)
    for part in slices(len(rows), _CHUNK):
        draft.put((part, slice(0, len(columns))), values[part])
    draft.finish(rows, columns, settings)


def open_store(path: Path) -> tuple[Any, list[str], list[str], dict[str, Any]]:
    """The values, still on disk, the ids of the rows and of the columns, and the settings."""
    group = zarr.open_group(path, mode="r")
    settings = settings_of(dict(group.attrs), "matrix", path)
    return group["values"], group["rows"][:].tolist(), group["columns"][:].tolist(), settings
