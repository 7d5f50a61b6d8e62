"""The catalogue of the tables that other programs write. The manual's list is made from it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ontosim.io.preamble import COMMENT_MARKS, uncommented
from ontosim.io.roles import Places, Role, find_headings
from ontosim.io.rows import Row
from ontosim.io.source import Source


@dataclass(frozen=True)
class Layout:
    """How to recognise one program's table, and what its columns are.

    Args:
        name: The program or format, as the manual lists it.
        kind: ``annotations``, ``enrichment``, and so on.
        headings: It has a header with all of these, separated by commas. ``*`` is any text.
        columns: For each role, the column's number from 1, or its possible headings, the best
            first. A role that takes several columns takes all of them.
        shape: Or it has no header, and its first row matches this pattern, joined by tabs.
        preamble: Or a line at its top matches this pattern.
        suffixes: Or its name ends in one of these.
        format: The value of ``format=`` that forces it.
        comments: Every row that starts with one of these is a comment.
        width: A row with fewer cells is damaged.
    """

    name: str
    kind: str
    headings: str = ""
    columns: Mapping[str, str | int] = field(default_factory=dict)
    shape: str = ""
    preamble: str = ""
    suffixes: tuple[str, ...] = ()
    format: str = ""
    comments: tuple[str, ...] = ()
    width: int = 0

    def header_in(self, rows: list[Row]) -> int | None:
        """Which of the rows is this layout's header, if any."""
        wanted = self.headings.split(", ")
        for at, row in enumerate(rows if self.headings else []):
            if all(find_headings([name], uncommented(row)) for name in wanted):
                return at
        return None

    def is_headless(self, source: Source, rows: list[Row]) -> bool:
        """Whether the rows are of this layout, and have no header."""
        first = next((row for row in rows if not row.cells[0].startswith(COMMENT_MARKS)), rows[0])
        if self.shape and not re.match(self.shape, "\t".join(first.cells)[:2000]):
            return False
        return bool(self.shape)

    def places(self, roles: Sequence[Role], header: list[str], taken: Places) -> Places:
        """The columns of the roles that are not yet taken."""
        places: Places = {}
        used = {place for own in taken.values() for place in own}
        for role in roles:
            wanted = self.columns.get(role.name)
            if isinstance(wanted, int):
                found = [wanted - 1]
            else:
                found = find_headings(wanted.split(", "), header) if wanted else []
            if found := [place for place in found if place not in used]:
                places[role.name] = sorted(found) if role.several else found[:1]
        return places


LAYOUTS: list[Layout] = []


def layouts_of(kind: str) -> list[Layout]:
    return [layout for layout in LAYOUTS if layout.kind == kind]
