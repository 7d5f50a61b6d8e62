"""Reading the concepts that items truly have, or that a classifier gives them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import NamedTuple

from ontosim.arrays.strings import is_several
from ontosim.corpus.annotations import Annotations
from ontosim.corpus.headings import ENTITY_HEADINGS
from ontosim.corpus.reading import read_annotations
from ontosim.corpus.values import concept_role
from ontosim.errors import OntosimError, some, unknown_name
from ontosim.io.cells import is_number
from ontosim.io.progress import note
from ontosim.io.source import Source
from ontosim.io.tables import Columns, Role, find_table, read_table
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import text_of

_CONFIDENCE = ["confidence*", "probability", "prob", "score", "*ppv"]
_CAFA_START = re.compile(r"\s*(AUTHOR\s.*\s+)?MODEL\s+\d")
_CAFA_KEYWORDS = {"AUTHOR", "MODEL", "KEYWORDS", "ACCURACY", "END"}


class Predictions(NamedTuple):
    """Each item's concepts, by number, with their confidences. Those are 1 if none were given."""

    by_item: dict[str, dict[int, float]]
    has_confidences: bool
    name: str


def read_predictions(
    given: object, taxonomy: Taxonomy, missing: str, columns: Columns | None, with_confidences: bool
) -> Predictions:
    """Read a mapping, ``Annotations`` or a file. Concepts of other namespaces are passed over."""
    if missing not in ("raise", "drop"):
        raise unknown_name("value of missing", missing, ("raise", "drop"))
    by_item: dict[str, dict[str, float]] = {}
    unknown: list[str] = []
    if isinstance(given, Mapping):
        name = given.name if isinstance(given, Annotations) else "a mapping"
        by_item = {text_of(item): _weighed(item, own) for item, own in given.items()}
        has_confidences = any(isinstance(own, Mapping) for own in given.values())
    else:
        source = Source.of(given)
        name = source.short_name
        is_cafa = with_confidences and bool(_CAFA_START.match(source.head))
        has_confidences = is_cafa or (with_confidences and _has_confidences(source, columns))
        if is_cafa:
            by_item = _read_cafa(source)
        elif has_confidences:
            by_item = _read_confidences(source, taxonomy, columns)
        else:
            read = read_annotations(source, taxonomy, columns=columns)
            by_item = {item: dict.fromkeys(read[item], 1.0) for item in read}
            unknown = list(read.report.unresolved)

    resolver = taxonomy.within(None).resolver
    terms = list({term: None for own in by_item.values() for term in own} | dict.fromkeys(unknown))
    found = resolver.numbers(terms, "nan" if missing == "drop" else "raise").tolist()
    number = dict(zip(terms, found, strict=True))
    if unknown := [term for term in terms if number[term] < 0]:
        note("%s: left out %d unknown concepts: %s", name, len(unknown), some(unknown, 20))
    inside = taxonomy.resolver.inside
    numbered: dict[str, dict[int, float]] = {}
    for item, own in by_item.items():
        # In rising order, so that two spellings of one concept leave the larger confidence.
        rising = sorted(own.items(), key=lambda pair: pair[1])
        numbered[item] = {number[t]: c for t, c in rising if number[t] >= 0 and inside[number[t]]}
    return Predictions(numbered, has_confidences, name)


def _weighed(item: object, concepts: object) -> dict[str, float]:
    if isinstance(concepts, Mapping):
        return {text_of(term): _checked(item, term, value) for term, value in concepts.items()}
    listed: Iterable[object] = concepts if is_several(concepts) else [concepts]
    return dict.fromkeys(map(text_of, listed), 1.0)


def _checked(item: object, term: object, confidence: object) -> float:
    if not isinstance(confidence, Real) or not 0 <= float(confidence) <= 1:
        raise OntosimError(
            f"The confidence of {term} for {item} is {confidence!r}. It must be from 0 to 1, so "
            "scale other scores first."
        )
    return float(confidence)


def _has_confidences(source: Source, columns: Columns | None) -> bool:
    if columns and "confidence" in columns:
        return True
    sheet = {key: value for key, value in (columns or {}).items() if key == "sheet"}
    look = find_table(source, [Role("confidence", _CONFIDENCE, optional=True)], columns=sheet)
    if "confidence" in look:
        return True
    words = [row.cells if len(row.cells) > 1 else row.cell(0).split() for row in look.sample]
    return bool(words) and all(len(cells) == 3 and is_number(cells[2]) for cells in words)


def _read_confidences(
    source: Source, taxonomy: Taxonomy, columns: Columns | None
) -> dict[str, dict[str, float]]:
    roles = [
        Role("entity", [*ENTITY_HEADINGS, "item", "target", "entry id", "qpid"]),
        concept_role(taxonomy.within(None), "term"),
        Role("confidence", _CONFIDENCE, numeric=True),
    ]
    table = read_table(source, roles, columns=columns)
    rows = zip(table.cells("entity"), table.cells("term"), table.numbers("confidence"), strict=True)
    return _by_item(rows)


def _read_cafa(source: Source) -> dict[str, dict[str, float]]:
    """A submission to CAFA: lines of target, term and score, among lines with a keyword."""

    def rows() -> Iterator[tuple[str, str, float]]:
        models = 0
        for line, text in enumerate(source.lines(), 1):
            words = text.split()
            models += words[:1] == ["MODEL"]
            if models > 1:
                raise source.error(line, "a second model starts. Give each a file of its own.")
            if words and words[0] not in _CAFA_KEYWORDS:
                if len(words) != 3 or not re.fullmatch(r"\d*\.?\d+([eE]-?\d+)?", words[2]):
                    raise source.error(line, "expected a target, a term and a confidence.")
                yield words[0], words[1], float(words[2])

    return _by_item(rows())


def _by_item(rows: Iterable[tuple[str, str, float]]) -> dict[str, dict[str, float]]:
    by_item: dict[str, dict[str, float]] = {}
    for item, term, confidence in rows:
        own = by_item.setdefault(item, {})
        own[term] = max(_checked(item, term, confidence), own.get(term, 0))
    return by_item
