"""Reading what users want scored: lists of ids, and pairs with or without ratings."""

import re
from collections.abc import Callable
from typing import TypeAlias

from ontosim.corpus.headings import CONCEPT_HEADINGS, ENTITY_HEADINGS
from ontosim.io.cells import looks_like_id
from ontosim.io.source import Source
from ontosim.io.tables import Columns, Role, Table, find_table, read_table

Knows: TypeAlias = Callable[[str], object]
"""From a cell to the id that it means, or just to whether it means anything."""

_LIST_HEADINGS = [*CONCEPT_HEADINGS, *ENTITY_HEADINGS, "word", "words"]
_THINGS = (
    "word|term|id|gene|protein|concept|synset|entity|disease|item|go|hpo|symbol|name|node|"
    "interactor|uniprot|accession|orf|patient|sentence|text|label"
)
_SIDES = {
    "first": ("1|a|x", "left, query, source, from, bait, subject"),
    "second": ("2|b|y", "right, target, to, prey, object, subject"),
}
# In a list of words these are headings, although they are words. "gene" and "cell" are not.
_NEVER_DATA = re.compile("words?|terms?|ids?|items?|concepts?|synsets?")
_NEVER_A_PAIR = re.compile("left|right|first|second|source|target|query|subject|[abxy]")


def _unless(headings: re.Pattern[str], knows: Knows) -> Knows:
    return lambda cell: not headings.fullmatch(cell.casefold()) and knows(cell)


def read_ids(source: object, knows: Knows, *, columns: Columns | None = None) -> list[str]:
    """A list of ids: one on each line, a column of a table, or all on one line."""
    file, accepts = Source.of(source), _unless(_NEVER_DATA, knows)
    if not columns and (ids := _on_one_line(file, accepts)):
        return ids
    table = read_table(file, [Role("id", _LIST_HEADINGS, accepts)], columns=columns, ragged=True)
    if table.header and len(table.header) == 1 == len(table.rows):
        return table.rows[0].cells
    return table.cells("id")


def _on_one_line(source: Source, knows: Knows) -> list[str]:
    if len([line for line in source.head.splitlines() if line.strip()]) != 1:
        return []
    table = find_table(source, [Role("id", (), knows, several=True)], header=False)
    cells = [cell for row in table.rows for cell in row.cells if cell]
    ids = list(filter(looks_like_id, cells))
    is_labelled = len(ids) == 1 and len(cells) == 2
    return ids if is_labelled else cells


def read_pairs(
    source: object, knows: Knows, *others: Role, columns: Columns | None = None
) -> Table:
    """A table with the columns ``first`` and ``second``, and any others."""
    accepts, roles = _unless(_NEVER_A_PAIR, knows), []
    for role, (marks, words) in _SIDES.items():
        marked = re.compile(f".*({_THINGS})s?({marks})(id|name|symbol)?")
        roles.append(Role(role, [marked, *words.split(", "), re.compile(marks[2:])], accepts))
    table = read_table(source, [*roles, *others], columns=columns, ragged=not others)
    table.places |= {f"{role} id": table.places[role] for role in _SIDES}
    return table
