"""Reading what users want scored: lists of ids, and pairs with or without ratings."""

from collections.abc import Callable
from functools import cache

from ontosim.corpus.plain import ENTITY_HEADINGS
from ontosim.corpus.values import CONCEPT_HEADINGS
from ontosim.io.headers import Column, looks_like_id
from ontosim.io.tables import Table, read_list, read_table

Knows = Callable[[str], bool]
_STEMS = "word term id gene protein concept synset entity disease item go hpo symbol".split()


def _or_like_an_id(knows: Knows) -> Knows:
    """A column of unknown ids must be reported, not passed over for the labels beside it."""
    return cache(lambda cell: looks_like_id(cell) or knows(cell))


def read_ids(source: object, knows: Knows) -> list[str]:
    return read_list(
        source, [*CONCEPT_HEADINGS, *ENTITY_HEADINGS, "word", "words"], _or_like_an_id(knows)
    )


def read_pairs(source: object, knows: Knows, *others: Column) -> Table:
    """A table with the columns ``first id`` and ``second id``, and any others."""
    knows, columns = _or_like_an_id(knows), []
    for role, number, letter, words in (
        ("first id", "1", "a", ["left", "first", "query", "source"]),
        ("second id", "2", "b", ["right", "second", "subject", "target"]),
    ):
        names = [stem + end for stem in _STEMS for end in (number, letter)]
        columns.append(Column(role, [*names, *words, letter], knows))
    return read_table(source, [*columns, *others], ragged=not others)
