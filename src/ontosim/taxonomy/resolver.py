"""From what users write to the number of a concept."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.strings import fold
from ontosim.errors import OntosimError, UnknownIdError, some, unknown_name
from ontosim.taxonomy.index import Index

OBO_IRI = re.compile(r"https?://purl\.obolibrary\.org/obo/([A-Za-z][\w.]*)_([^_/#\s]+)")
_BULK = 20_000
SUGGESTED = 10
"""Near ids are sought for this many unknown ids of one call, since that takes a while."""


class Found(NamedTuple):
    """The concepts that a text may mean, and ``how``: id, alias, replaced, obsolete or label."""

    concepts: list[int]
    how: str


def text_of(item: object) -> str:
    """The id of a pronto ``Term``, the name of an NLTK ``Synset``, or the text itself."""
    if isinstance(item, str):
        return str(item)
    if isinstance(id := getattr(item, "id", None), str):
        return id
    name = getattr(item, "name", None)
    return str(name() if callable(name) else item)


def as_list(items: object, what: str) -> Sequence[object]:
    """Refuse one id where several are expected: a string would be read letter by letter."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise OntosimError(f"{what} must be a list of ids, not {items!r}. Write [{items!r}].")
    if isinstance(items, list | tuple):
        return items
    if isinstance(items, set | frozenset):
        return sorted(items, key=text_of)
    return list(items.tolist() if hasattr(items, "tolist") else items)


def keep_missing(missing: str) -> bool:
    if missing not in ("raise", "nan"):
        raise unknown_name("value of missing", missing, ("raise", "nan"))
    return missing == "nan"


def nearest_texts(text: str, choices: Iterable[str]) -> list[str]:
    """Up to three choices that look like the text."""
    folded = fold(text)[:80]
    ends = (folded[:2], folded[-3:])
    alike = {
        choice.casefold(): choice
        for choice in choices
        if abs(len(choice) - len(folded)) <= 3
        and (choice[:2].lower() == ends[0] or choice.endswith(ends[1]))
    }
    # Ids share their start, so of thousands of candidates keep those that share most of it.
    ranked = sorted([*alike, folded])
    at = ranked.index(folded)
    pool = {*ranked[max(0, at - 1000) : at + 1000], *(c for c in alike if c.endswith(ends[1]))}
    close = difflib.get_close_matches(folded, sorted(pool & alike.keys()), 3, 0.75)
    return [alike[choice] for choice in close]


