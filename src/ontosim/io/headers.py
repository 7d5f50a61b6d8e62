"""Telling a table's title and header from its data, and finding its columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ontosim.io.numbers import is_number

_ID = re.compile(r"[A-Za-z][\w.]*[:_]\d{2,}|\w+://\S+|\S+\.[nvasr]\.\d+|\d{8}-[nvasr]")
_HEADINGS = frozenset(
    "id ids identifier identifiers accession term terms word words gene genes symbol symbols "
    "concept concepts entity entities synset synsets name names label item items query protein "
    "proteins disease diseases go hpo left right first second a b x y source target from to "
    "column col v list".split()
)


class Row(NamedTuple):
    """The cells of one row, and the line of the file on which it starts."""

    line: int
    cells: list[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def text(self) -> str:
        return " ".join(self.cells)

    def like(self, place: int) -> list[str]:
        """The cells that are ids if the one at ``place`` is, and those that are not if not."""
        kind = looks_like_id(self.cell(place))
        return [cell for cell in self.cells if cell and looks_like_id(cell) == kind]


@dataclass(frozen=True)
class Column:
    """A column that a reader wants.

    It is found by one of its header ``names``, else as the first whose cells it ``accepts``.
    An ``optional`` column is found by name only.
    """

    role: str
    names: Sequence[str] = ()
    accepts: Callable[[str], bool] | None = None
    numeric: bool = False
    optional: bool = False

    def fits(self, cell: str) -> bool:
        if self.numeric:
            return is_number(cell)
        return bool(cell) and (self.accepts is None or self.accepts(cell))


def looks_like_id(cell: str) -> bool:
    return _ID.fullmatch(cell) is not None


def heading(cell: str) -> str:
    """The form in which header names are compared."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def name_columns(header: Sequence[str], columns: Sequence[Column]) -> dict[str, int]:
    """The places of the columns that the header names. Earlier names are preferred."""
    headings = [heading(cell) for cell in header]
    places: dict[str, int] = {}
    for column in columns:
        for name in map(heading, column.names):
            if name in headings and headings.index(name) not in places.values():
                places[column.role] = headings.index(name)
                break
    return places


def place_columns(
    header: Sequence[str], rows: list[Row], columns: Sequence[Column]
) -> dict[str, int]:
    """The places of all wanted columns, by name where possible and else by content."""
    width = max((len(row.cells) for row in rows), default=0)

    def share(column: Column, place: int) -> float:
        return sum(column.fits(row.cell(place)) for row in rows) / max(len(rows), 1)

    places = name_columns(header, columns)
    for column in columns:
        named = places.get(column.role)
        misnamed = named is not None and column.accepts and not share(column, named)
        if misnamed and any(share(column, place) > 0.5 for place in range(width)):
            del places[column.role]
    row_numbers = width > 1 and bool(header) and not header[0]
    # Columns whose content can be checked choose first; numbers follow what they belong to.
    for column in sorted(columns, key=lambda it: (it.numeric, it.accepts is None)):
        if column.role in places or column.optional:
            continue
        free = [p for p in range(row_numbers, width + len(columns)) if p not in places.values()]
        if column.numeric:
            free.sort(key=lambda place: place < max(places.values(), default=0))
        enough = max(share(column, place) for place in free) / 2
        places[column.role] = next(place for place in free if share(column, place) >= enough)
    # Content cannot tell two columns of one kind apart, so they keep the file's order.
    for one, other in pairwise(columns):
        if one.accepts and one.accepts is other.accepts and not name_columns(header, [one, other]):
            places[one.role], places[other.role] = sorted((places[one.role], places[other.role]))
    return places


def body_start(rows: list[Row], columns: Sequence[Column]) -> int:
    """How many rows stand above the data.

    A row is passed over only on evidence that it is no data. A mistyped id in the first row
    therefore stays, and is reported like any other.
    """
    wanted = [column for column in columns if not column.optional]
    places = place_columns([], rows, wanted)
    start, below_header = 0, False
    for at, row in enumerate(rows[:10]):
        fitting = [column.fits(row.cell(places[column.role])) for column in wanted]
        checked = [fit for fit, c in zip(fitting, wanted, strict=True) if c.accepts or c.numeric]
        below = rows[at + 1 :]
        if _is_header(row, columns, is_data=bool(checked) and all(checked)):
            start, below_header = at + 1, True
        elif (checked and all(checked)) or any(map(looks_like_id, row.cells)):
            break
        elif below_header or (len(row.cells) > 1 and any(map(_is_value, row.cells))):
            continue
        elif start == at and below and _is_title(row, below, wanted, places):
            start = at + 1
    return start


def _is_header(row: Row, columns: Sequence[Column], *, is_data: bool) -> bool:
    cells = [cell for cell in row.cells if cell]
    if any(_is_value(cell) for cell in cells):
        return row.cells == ["", *map(str, range(len(cells)))]  # pandas, with unnamed columns
    named = name_columns(row.cells, columns)
    if all(column.role in named for column in columns if not column.optional):
        # Gene symbols and words such as "A" or "NAME" are data unless they are the usual heading.
        return not is_data or all(len(cell) > 1 for cell in cells) or len(cells) > 1
    words = [re.findall(r"[^\W\d_]+", cell.casefold()) for cell in cells]
    checkable = any(column.accepts or column.numeric for column in columns)
    return checkable and not is_data and all(_HEADINGS.issuperset(w) and w for w in words)


def _is_value(cell: str) -> bool:
    """An id, even a mistyped one, or a number."""
    mistyped = re.fullmatch(r"\S*[:_ ]\S*\d{5}\S*", cell)
    return bool(mistyped) or looks_like_id(cell) or (is_number(cell) and not cell.isalpha())


def _is_title(row: Row, below: list[Row], wanted: Sequence[Column], places: dict[str, int]) -> bool:
    """Whether a row that holds no known id is unlike the rows below it."""
    body = below[len(below) // 2 :]
    usual = Counter(len(other.cells) for other in body).most_common(1)[0][0]
    phrase = " " in row.cells[0] or not row.cells[0][-1:].isalnum()
    if len(row.cells) == 1 and phrase and (usual > 1 or below[0].line > row.line + 1):
        return True
    for column in wanted:
        cell = row.cell(places[column.role])
        others = [other.cell(places[column.role]) for other in body]
        if column.numeric and cell and not is_number(cell) and not re.search(r"\d", cell):
            known = [c.fits(row.cell(places[c.role])) for c in wanted if c.accepts]
            if not (known and all(known)) and cell.lower() not in ("na", "nan", "n/a"):
                return True
        if all(map(looks_like_id, others)) and not (cell and column.accepts and column.fits(cell)):
            return not re.search(r"\d{4}", cell) or " " in cell
        if column.accepts and " " in cell and not any(" " in other for other in others):
            return not column.fits(cell) and (len(row.cells) > 1 or _is_wordy(cell))
    return False


def _is_wordy(cell: str) -> bool:
    words = re.findall(r"[^\W\d_]+", cell.casefold())
    return len(words) > 2 or not _HEADINGS.isdisjoint(words)
