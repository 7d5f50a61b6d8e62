"""Hierarchies in which each row has a whole route from the top: as ``A > B > C``, or in columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from ontosim.backends.edges import one_form, whole_numbers
from ontosim.io import limits
from ontosim.io.cells import heading, is_missing
from ontosim.io.rows import Row, read_rows
from ontosim.io.source import Source
from ontosim.io.tables import Columns, Role, Table, read_table
from ontosim.taxonomy.records import Concept, Edge, Record

_NUMBERED = re.compile(
    r"([a-z]*(?:level|lvl|tier|cat|category|rank|hierarchy)|l|lv)(\d\d?)((?:name|label|title)?)"
)
_RANKS = "domain superkingdom kingdom phylum class order family subfamily tribe genus species"
# Headings that name levels, each list from the top down.
_LADDERS = [
    _RANKS.split(),
    "department maincategory category subcategory subsubcategory subsubsubcategory".split(),
    "sector industrygroup industry subindustry".split(),
    "section division group class subclass".split(),
    "segment family class commodity brick".split(),
    "domain field subfield topic subtopic".split(),
]

PATH = Role("path", ["full path", "category path", "breadcrumb*", "lineage"])
LEVEL = Role("level", [_NUMBERED, *(name for names in _LADDERS for name in names)], several=True)
_ID = Role("id", ["code", "category id", "unique id", "concept id", "tax id"], optional=True)
_DEFINITION = Role("definition", ["description"], optional=True)

# Before a number, as in ">50 kg", an arrow is part of a name.
_ARROW = re.compile(r"-?>++(?![\d=])|[\u203a\u00bb\u2192]")
_MARKS = [_ARROW, *(re.compile(re.escape(mark)) for mark in (">", "::", "|", ";", "\\", "/"))]
_WITH_ID = re.compile(r"(\S+?)(?:\s++[-\u2013\u2014]|\s*+:)\s++(.+)")

Path = tuple[str, ...]


class Route(NamedTuple):
    """One row: the names from the top down, and what it says of the last."""

    line: int
    id: str
    path: Path
    definition: str = ""


@dataclass
class _Place:
    spellings: Counter[str] = field(default_factory=Counter)
    id: str = ""
    path: str = ""
    definition: str = ""


def level_places(look: Table) -> list[int]:
    """The columns whose headings name two or more levels, from the top down."""
    headings = [heading(cell) for cell in look.header]
    if any(cell in look.header for row in look.sample for cell in row.cells if cell):
        return []  # The first row is an edge, such as l1,l2.
    numbered = [
        (found, at) for at, name in enumerate(headings) if (found := _NUMBERED.fullmatch(name))
    ]
    if len(numbered) > 1:
        # Where a level has a code and a name, the names make the path.
        named = [(found, at) for found, at in numbered if found[3]]
        by_number = {int(found[2]): at for found, at in [*numbered, *named]}
        return [by_number[number] for number in sorted(by_number)] if len(by_number) > 1 else []
    ladders = ([headings.index(name) for name in names if name in headings] for names in _LADDERS)
    longest = max(ladders, key=len)
    return longest if len(longest) > 1 else []


def from_levels(look: Table, columns: Columns) -> Iterator[Record]:
    chosen = {"level": [place + 1 for place in level_places(look)], **columns}
    table = read_table(look.source, [LEVEL, _ID, _DEFINITION], columns=chosen)
    places = table.places_of("level")
    # A taxon may lack a rank. Elsewhere, people leave out what the row above has said already.
    headings = {heading(cell) for cell in table.header}
    repeats = len(headings.intersection(_RANKS.split())) < 3
    paths, above = [], [""] * len(places)
    for number, row in enumerate(table.rows):
        names = ["" if is_missing(name := row.cell(place)) else name for place in places]
        if not any(names):
            raise table.error(number, "the row has no level.")
        first = next(at for at, name in enumerate(names) if name)
        above = above[:first] + names[first:] if repeats else names
        paths.append(tuple(filter(None, above)))
    return _from_table(table, paths)


def has_paths(look: Table) -> bool:
    """Whether many of the first rows have arrows, and not as the brackets of an IRI."""
    texts = [row.text for row in look.sample]
    with_arrow = sum(bool(_ARROW.search(text)) and "<" not in text for text in texts)
    return 4 * with_arrow > len(texts)


def from_paths(look: Table, columns: Columns) -> Iterator[Record]:
    if _is_plain_list(look) and not columns:
        return _from_lines(look.source)
    chosen = dict(columns)
    if "path" not in look:
        width = max(len(row.cells) for row in look.sample)
        arrows = [
            sum(bool(_ARROW.search(row.cell(at))) for row in look.sample) for at in range(width)
        ]
        chosen["path"] = arrows.index(max(arrows)) + 1
        if width == 2 and not look.header:
            chosen.setdefault("id", 2 if chosen["path"] == 1 else 1)
    table = read_table(look.source, [PATH, _ID, _DEFINITION], columns=chosen)
    texts = table.cells("path")
    if not table.header and len(texts) > 1 and _is_heading(texts[0]):
        table = read_table(look.source, [PATH, _ID, _DEFINITION], columns=chosen, header=True)
    return _from_table(table, _split(table.cells("path")))


def _is_plain_list(look: Table) -> bool:
    """Names have commas in them, so a text is a table only if its rows are all cut alike."""
    source = look.source
    if source.path is None or source.head.startswith("PK\3\4") or len(look.header) > 1:
        return False
    if not look.separator.strip(" "):
        return True
    rows = list(islice(read_rows(source, look.separator), 1000))
    first = next((at for at, row in enumerate(rows) if _ARROW.search(row.text)), 0)
    rows = rows[first:]
    is_even = len({len(row.cells) for row in rows}) == 1 and len(rows[0].cells) > 1
    # A comma in the name of the top would leave the same first cell in every row.
    has_ids = all(len({row.cell(place) for row in rows}) == len(rows) for place in (0, 1))
    is_prose = look.separator == "," and all(", " in line for line in source.head.splitlines()[-2:])
    return not is_even or (is_prose and not (has_ids and len(rows) > 2))


def _is_heading(text: str) -> bool:
    return bool(PATH.named_in([text])) or heading(text) in ("category", "categories", "taxonomy")


def _from_lines(source: Source) -> Iterator[Record]:
    """A path on each line, perhaps after an id, as in ``5 - Pets > Cats``."""
    rows = [row for row in read_rows(source, "") if not re.match(r"#+(\s|$)", row.text)]
    found = [_WITH_ID.fullmatch(row.text) for row in rows]
    if 2 * len({match[1] for match in found if match}) <= len(rows):
        paths = _split([row.text for row in rows])
        routes = [Route(row.line, "", path) for row, path in zip(rows, paths, strict=True)]
        return _records(source, routes[_titles(rows, paths) :])
    lines, ids, texts = [], [], []
    for row, match in zip(rows, found, strict=True):
        if match:
            lines.append(row.line)
            ids.append(match[1])
            texts.append(match[2])
        elif lines or _ARROW.search(row.text):  # Any other line above the first id is a title.
            raise source.error(row.line, "expected an id and a path, as in the other lines.")
    return _records(source, list(map(Route, lines, ids, _split(texts))))


def _titles(rows: list[Row], paths: list[Path]) -> int:
    """How many of the first lines are headings, or titles that a blank line sets off."""
    tops = {path[0] for path in paths if len(path) > 1}
    count = 0
    for at, (row, after) in enumerate(pairwise(rows)):
        if len(paths[at]) > 1 or row.text in tops:
            break
        is_set_off = after.line - row.line > rows[-1].line - rows[-2].line
        if is_set_off or _is_heading(row.text) or row.text.startswith("#"):
            count = at + 1
    return count


def _split(texts: list[str]) -> list[Path]:
    """Cut at the first of the marks that many paths have. The others are part of a name."""
    counts = [sum(bool(mark.search(text)) for text in texts) for mark in _MARKS]
    mark = next(mark for mark, n in zip(_MARKS, counts, strict=True) if 2 * n >= max(counts))
    return [tuple(filter(None, map(str.strip, mark.split(text)))) for text in texts]


def _from_table(table: Table, paths: list[Path]) -> Iterator[Record]:
    ids = whole_numbers(table.cells("id", optional=True))
    definitions = table.cells("definition", optional=True)
    # Where several ids share a path, the rows are things in the categories, such as products.
    is_shared = len(set(paths)) < len(set(zip(ids, paths, strict=True)))
    if is_shared and table.found_by["id"] != "columns":
        ids = definitions = [""] * len(paths)
    lines = (row.line for row in table.rows)
    return _records(table.source, list(map(Route, lines, ids, paths, definitions)))


def _records(source: Source, routes: list[Route]) -> Iterator[Record]:
    """A concept with no id of its own goes by its whole path."""
    places: dict[Path, _Place] = defaultdict(_Place)
    for line, id, path, definition in routes:
        if not 0 < len(path) <= limits.NESTING:
            raise source.error(line, f"a path has from 1 to {limits.NESTING} names.")
        # Letter case does not tell two children of one parent apart.
        key: Path = ()
        for name in map(one_form, path):
            key += (name.casefold(),)
            places[key].spellings[name] += 1
        place = places[key]
        if id and place.id not in ("", id):
            raise source.error(line, f"{place.id} and {id} have the same path.")
        place.id, place.definition = place.id or id, place.definition or definition
    for key, place in places.items():  # Parents come first.
        parent, label = places.get(key[:-1]), place.spellings.most_common(1)[0][0]
        place.path = f"{parent.path} > {label}" if parent else label
        names = [place.path] if place.id and parent else []
        yield Concept(place.id or place.path, label, definition=place.definition, names=names)
        if parent:
            yield Edge(place.id or place.path, parent.id or parent.path)
