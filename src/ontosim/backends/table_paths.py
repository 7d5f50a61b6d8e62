"""Hierarchies in which each row has a whole route from the top: as ``A > B > C``, or in columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, islice, pairwise, repeat
from typing import NamedTuple

from ontosim.backends.edges import one_form, whole_numbers
from ontosim.errors import FileError
from ontosim.io import limits
from ontosim.io.cells import heading, is_missing
from ontosim.io.rows import Row, read_rows
from ontosim.io.source import Source
from ontosim.io.tables import Columns, Role, Table, find_table, read_table
from ontosim.taxonomy.records import Concept, Edge, Record

_NUMBERED = r"(?:[a-z]*(?:level|lvl|tier|cat|category|rank|hierarchy)|l|lv)(\d\d?)"
_ENDING = r"(name|label|title|code|id|)"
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

_LEVELS = "|".join([_NUMBERED, *(name for names in _LADDERS for name in names)])
_LEVEL_HEADING = re.compile(f"(?P<level>{_LEVELS}){_ENDING}")

PATH = Role("path", ["full path", "category path", "breadcrumb*", "lineage", "taxonomy", "taxon"])
LEVEL = Role("level", [_LEVEL_HEADING], several=True)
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


class Level(NamedTuple):
    """The column with a level's names, and the one with its codes if it has both."""

    names: int
    codes: int | None = None


def headed_levels(look: Table) -> list[Level]:
    """The levels that the headings name, from the top down, if they are two or more."""
    columns: dict[str, dict[str, int]] = defaultdict(dict)
    numbers = {}
    for place, cell in enumerate(look.header):
        if found := _LEVEL_HEADING.fullmatch(heading(cell)):
            level, number, ending = found.groups()
            columns[level].setdefault(ending, place)
            if number:
                numbers[level] = int(number)
    ladders = [[name for name in names if name in columns] for names in _LADDERS]
    ladder = sorted(numbers, key=numbers.__getitem__) if len(numbers) > 1 else max(ladders, key=len)
    is_data = any(cell in look.header for row in look.sample for cell in row.cells if cell)
    if len(ladder) < 2 or (is_data and len(look.header) == 2):  # An edge such as l1,l2.
        return []
    levels = []
    for own in map(columns.__getitem__, ladder):
        places = [own[end] for end in ("name", "label", "title", "", "code", "id") if end in own]
        levels.append(Level(places[0], places[-1] if len(places) > 1 else None))
    if len(levels) == 2 and not numbers:
        _refuse_chains(look, levels[0].names, levels[1].names)
    return levels


def _refuse_chains(look: Table, upper: int, lower: int) -> None:
    """Under headings such as category and subcategory, people also list edges of any depth."""
    pairs = {(row.cell(upper), row.cell(lower)) for row in look.sample}
    tops = {top for top, _ in pairs}
    if both := sorted(name for top, name in pairs if name and name != top and name in tops):
        raise look.ask(
            f"{both[0]!r} stands in both columns. If that is two concepts, give "
            f'columns={{"level": [{upper + 1}, {lower + 1}]}}. If it is one, the rows are edges.',
            child=lower,
            parent=upper,
        )


def from_levels(look: Table, columns: Columns) -> Iterator[Record]:
    levels = [] if "level" in columns else headed_levels(look)
    chosen: Columns = {"level": [level.names + 1 for level in levels], **columns}
    table = read_table(look.source, [LEVEL, _ID, _DEFINITION], columns=chosen)
    places = table.places_of("level")
    # A taxon may lack a rank. Elsewhere, people leave out what the row above has said already.
    headings = {heading(cell) for cell in table.header}
    repeats = len(headings.intersection(_RANKS.split())) < 3
    paths, coded, above = [], [], [""] * len(places)
    for number, row in enumerate(table.rows):
        names = ["" if is_missing(name := row.cell(place)) else name for place in places]
        if not any(names):
            raise table.error(number, "the row has no level.")
        first = next(at for at, name in enumerate(names) if name)
        above = above[:first] + names[first:] if repeats else names
        paths.append(tuple(filter(None, above)))
        for depth, (_, place) in enumerate(levels, 1):
            if place is not None and row.cell(place) and names[depth - 1]:
                coded.append(Route(row.line, row.cell(place), tuple(filter(None, above[:depth]))))
    # Codes that start anew on each level, or under each parent, are no ids.
    if coded and len({(r.id, r.path) for r in coded}) == len({route.id for route in coded}):
        lines = (row.line for row in table.rows)
        return _records(table.source, [*coded, *map(Route, lines, repeat(""), paths)])
    return _from_table(table, paths)