class Resolver:
    """Resolves ids for one taxonomy, whose concepts are those that ``inside`` marks."""

    def __init__(
        self, index: Index, inside: Array, title: str, spellings: Callable[[str], Iterable[str]]
    ) -> None:
        self._index, self._inside, self._title, self._spellings = index, inside, title, spellings

    def find(self, text: str, *, labels: bool = True) -> Found:
        """Look in every namespace for an id; in the taxonomy's own, first, for a label."""
        index = self._index
        for spelling in self._all_spellings(text):
            if places := index.ids.find(spelling):
                return Found([p for p in places if index.ids[p] == spelling] or places, "id")
            if places := index.aliases.find(spelling) or self._by_key(spelling):
                return Found(places, "alias")
            if index.obsolete.find(spelling):
                heir = self._heir(spelling)
                return Found(heir, "replaced" if heir else "obsolete")
        places = self._by_label(text) if labels and text.strip() else []
        return Found([place for place in places if self._inside[place]] or places, "label")

    def _all_spellings(self, text: str) -> Iterator[str]:
        yield text
        text = text.strip().strip("<>")
        yield text
        if match := OBO_IRI.fullmatch(text) or re.fullmatch(r"(\w+?)\s*[_:.]\s*(\w*\d\w*)", text):
            yield f"{match[1]}:{match[2]}"
        prefix, colon, local = text.partition(":")
        for known, iri in self._index.meta["prefixes"].items():
            if colon and prefix.lower() == known.lower():
                yield iri + local
            elif text.startswith(iri):
                yield f"{known}:{text[len(iri) :]}"
        yield from self._spellings(text)

    def _by_key(self, text: str) -> list[int]:
        senses = self._index.keys.find(text) if "%" in text else []
        return sorted(set(self._index.arrays["sense_concept"][senses].tolist()))

    def _by_label(self, text: str) -> list[int]:
        """In a lexicon every word of a concept is as good a label as the first."""
        index = self._index
        if len(index.words):
            return list(
                dict.fromkeys(index.arrays["sense_concept"][index.words.find(text)].tolist())
            )
        places = index.labels.find(text)
        return [place for place in places if index.labels[place] == text.strip()] or places

    def _heir(self, id: str) -> list[int]:
        """Follow single replacements, which may themselves be obsolete, to a live concept."""
        index, seen = self._index, set()
        while id not in seen and (rows := index.obsolete.find(id)):
            seen.add(id)
            heirs = {heir for row in rows for heir in index.replaced_by[row]}
            if len(heirs) != 1:
                break
            id = heirs.pop()
            if places := index.ids.find(id) or index.aliases.find(id):
                return places
        return []

    def knows(self, text: str) -> bool:
        """Whether the text means anything in the source, if only something obsolete."""
        found = self.find(text)
        return bool(found.concepts) or found.how == "obsolete"

    def number(self, item: object, *, labels: bool = True) -> int:
        """The one concept of this taxonomy that the item means, or -1."""
        concepts = self.find(text_of(item), labels=labels).concepts
        return concepts[0] if len(concepts) == 1 and self._inside[concepts[0]] else -1

    def numbers(self, items: Sequence[object], missing: str = "raise") -> Array:
        """The items' concepts; -1 for unknown ones if ``missing`` is ``"nan"``."""
        lenient = keep_missing(missing)
        found = np.full(len(items), -1, np.int32)
        if len(items) * 500 > len(self._inside) or "number" in vars(self._index):
            try:
                found = self._look_up(items)
            except TypeError as error:
                raise OntosimError(
                    f"Expected ids, but got an {error}. To compare sets of concepts, use over()."
                ) from error
        places = np.flatnonzero((found < 0) | ~self._inside.take(found))
        texts = [text_of(items[place]) for place in places.tolist()]
        others = {text: self.number(text) for text in dict.fromkeys(texts)}
        found[places] = [others[text] for text in texts]
        if not lenient and (unknown := [text for text, number in others.items() if number < 0]):
            raise self.error(unknown)
        return found

    def _look_up(self, items: Sequence[object]) -> Array:
        """Exact ids only."""
        found, rest = np.full(len(items), -1, np.int32), items
        if len(items) >= _BULK:
            found = self._index.bulk_lookup.find(items)
            rest = [items[at] for at in np.flatnonzero(found < 0).tolist()]
        found[found < 0] = np.fromiter(map(self._index.number.get, rest, repeat(-1)), np.int32)
        return found

    def names(self, items: Sequence[object], numbers: Array) -> list[str]:
        """How results name the items: as they were given, but with an id spelt properly."""
        ids, texts = self._index.ids.take(numbers.clip(0)), map(text_of, items)
        if ids == items:
            return ids
        return [
            id if text == id or (number >= 0 and self.find(text).how == "id") else text
            for text, id, number in zip(texts, ids, numbers.tolist(), strict=True)
        ]

    def replaced(self, texts: Iterable[str]) -> list[str]:
        """The obsolete ids among the texts that stand for their replacement."""
        distinct = list(dict.fromkeys(texts))
        numbers = self.numbers(distinct, "nan")
        ids = self._index.ids.take(numbers.clip(0))
        others = (t for t, id, n in zip(distinct, ids, numbers, strict=True) if t != id and n >= 0)
        return [text for text in others if self.find(text).how == "replaced"]

    def error(self, texts: Sequence[str]) -> UnknownIdError:
        return UnknownIdError(
            {text: self.problem(text, suggest=at < SUGGESTED) for at, text in enumerate(texts)}
        )

    def problem(self, text: str, *, suggest: bool = True) -> str:
        """Why the text names no concept here, and what to do."""
        index, title = self._index, self._title
        concepts, how = self.find(text)
        if how == "obsolete":
            rows = [row for s in self._all_spellings(text) for row in index.obsolete.find(s)]
            others = sorted({*index.replaced_by[rows[0]], *index.consider[rows[0]]})
            advice = f" Consider: {', '.join(others)}." if others else ""
            return f"{text} is obsolete in {title} and has no single replacement.{advice}"
        if concepts and not self._inside[concepts].any():
            space = index.namespace_names[index.namespace[concepts[0]]]
            return f"{text} is in the namespace {space} of {title}, not in the one chosen."
        if concepts:
            ids = some(index.ids.take(concepts), 12)
            advice = "Give an id" + ", or compare words with over(words(taxonomy))" * (
                how == "label"
            )
            return f"{text!r} names {len(concepts)} concepts of {title}: {ids}. {advice}."
        near = self._near(text) if suggest else []
        advice = f" Did you mean {' or '.join(near)}?" if near else ""
        return f"{text!r} is not in {title}.{advice}"

    def _near(self, text: str) -> list[str]:
        index = self._index
        places = index.synonyms.find(text)[:3]
        if not places:
            near = nearest_texts(text, [*index.ids, *index.labels])
            places = [(index.ids.find(name) or index.labels.find(name))[0] for name in near]
        return [
            f"{index.ids[place]} ({index.labels[place]})".removesuffix(" ()")
            for place in dict.fromkeys(places)
        ]
