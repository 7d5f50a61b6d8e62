"""Turning a backend's records into columns, with concepts numbered in order of id."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.bundle import Bundle
from ontosim.arrays.ragged import offsets
from ontosim.arrays.strings import ends_of, fold, hashes_of, pack
from ontosim.errors import FileError, PluginError
from ontosim.taxonomy.records import (
    Concept,
    Edge,
    Header,
    Inflection,
    Obsolete,
    Record,
    Sense,
    Skipped,
)

_KINDS = (Concept, Edge, Header, Inflection, Obsolete, Sense, Skipped)
_SEARCHED = ("ids", "labels", "synonyms", "aliases", "obsolete", "words", "keys", "forms")


def collect(records: Iterable[Record], source: str) -> Bundle:
    """Everything that the source states, before a hierarchy is chosen from it."""
    by_kind: dict[type, list[Any]] = {kind: [] for kind in _KINDS}
    for record in records:
        if type(record) not in by_kind:
            raise PluginError(f"The backend of {source} yielded {record!r}, which is no record.")
        by_kind[type(record)].append(record)
    obsolete = _merged(by_kind[Obsolete])
    declared = _merged(by_kind[Concept])
    concepts: list[Concept] = [declared[id] for id in sorted(declared) if id not in obsolete]
    if not concepts:
        raise FileError(f"{source} declares no concepts. Is it the right file?")
    number = {concept.id: i for i, concept in enumerate(concepts)}

    dropped: Counter[str] = Counter({"obsolete concepts": len(obsolete)})
    for skipped in by_kind[Skipped]:
        dropped[skipped.reason] += skipped.number
    headers: list[Header] = by_kind[Header]
    meta: dict[str, Any] = {
        "source": source,
        "release": " + ".join(dict.fromkeys(h.release for h in headers if h.release)),
        "prefixes": {prefix: iri for h in headers for prefix, iri in h.prefixes.items()},
        "dropped": dict(dropped),
    }
    arrays = {
        "ids.text": pack(number),
        "labels.text": pack(concept.label for concept in concepts),
        "definitions.text": pack(concept.definition for concept in concepts),
        **_lists("synonyms", [concept.synonyms for concept in concepts]),
        **_lists("examples", [concept.examples for concept in concepts]),
        **_lists("aliases", [concept.aliases for concept in concepts]),
        **_retired(list(obsolete.values())),
        **_lexicon([s for s in by_kind[Sense] if s.concept in number], by_kind[Inflection], number),
    }
    meta["declared_namespaces"], arrays["namespace"] = _coded([c.namespace for c in concepts])
    meta["categories"], arrays["category"] = _coded([c.category for c in concepts])
    meta["all_relations"], meta["loose_edges"], links = _links(
        by_kind[Edge], concepts, number, obsolete
    )
    return Bundle(meta, arrays | links)


def _merged(records: list[Any]) -> dict[str, Any]:
    """One record per id: the first text given for each field, and all items of each list."""
    merged: dict[str, Any] = {}
    for record in records:
        if (first := merged.get(record.id)) is not None:
            fields = zip(first, record, strict=True)
            record = record._make(
                (old or new) if isinstance(old, str) else (*old, *new) for old, new in fields
            )
        merged[record.id] = record
    return merged


def _coded(names: list[str]) -> tuple[list[str], Array]:
    choices = sorted(set(names))
    code = {name: i for i, name in enumerate(choices)}
    return choices, np.array([code[name] for name in names], np.int32)


def _lists(name: str, lists: Sequence[Sequence[str]]) -> dict[str, Array]:
    lists = [list(dict.fromkeys(filter(None, texts))) if texts else () for texts in lists]
    return {
        f"{name}.text": pack(text for texts in lists for text in texts),
        f"{name}.sizes": np.array([len(texts) for texts in lists], np.int32),
    }


def _retired(obsolete: list[Obsolete]) -> dict[str, Array]:
    """An alias of an obsolete id shares its fate."""
    rows = sorted(
        ((id, record) for record in obsolete for id in {record.id, *record.aliases}),
        key=lambda row: (row[0], row[1].id),
    )
    return {
        "obsolete.text": pack(id for id, _ in rows),
        **_lists("replaced_by", [sorted(record.replaced_by) for _, record in rows]),
        **_lists("consider", [sorted(record.consider) for _, record in rows]),
    }


def _lexicon(
    senses: list[Sense], inflections: list[Inflection], number: dict[str, int]
) -> dict[str, Array]:
    senses.sort(key=lambda sense: fold(sense.word))  # Stable, so each word keeps its sense order.
    inflections.sort()
    return {
        "words.text": pack(fold(sense.word) for sense in senses),
        "keys.text": pack(sense.key for sense in senses),
        "sense_concept": np.array([number[sense.concept] for sense in senses], np.int32),
        "sense_frequency": np.array([sense.frequency for sense in senses], np.int32),
        "forms.text": pack(row.form for row in inflections),
        "form_words.text": pack(row.word for row in inflections),
        "form_namespaces.text": pack(row.namespace for row in inflections),
    }


def _links(
    edges: list[Edge], concepts: list[Concept], number: dict[str, int], obsolete: dict[str, Any]
) -> tuple[list[str], dict[str, Counter[str]], dict[str, Array]]:
    """The relations' names, the edges left out of each, and the others sorted by child."""
    known = {alias: i for i, concept in enumerate(concepts) for alias in concept.aliases} | number
    loose: dict[str, Counter[str]] = defaultdict(Counter)
    kept = []
    for child, parent, relation in set(edges):
        ends = number.get(child), known.get(parent)
        if ends[0] is not None and ends[1] is not None and ends[0] != ends[1]:
            kept.append((*ends, relation))
        elif child in obsolete:
            continue
        elif None not in ends:
            loose[relation]["self-loops"] += 1
        else:
            kind = "obsolete" if parent in obsolete else "undeclared"
            loose[relation][f"edges to {kind} ids"] += 1
    names = sorted({relation for *_, relation in kept} | loose.keys())
    code = {name: i for i, name in enumerate(names)}
    table = np.array([(c, code[r], p) for c, p, r in set(kept)], np.int32).reshape(-1, 3)
    table = table[np.lexsort(table.T[::-1])]
    arrays = {
        "links.sizes": np.bincount(table[:, 0], minlength=len(concepts)).astype(np.int32),
        "link_relation": table[:, 1].copy(),
        "link_target": table[:, 2].copy(),
    }
    return names, dict(sorted(loose.items())), arrays


def searchable(facts: Bundle) -> dict[str, Array]:
    """The columns that follow from the facts and make look-ups quick."""
    derived = {}
    for name, array in facts.arrays.items():
        column, _, part = name.partition(".")
        if part == "sizes":
            derived[f"{column}.bounds"] = offsets(array)
        elif part == "text":
            derived[f"{column}.ends"] = ends_of(array)
            derived[f"{column}.hashes"] = hashes_of(array if column in _SEARCHED else array[:0])
    return derived
