"""Scoring one pair after another, as a plain loop does, without the set-up of a bulk call."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from numbers import Integral
from typing import Generic, TypeAlias, TypeVar

import numpy as np

from ontosim.engine.ancestry import Ancestry
from ontosim.engine.floats import FloatConcept, on_floats
from ontosim.engine.memo import Store
from ontosim.engine.scorer import ConceptScorer, Scorer
from ontosim.engine.set_scorer import SetScorer
from ontosim.engine.sets import Sets
from ontosim.engine.small_table import MOST_CELLS, Margin, OneSet, OneSetPair, score_table
from ontosim.engine.tracing import is_constant, reads_only_arguments
from ontosim.engine.whole_sets import WholeSetScorer
from ontosim.engine.workers import Workers
from ontosim.errors import OntosimError
from ontosim.similarity.choosing import Chooser
from ontosim.similarity.word_scoring import WordScorer
from ontosim.taxonomy.items import text_of

T = TypeVar("T")
Score: TypeAlias = Callable[[object, object], float]

STORE_BYTES = 48 * 2**20
"""About the most that is kept of the items seen so far."""
RECENT_SCORES = 2**16
"""The most scores that are kept, and only of formulas that read nothing that could change."""
SHORT_LOOP = 600
"""The scores of this many first calls are not kept."""


def one_pair(chooser: Chooser, scorer: Scorer) -> Score:
    """A function that scores two items with the bits of a bulk call.

    It gives NaN for what it leaves to the bulk call: unknown or empty items, pairs that have no
    score, very large sets, and lists of words.
    """
    if isinstance(scorer, WordScorer):
        scorer = scorer.words
    measure, params = scorer.formula.measure, scorer.formula.params
    if isinstance(scorer, ConceptScorer):
        score, uses = _TwoConcepts(chooser, scorer).score, [(measure.function, params)]
    elif isinstance(scorer, SetScorer):
        score = _TwoSets(chooser, scorer).score
        uses = [(measure.function, params), (scorer.combiner.function, scorer.params)]
    elif isinstance(scorer, WholeSetScorer) and measure.of_sets:
        score, uses = _TwoWholeSets(chooser, scorer).score, [(measure.of_sets, params)]
    else:
        return lambda a, b: math.nan
    for function, values in uses:
        if not (reads_only_arguments(function) and all(map(is_constant, values.values()))):
            return score
    return _with_recent_scores(score, scorer.symmetric)


def _with_recent_scores(score: Score, symmetric: bool) -> Score:
    """Loops meet pairs again, if only the other way round."""
    recent: defaultdict[str, dict[str, float]] = defaultdict(dict)
    calls = 0

    def remembering(a: object, b: object) -> float:
        nonlocal calls
        if type(a) is not str or type(b) is not str:
            return score(a, b)
        if symmetric and b < a:
            row, other = recent[b], a
        else:
            row, other = recent[a], b
        found = row.get(other)
        if found is None:
            found, calls = score(a, b), calls + 1
            if not calls % RECENT_SCORES:
                recent.clear()
            if calls > SHORT_LOOP:
                row[other] = found
        return found

    return remembering


class _Remembering(ABC, Generic[T]):
    """Resolves and prepares each item once."""

    def __init__(self, chooser: Chooser, scorer: Scorer) -> None:
        self._chooser, self._formula = chooser, scorer.formula
        self._store, self._workers = Store(STORE_BYTES), Workers()

    @abstractmethod
    def _prepare(self, item: object) -> T | None:
        """What ``score`` needs of an item, or None if it is left to the bulk call."""

    def _as_set(self, item: object) -> Sets | None:
        """The item's concepts, unless it is unknown, empty or a list of words."""
        try:
            items = self._chooser.items([item], "raise")
        except OntosimError:  # The bulk call names the problems of both items at once.
            return None
        return items if isinstance(items, Sets) and len(items.members.items) else None

    def _find(self, item: object) -> T | None:
        key = _key_of(item)
        if (found := self._store.get(key)) is None:
            found = self._prepare(item)
            if key is not None and found is not None:
                self._store[key] = found
                self._store.charge(len(repr(key)))
        return found


