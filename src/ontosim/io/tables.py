"""The one reader of lists and tables, however people saved them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ontosim.arrays.strings import is_several
from ontosim.errors import FileError
from ontosim.io.headers import (
    Column,
    Row,
    body_start,
    looks_like_id,
    name_columns,
    place_columns,
)
from ontosim.io.numbers import parse_numbers
from ontosim.io.output import unprotect
from ontosim.io.progress import note
from ontosim.io.source import Source

_SAMPLE = 200
_WHOLE_LINE = "\0"
_SEPARATORS = ("\t", ";", ",", "|", _WHOLE_LINE, " ")


@dataclass(frozen=True)
class Table:
    """The rows of data, and where in them each wanted column lies."""

    source: Source
    separator: str
    header: list[str]
    rows: list[Row]
    places: dict[str, int]

    def __contains__(self, role: str) -> bool:
        return role in self.places

    def cells(self, role: str, *, optional: bool = False) -> list[str]:
        """One column. An empty cell is an error unless the column is ``optional``."""
        place = self.places.get(role)
        found = [row.cell(place) if place is not None else "" for row in self.rows]
        if not optional and "" in found:
            raise self.error(found.index(""), f"the {role} is missing.")
        return found

    def numbers(self, role: str, *, counts: bool = False, optional: bool = False) -> list[float]:
        """One column as numbers."""
        cells = self.cells(role, optional=optional)
        return parse_numbers(
            cells, self.error, counts=counts, optional=optional, dot_is_usual=self.separator != ";"
        )

    def error(self, row: int, problem: str) -> FileError:
        return self.source.error(self.rows[row].line, problem)


def read_table(given: object, columns: Sequence[Column], *, ragged: bool = False) -> Table:
    """Find the separator, the header if there is one, and the wanted columns.

    Unless the table is ``ragged``, a row with more cells than the header is an error.
    """
    source = Source.of(given)
    text = source.text()
    if re.match(r"\s*<(!doctype html|html)", text, re.IGNORECASE):
        raise FileError(f"{source.name} is a web page, not a table.")
    wanted = [column for column in columns if not column.optional]
    separator = max(_SEPARATORS, key=lambda separator: _quality(text, separator, wanted))
    rows = list(_rows(text, separator, source.error))
    comments = [row for row in rows[:_SAMPLE] if _is_comment(row, wanted)]
    rows = [row for row in rows if not _is_comment(row, wanted)]
    start = body_start(rows[:_SAMPLE], columns)
    above, rows = rows[:start], rows[start:]
    if not rows:
        raise FileError(f"{source.name} has no rows of data.")
    header = _header(above, comments, rows, columns)
    if above and (len(above) > 1 or len(header) < 2):
        note("%s: passed over the heading %r", source.short_name, above[0].text[:60])
    # Files that were joined end to end repeat their header.
    rows = [row for row in rows if row.cells != header]
    places = place_columns(header, rows[:_SAMPLE], columns)
    table = Table(source, separator, header, rows, places)
    if not ragged:
        _check_widths(table, wanted)
    return table


def frame_table(source: Source, columns: Sequence[Column]) -> Table:
    """The same for a DataFrame. A list in a cell becomes its items with ``|`` between them."""

    def text(cell: object) -> str:
        return "|".join(map(str, cell)) if is_several(cell) else str(cell).strip()

    frame = source.value.astype(object).where(source.value.notna(), "")
    if frame.index.name is not None:
        frame = frame.reset_index(allow_duplicates=True)
    header = list(map(str, frame.columns))
    rows = [Row(n, [*map(text, cells)]) for n, cells in enumerate(frame.itertuples(index=False), 1)]
    return Table(source, "", header, rows, place_columns(header, rows[:_SAMPLE], columns))


def read_list(given: object, names: Sequence[str], known: Callable[[str], bool]) -> list[str]:
    """A list of ids: one on each line, a column of a table, or all on one line."""
    table = read_table(given, [Column("id", names, known)], ragged=True)
    first = table.rows[0]
    if len(table.rows) == 1 and len(table.header) <= 1:
        return first.like(table.places["id"])
    return table.cells("id")


def _rows(text: str, separator: str, error: Callable[[int, str], Exception]) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    last = 0
    try:
        for cells in reader:
            line, last = last + 1, reader.line_num
            if line < last and text.count('"') % 2:
                raise error(line, "a quotation mark is never closed.")
            cells = [unprotect(cell.strip().strip("\u200b\ufeff")) for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells and (cells[1:] or cells[0].strip(",;|")):
                yield Row(line, cells)
    except csv.Error as problem:
        raise error(last + 1, f"{problem}.") from problem


def _quality(text: str, separator: str, wanted: Sequence[Column]) -> tuple[float, ...]:
    """A separator is best if it shows a header, gives cells of the wanted kinds and splits rows."""
    try:
        found = _rows(text[: 2**20], separator, lambda line, problem: ValueError(problem))
        rows = list(islice((row for row in found if not _is_comment(row, wanted)), _SAMPLE))
    except ValueError:
        return ()
    if not rows:
        return ()
    places = place_columns([], rows, wanted)
    wide = [row for row in rows if len(row.cells) >= len(wanted)]
    fitting = sum(column.fits(row.cell(places[column.role])) for row in wide for column in wanted)
    named = any(
        len(row.cells) > 1 and len(name_columns(row.cells, wanted)) == len(wanted) and below
        for row, below in zip(rows[:5], (len(row.cells) > 1 for row in rows[1:]), strict=False)
    )
    if separator != " ":
        split = sum(len(row.cells) > 1 for row in rows)
        return named, fitting, len(rows) // 2 + 0.5 if separator == _WHOLE_LINE else split
    # Labels have spaces in them, so a space separates only ids, or rows that agree in length.
    body = rows[len(rows) // 2 :]
    of_ids = all(looks_like_id(row.cell(places[wanted[0].role])) for row in body)
    agreed = len({len(row.cells) for row in body}) == 1
    known = len(wanted) > 1 or all(map(wanted[0].fits, rows[-1].cells))
    return (named and len(wanted) > 1, fitting, -1) if of_ids or (agreed and known) else ()


def _is_comment(row: Row, wanted: Sequence[Column]) -> bool:
    first = row.cells[0]
    return first.startswith(("#", "!", "```")) and not (
        wanted[0].accepts and wanted[0].accepts(first)
    )


def _header(
    above: list[Row], comments: list[Row], rows: list[Row], columns: Sequence[Column]
) -> list[str]:
    """The row just above the data, even if it is written as a comment."""
    width = Counter(len(row.cells) for row in rows[:_SAMPLE]).most_common(1)[0][0]
    for row in sorted(above + comments, reverse=True):
        cells = [row.cells[0].lstrip("#! "), *row.cells[1:]]
        if row.line < rows[0].line and name_columns(cells, columns):
            named = all(r.cells[0].isdigit() or r.cells[0] == r.cell(1) for r in rows[:_SAMPLE])
            if len(cells) == width - 1 and named and (cells[1:] or rows[0].cells[0] == "1"):
                return ["", *cells]  # R writes no heading above its row names.
            if len(cells) > 1 or width == 1:
                return cells
    return above[-1].cells if above and len(above[-1].cells) >= width else []


def _check_widths(table: Table, wanted: Sequence[Column]) -> None:
    """Catch a separator inside a value, above all a decimal comma in a comma-separated file."""
    last = max(table.places[column.role] for column in wanted)
    for number, row in enumerate(table.rows):
        spills = table.separator == "," and (row.cell(last) + "." + row.cell(last + 1))
        split_number = spills and not table.header and re.fullmatch(r"\d+\.\d+", spills)
        if len(row.cells) > len(table.header) > 0 or (split_number and wanted[-1].numeric):
            raise table.error(
                number,
                f"too many cells. Put quotation marks around values with {table.separator!r} "
                "in them, or name every column in a header.",
            )