def has_paths(look: Table) -> bool:
    """Whether a heading names paths, or many rows have arrows that are no brackets of an IRI."""
    if "path" in look:
        cells = [row.cell(look.places["path"]) for row in look.sample]
        if any(mark.search(cell) for mark in _MARKS for cell in cells if "://" not in cell):
            return True
    texts = [row.text for row in look.sample]
    with_arrow = sum(bool(_ARROW.search(text)) and "<" not in text for text in texts)
    return 4 * with_arrow > len(texts)


def from_paths(look: Table, columns: Columns) -> Iterator[Record]:
    if _is_plain_list(look) and not columns:
        return _from_lines(look.source)
    chosen = dict(columns)
    if "path" not in look:
        width = max(len(row.cells) for row in look.sample)
        cells = ([row.cell(place) for row in look.sample] for place in range(width))
        arrows = [sum(bool(_ARROW.search(cell)) for cell in own) for own in cells]
        chosen["path"] = arrows.index(max(arrows)) + 1
        if width == 2 and not look.header:
            chosen.setdefault("id", 2 if chosen["path"] == 1 else 1)
    roles = [PATH, _ID, _DEFINITION]
    first = find_table(look.source, roles, columns=chosen)
    is_headed = any(_is_heading(row.cell(first.places["path"])) for row in first.sample[:1])
    table = read_table(look.source, roles, columns=chosen, header=is_headed or None)
    return _from_table(table, _split(table.cells("path")))


def _is_plain_list(look: Table) -> bool:
    """Names have commas in them, so a text is a table only if its rows are all cut alike."""
    source, separator = look.source, look.separator
    if source.path is None or source.head.startswith("PK\3\4"):
        return False
    if separator in ("", " "):
        return True
    if len(look.header) > 1:
        return False
    rows = islice(read_rows(source, separator), 1000)
    cut = list(dropwhile(lambda row: not _ARROW.search(row.text), rows))
    if len({len(row.cells) for row in cut}) != 1 or len(cut[0].cells) == 1:
        return True
    ids = {row.cells[0] for row in cut if " " not in row.cells[0]}
    return separator == "," and len(ids) < len(cut) and not re.search(r",[^\s\d]", source.head)


def _is_heading(text: str) -> bool:
    return bool(PATH.named_in([text])) or heading(text) in ("category", "categories")


def _from_lines(source: Source) -> Iterator[Record]:
    """A path on each line, perhaps after an id, as in ``5 - Pets > Cats``."""
    rows = [row for row in read_rows(source, "") if not re.match(r"#+(\s|$)", row.text)]
    found = [_WITH_ID.fullmatch(row.text) for row in rows]
    if 2 * len({match[1] for match in found if match}) <= len(rows):
        paths = _split([row.text for row in rows])
        _refuse_edges(source, paths)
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


def _refuse_edges(source: Source, paths: list[Path]) -> None:
    """``A > B`` and then ``B > C`` are no routes from the top, and do not say which way is up."""
    if all(len(path) == 2 for path in paths):
        both = {path[0] for path in paths} & {path[1] for path in paths if path[0] != path[1]}
        if both:
            raise FileError(
                f"{source.name}: {min(both)!r} both starts and ends a line. If these are edges, "
                "save them as a table of child and parent. If not, give it a line of its own."
            )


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
