"""Reading what users want scored: lists of ids, and pairs with or without ratings."""

from collections.abc import Callable
from functools import cache

from ontosim.corpus.plain import ENTITY_HEADINGS
from ontosim.corpus.values import CONCEPT_HEADINGS
from ontosim.files.headers import Column
from ontosim.files.tables import Table, read_list, read_table

Knows = Callable[[str], bool]
_STEMS = "word term id gene protein concept synset entity disease item go hpo symbol".split()


def read_ids(source: object, knows: Knows) -> list[str]:
    return read_list(source, [*CONCEPT_HEADINGS, *ENTITY_HEADINGS, "word", "words"], cache(knows))


def read_pairs(source: object, knows: Knows, *others: Column) -> Table:
    """A table with the columns ``first id`` and ``second id``, and any others."""
    knows, columns = cache(knows), []
    for role, number, letter, words in (
        ("first id", "1", "a", ["left", "first", "query", "source"]),
        ("second id", "2", "b", ["right", "second", "subject", "target"]),
    ):
        names = [stem + end for stem in _STEMS for end in (number, letter)]
        columns.append(Column(role, [*names, *words, letter], knows))
    return read_table(source, [*columns, *others], ragged=not others)
