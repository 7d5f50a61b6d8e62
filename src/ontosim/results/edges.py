"""Results of searches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ontosim.arrays import Array
from ontosim.errors import import_extra
from ontosim.io.source import PathLike
from ontosim.results.columns import save_columns


class Match(NamedTuple):
    """One answer of ``nearest``."""

    id: str
    label: str
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class Edges:
    """Each item's neighbours, best first: three aligned arrays."""

    left: Array
    right: Array
    scores: Array
    settings: dict[str, Any]

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[tuple[str, str, float]]:
        return zip(self.left, self.right, self.scores.tolist(), strict=True)

    def __repr__(self) -> str:
        return f"<Edges: {len(self):,} by {self.settings['measure']}>"

    @property
    def columns(self) -> dict[str, Array]:
        return {"left": self.left, "right": self.right, "score": self.scores}

    def to_pandas(self) -> Any:
        frame = import_extra("pandas", "pandas").DataFrame(self.columns)
        frame.attrs.update(self.settings)
        return frame

    def save(self, path: PathLike) -> None:
        """Write TSV, CSV, NPZ or Parquet, as the name says, with the settings."""
        save_columns(path, self.columns, self.settings)
