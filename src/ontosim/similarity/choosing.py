"""What a similarity compares, concepts or entities, and how a request names them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.ragged import Ragged
from ontosim.arrays.strings import is_several
from ontosim.corpus.annotations import Annotations, Entry
from ontosim.corpus.plain import weight_of
from ontosim.engine.memo import lazy
from ontosim.engine.scorer import Items
from ontosim.engine.sets import Sets
from ontosim.errors import UnknownIdError
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import SUGGESTED, keep_missing, text_of


class Selection(NamedTuple):
    """Requested items: what to score, what to call each, and each one's id if it has one."""

    items: Items
    names: list[str]
    ids: list[str]


class Chooser(Protocol):
    """Turns what a request names into the items that a scorer takes."""

    @property
    def everything(self) -> Selection:
        """All that can be scored, in order of id."""

    def items(self, wanted: Sequence[object], missing: str) -> Items:
        """Only what ``select`` scores, which is quicker for a long list."""

    def select(self, wanted: Sequence[object], missing: str) -> Selection:
        """The items in the order asked for. With ``missing="nan"``, an unknown one is empty."""

    def knows(self, text: str) -> bool:
        """Whether the text names anything, even ambiguously."""

    def label(self, id: str) -> str:
        """What to call an item of ``Selection.ids``."""


class ConceptChooser:
    """An item is one concept."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy

    @lazy
    def everything(self) -> Selection:
        ids = list(self._taxonomy)
        return Selection(self._taxonomy.numbers, ids, ids)

    def items(self, wanted: Sequence[object], missing: str) -> Array:
        return self._taxonomy.resolver.numbers(wanted, missing)

    def select(self, wanted: Sequence[object], missing: str) -> Selection:
        numbers = self.items(wanted, missing)
        ids = self._taxonomy.index.ids.take(numbers.clip(0))
        ids = [id if number >= 0 else "" for id, number in zip(ids, numbers.tolist(), strict=True)]
        return Selection(numbers, self._taxonomy.resolver.names(wanted, numbers), ids)

    def knows(self, text: str) -> bool:
        return self._taxonomy.resolver.knows(text) or bool(self._taxonomy.lexicon.concepts(text))

    def label(self, id: str) -> str:
        return self._taxonomy.label(id)


class EntityChooser:
    """An item is an entity, a concept's id, or a list of those, which stands for their union."""

    def __init__(self, annotations: Annotations) -> None:
        self._annotations, self._taxonomy = annotations, annotations.taxonomy

    @lazy
    def everything(self) -> Selection:
        entities, numbers = self._annotations.entities, self._annotations.numbers
        weights = [*map(entities.weights.get, numbers.tolist())] if entities.weights else None
        ids = list(self._annotations)
        return Selection(
            Sets(self._taxonomy.nodes, entities.members.take(numbers), weights), ids, ids
        )

    def items(self, wanted: Sequence[object], missing: str) -> Sets:
        return self.select(wanted, missing).items

    def select(self, wanted: Sequence[object], missing: str) -> Selection:
        lenient = keep_missing(missing)
        unknown: dict[str, None] = {}
        entries: list[Entry] = []
        seen: dict[str, int] = {}
        places = []
        for item in wanted:
            place = seen.setdefault(item, len(entries)) if isinstance(item, str) else len(entries)
            if place == len(entries):
                entries.append(self._entry(item, unknown))
            places.append(place)
        if unknown and not lenient:
            raise UnknownIdError(
                {t: self._problem(t, at < SUGGESTED) for at, t in enumerate(unknown)}
            )
        weights = [entry.weights for entry in entries]
        members = Ragged.of([entry.concepts for entry in entries])
        sets = Sets(self._taxonomy.nodes, members, weights if any(weights) else None)
        chosen = [entries[place] for place in places]
        names, ids = [entry.name for entry in chosen], [entry.id for entry in chosen]
        return Selection(sets.take(np.array(places, np.int64)), names, ids)

    def _entry(self, item: object, unknown: dict[str, None], in_list: bool = False) -> Entry:
        if is_several(item):
            return self._union(item, unknown)
        text = text_of(item)
        if entry := self._annotations.find(text):
            return entry
        number = self._taxonomy.resolver.number(text, labels=in_list)
        if number >= 0 and not self._annotations.knows(text):
            return Entry(self._taxonomy.resolver.names([text], np.array([number]))[0], [number])
        unknown[text] = None
        return Entry(text, [])

    def _union(self, items: Iterable[object], unknown: dict[str, None]) -> Entry:
        listed = sorted(items, key=text_of) if isinstance(items, set | frozenset) else list(items)
        lacking: dict[str, None] = {}
        parts = [self._entry(item, lacking, in_list=True) for item in listed]
        unknown |= lacking
        weights = {
            int(concept): weight_of(items, item) if isinstance(items, Mapping) else 1.0
            for item, part in zip(listed, parts, strict=True)
            for concept in part.concepts
        }
        concepts = [] if lacking else sorted(c for c, weight in weights.items() if weight > 0)
        signed = {c: w for c, w in weights.items() if w} if isinstance(items, Mapping) else None
        name = " ".join(part.name for part in parts)
        return Entry(name, concepts, signed, parts[0].id if len(parts) == 1 else "")

    def _problem(self, text: str, suggest: bool) -> str:
        resolver = self._taxonomy.resolver
        prefix = self._taxonomy.index.ids[0].partition(":")[0].lower() + ":"
        meant_as_concept = resolver.find(text).how != "label" or text.lower().startswith(prefix)
        if meant_as_concept and not self._annotations.knows(text):
            return resolver.problem(text, suggest=suggest)
        return self._annotations.problem(text, suggest=suggest)

    def knows(self, text: str) -> bool:
        return (
            self._annotations.knows(text) or self._taxonomy.resolver.number(text, labels=False) >= 0
        )

    def label(self, id: str) -> str:
        return self._annotations.label(id)


def chooser_for(taxonomy: Taxonomy, annotations: Annotations | None = None) -> Chooser:
    """The chooser of the annotations' entities, or without any, of the taxonomy's concepts."""
    return ConceptChooser(taxonomy) if annotations is None else EntityChooser(annotations)


Universe, ConceptUniverse, EntityUniverse = Chooser, ConceptChooser, EntityChooser