def _key_of(item: object) -> Hashable:
    """What to remember an item by, or None if it could mean something else next time."""
    if type(item) is str or type(item) is np.str_:
        return item
    if isinstance(item, list | tuple | set | frozenset):
        # The type counts: ("book", "n") is one word, and ["book", "n"] are two.
        return (type(item), *item) if all(type(each) is str for each in item) else None
    if isinstance(item, Integral) or isinstance(getattr(item, "id", None), str):
        return text_of(item)
    # NLTK's synsets of two WordNets are equal if their names are, so each goes by its identity.
    return (id(item), item) if hasattr(item, "lemmas") else None


class _TwoConcepts(_Remembering[tuple[int, int, FloatConcept]]):
    """Uses floats if the formula allows, and else a table of one cell."""

    def __init__(self, chooser: Chooser, scorer: ConceptScorer) -> None:
        super().__init__(chooser, scorer)
        self._nodes, self._on_floats = scorer.nodes, on_floats(scorer.formula)

    def _prepare(self, item: object) -> tuple[int, int, FloatConcept] | None:
        if (number := self._formula.context.taxonomy.resolver.number(item)) < 0:
            return None
        node = self._nodes.of_concept.item(number)
        concept = FloatConcept(self._formula.context, self._store, node)
        return number, self._formula.groups.item(node), concept

    def score(self, a: object, b: object) -> float:
        store = self._store
        first = (type(a) is str and store.get(a)) or self._find(a)
        second = (type(b) is str and store.get(b)) or self._find(b)
        if first is None or second is None:
            return math.nan
        (one, group, left), (other, other_group, right) = first, second
        if group != other_group and min(group, other_group) < 0:
            spaces = self._nodes.namespace
            if spaces[left._node] == spaces[right._node]:
                return math.nan  # One is outside the hierarchy.
        if self._on_floats:
            if group != other_group:
                return self._formula.unrelated
            if (score := self._on_floats(left, right)) == score:
                return score
        return self._on_arrays(one, other)

    @np.errstate(all="ignore")
    def _on_arrays(self, one: int, other: int) -> float:
        margins = self._margin(one), self._margin(other)
        return score_table(self._formula, *margins, self._workers).item()

    def _margin(self, number: int) -> Margin:
        if (margin := self._store.get((Margin, number))) is None:
            items = Ancestry.of(self._nodes, np.array([number]))
            margin = self._store[Margin, number] = Margin(self._formula, self._store, items)
        return margin


class _TwoSets(_Remembering[OneSet]):
    def __init__(self, chooser: Chooser, scorer: SetScorer) -> None:
        super().__init__(chooser, scorer)
        self._scorer = scorer

    def _prepare(self, item: object) -> OneSet | None:
        sets = self._as_set(item)
        return None if sets is None else OneSet(self._formula, self._store, sets)

    @np.errstate(all="ignore")
    def score(self, a: object, b: object) -> float:
        left, right = self._find(a), self._find(b)
        if left is None or right is None:
            return math.nan
        if max(left.entries, right.entries) * max(left.size, right.size) > MOST_CELLS:
            return math.nan
        pair = OneSetPair(self._formula, left, right, self._workers)
        if left.concepts.all_groups.isdisjoint(right.concepts.all_groups):
            undefined = self._scorer.undefined(left.sets, right.sets, pair.FIRST, pair.FIRST)
            if undefined is not None and undefined[0]:
                return math.nan
        return self._scorer.combine(pair, self._workers).item()


class _TwoWholeSets(_Remembering[Sets]):
    def __init__(self, chooser: Chooser, scorer: WholeSetScorer) -> None:
        super().__init__(chooser, scorer)
        self._scorer = scorer

    def _prepare(self, item: object) -> Sets | None:
        self._store.charge(2000)
        return self._as_set(item)

    @np.errstate(all="ignore")
    def score(self, a: object, b: object) -> float:
        left, right = self._find(a), self._find(b)
        if left is None or right is None:
            return math.nan
        return self._scorer.score_block(left, right, crossed=False).item()
