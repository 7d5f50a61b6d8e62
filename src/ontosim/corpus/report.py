"""What became of the rows of an annotation file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

UNKNOWN, OBSOLETE = "unknown id", "obsolete id"
_STALE_SHARE = 0.005


@dataclass(frozen=True)
class Report:
    """Counts of rows. Those ``remapped`` are among the ``kept``."""

    kept: int = 0
    remapped: Mapping[str, int] = field(default_factory=dict)
    dropped: Mapping[str, int] = field(default_factory=dict)
    unresolved: tuple[str, ...] = ()
    """The unknown and obsolete ids of dropped rows."""

    @property
    def rows(self) -> int:
        return self.kept + sum(self.dropped.values())

    @property
    def different_releases(self) -> bool:
        """Whether any id is unknown, or more than one row in 200 has an outdated one."""
        stale = sum(self.remapped.values()) + self.dropped.get(OBSOLETE, 0)
        return UNKNOWN in self.dropped or stale > _STALE_SHARE * self.rows

    def __str__(self) -> str:
        parts = [f"{self.kept:,} of {self.rows:,} rows kept"]
        for what, counts in (("remapped", self.remapped), ("dropped", self.dropped)):
            if counts:
                reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
                parts.append(f"{sum(counts.values()):,} {what} ({reasons})")
        warning = " The annotations and the ontology look like different releases."
        return "; ".join(parts) + "." + (warning if self.different_releases else "")
