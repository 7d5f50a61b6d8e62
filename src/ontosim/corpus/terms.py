"""Finding the concepts that a cell names."""

from __future__ import annotations

import re
from functools import cache, cached_property

from ontosim.io.cells import heading, is_missing, looks_like_id
from ontosim.taxonomy.base import Taxonomy

_ID_IN_TEXT = re.compile(r"(?<![A-Za-z\d])([A-Za-z]{2,20})([:_.] ?)(\d{4,}+)(?![A-Za-z\d])")
_MSIGDB = re.compile(r"(?:.*__)?(?:GO(BP|MF|CC)?|HP)_([A-Za-z\d_]+)")
_NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
_LIST_MARKS = " \t[](){}'\""


class TermFinder:
    """Reads cells such as ``GO:0006915``, ``apoptosis [GO:0006915]; nucleus [GO:0005634]``,
    ``0006915,0005634``, ``DNA repair|nucleus`` and ``GOBP_DNA_REPAIR``. An id beats a name.
    """

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._knows = cache(taxonomy.resolver.knows)
        self._is_own_prefix = cache(self._has_prefix)

    def meaning(self, text: str) -> str | bool:
        """The id of the one concept that the text names; else whether it is known at all."""
        found = self._taxonomy.resolver.find(text)
        if len(found.concepts) == 1:
            return self._taxonomy.index.ids[found.concepts[0]]
        return self._knows(text)

    def first_meaning(self, cell: str) -> str | bool:
        """The meaning of the first of a cell's first terms that has one."""
        return next(filter(None, map(self.meaning, self.terms(cell[:1000])[:5])), False)

    def terms(self, cell: str, *, numbers: bool = False) -> list[str]:
        """The terms as written, known or not.

        With ``numbers``, ``6915`` is an id that lost its prefix and zeros. ``0006915`` always is.
        """
        if ids := self._ids_in(cell):
            return ids
        if self._knows(cell):
            return [cell]
        pieces = (piece.strip() for piece in re.split("[;|`\n]", cell))
        terms = (term for piece in pieces for term in self._in_piece(piece))
        return [self._spelt_out(term, numbers) for term in terms if not is_missing(term)]

    def _ids_in(self, cell: str) -> list[str]:
        """The ids of this taxonomy's own prefixes, if the rest is only their decoration."""
        found = [match for match in _ID_IN_TEXT.findall(cell) if self._is_own_prefix(match[0])]
        ids = [f"{prefix}:{number}" for prefix, _, number in found]
        if len(ids) == 1 and len(cell) <= len(ids[0]) + 1:
            return [cell] if self._knows(cell) else ids
        return ids

    def _has_prefix(self, prefix: str) -> bool:
        return prefix.upper() in self._prefixes

    @cached_property
    def _prefixes(self) -> dict[str, int]:
        """The prefixes of ids such as ``GO:0006915``, each with the length of its numbers."""
        ids = self._taxonomy.index.ids
        some_ids = ids.take([*range(0, len(ids), len(ids) // 300 + 1)])
        matches = (re.fullmatch(r"([A-Za-z]+):(\d{4,})", id) for id in some_ids)
        return {match[1].upper(): len(match[2]) for match in matches if match}

    def _in_piece(self, piece: str) -> list[str]:
        """A label may itself have commas and spaces in it."""
        if self._knows(piece):
            return [piece]
        words = [word.strip(_LIST_MARKS) for word in re.split(r"[,\s]+", piece)]
        words = [word for word in words if word]
        if all(looks_like_id(word) or word.isdecimal() or self._is_id(word) for word in words):
            return words
        if labelled := re.search(r"[\[(](\w+:\w+)[\])]$", piece[-100:]):
            return [labelled[1]]
        parts = [part.strip(" []'\"") for part in piece.split(",")]
        return parts if any(map(self._knows, parts)) else [piece]

    def _is_id(self, word: str) -> bool:
        return bool(self._taxonomy.resolver.find(word, labels=False).concepts)

    def _spelt_out(self, term: str, numbers: bool) -> str:
        """The id for a bare number or for MSigDB's form of a label. Other terms stay."""
        if term.isdecimal() and len(self._prefixes) == 1 and not self._is_id(term):
            ((prefix, digits),) = self._prefixes.items()
            if numbers or (len(term) == digits and term.startswith("0")):
                return f"{prefix}:{term.zfill(digits)}"
        elif (match := _MSIGDB.fullmatch(term)) and not self._knows(term):
            ids = self._by_letters.get(heading(match[2]), [])
            space = _NAMESPACES.get(match[1])
            whole = self._taxonomy.within(None)
            ids = [id for id in ids if len(ids) == 1 or not space or whole.namespace(id) == space]
            if len(ids) == 1:
                return ids[0]
        return term

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        """The concepts by the letters and digits of their labels: all that MSigDB keeps."""
        index, found = self._taxonomy.index, dict[str, list[str]]()
        for id, label in zip(index.ids, index.labels, strict=True):
            found.setdefault(heading(label), []).append(id)
        return found
