"""``read_annotations``: from rows to entities, with an account of every row."""

from __future__ import annotations

import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ontosim import data
from ontosim.arrays.ragged import Ragged
from ontosim.corpus.annotations import Annotations, Entities
from ontosim.corpus.formats import READERS, format_of
from ontosim.corpus.plain import mapping_rows, table_rows, weight_of
from ontosim.corpus.report import OBSOLETE, UNKNOWN, Report
from ontosim.corpus.rows import FOREIGN, Filters, Row, Traits, taxon_number
from ontosim.errors import FileError, OntosimError, some, unknown_name
from ontosim.io.progress import task
from ontosim.io.source import Source
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import text_of

_REMAPPED = {"alias": "alt_id", "replaced": "replaced_by"}


def read_annotations(
    source: object, taxonomy: Taxonomy, *, format: str | None = None, **filters: Any
) -> Annotations:
    """Read the concepts of genes, diseases or any other entities.

    Args:
        source: A path, ``"yeast"``, a DataFrame, or a mapping of entity to concepts. In a mapping,
            the concepts may be the keys of a mapping to weights, for ``bma_weighted``.
        taxonomy: Rows on concepts outside its namespaces are dropped.
        format: ``gaf``, ``gpad``, ``gene2go``, ``hpoa``, ``genes_to_phenotype``, ``gmt`` or
            ``table``. By default the content decides.
        filters: ``evidence``, ``exclude_evidence``, ``taxon``, ``database`` and ``assigned_by``
            each take a value or a list. ``keep_nd`` and ``keep_zero_frequency`` keep such rows.
    """
    chosen = Filters.of(filters)
    embedded = data.ANNOTATIONS.get(source.lower()) if isinstance(source, str) else None
    file = Source(embedded[0] if embedded else source)
    name = embedded[1] if embedded else file.short_name
    with task(f"Reading {name}"):
        collector = _Collector(taxonomy, chosen, name)
        collector.add(_rows(file, taxonomy, format))
    chosen.check_codes(collector.evidence)
    entities, report = collector.entities(), collector.report()
    if not report.kept:
        raise FileError(_why_nothing(embedded[1] if embedded else file.name, taxonomy, report))
    if isinstance(source, Mapping):
        entities = replace(entities, weights=_weights(source, entities, taxonomy))
        if report.unresolved:
            message = f"{taxonomy.title} has no concept for {some(report.unresolved)}: dropped."
            warnings.warn(message, stacklevel=2)
    rows = np.bincount(collector.concepts, minlength=len(taxonomy.index.ids))
    taxa = sorted(collector.taxa)
    return Annotations(
        taxonomy, entities, name, report=report, filters=chosen.active, taxa=taxa, rows=rows
    )


def _rows(source: Source, taxonomy: Taxonomy, format: str | None) -> Iterable[Row]:
    if isinstance(source.value, Mapping):
        return mapping_rows(source.value)
    if source.path is None and not hasattr(source.value, "itertuples"):
        raise OntosimError(f"Expected a path, a mapping or a DataFrame, not a {source.name}.")
    if source.is_file and not source.head.strip():
        raise FileError(f"{source.name} is empty.")
    readers = {**READERS, "table": table_rows}
    format = (format or format_of(source)).lower()
    if format not in readers:
        raise unknown_name("annotation format", format, readers)
    return readers[format](source, taxonomy)


class _Collector:
    """Judges each distinct term and each distinct set of traits once, however many rows it has."""

    def __init__(self, taxonomy: Taxonomy, filters: Filters, name: str) -> None:
        self._taxonomy, self._filters, self._name = taxonomy, filters, name
        self._numbers: dict[tuple[str, str, str], int] = {}
        self._exact = taxonomy.index.number
        self._owners, self.concepts = array("i"), array("i")
        self._fates: Counter[tuple[bool, str]] = Counter()
        self._unresolved: set[str] = set()
        self.taxa: set[str] = set()
        self.evidence: set[str] = set()

    def add(self, rows: Iterable[Row]) -> None:
        judge_traits, judge_term = cache(self._judge_traits), cache(self._judge_term)
        numbers, last = self._numbers, None
        for key, term, traits in rows:
            reason = judge_traits(traits)
            if key != last and reason not in FOREIGN:
                entity, last = numbers.setdefault(key, len(numbers)), key
            if reason:
                self._fates[False, reason] += 1
            elif term:
                concept, how = judge_term(term)
                if concept >= 0:
                    self._owners.append(entity)
                    self.concepts.append(concept)
                if how:
                    self._fates[concept >= 0, how] += 1

    def _judge_traits(self, traits: Traits) -> str | None:
        reason = self._filters.reason(traits, self._name)
        self.evidence.add(traits[1])
        if not reason and (taxon := taxon_number(traits[3])):
            self.taxa.add(taxon)
        return reason

    def _judge_term(self, term: str) -> tuple[int, str]:
        """The concept and how it was remapped, or -1 and why the row is dropped."""
        exact = self._exact.get(term)
        concepts, how = self._taxonomy.resolver.find(term) if exact is None else ([exact], "id")
        if len(concepts) != 1:
            self._unresolved.add(term.strip())
            return -1, "ambiguous id" if concepts else OBSOLETE if how == "obsolete" else UNKNOWN
        if not self._taxonomy.inside[concepts[0]]:
            return -1, "other namespace"
        return concepts[0], _REMAPPED.get(how, "")

    def report(self) -> Report:
        fates = sorted(self._fates.items(), key=lambda item: (-item[1], item[0]))
        return Report(
            kept=len(self.concepts),
            remapped={how: count for (kept, how), count in fates if kept},
            dropped={why: count for (kept, why), count in fates if not kept},
            unresolved=tuple(sorted(self._unresolved)),
        )

    def entities(self) -> Entities:
        """An id keeps its database's prefix only where two databases use it."""
        keys = [tuple(part.strip() for part in key) for key in self._numbers]
        users = Counter(id for _, id in {key[:2] for key in keys})
        own = [f"{database}:{id}" if users[id] > 1 else id for database, id, _ in keys]
        ids = sorted(set(own))
        place = {id: at for at, id in enumerate(ids)}
        labels, names = [""] * len(ids), []
        for id, (database, bare, symbol) in zip(own, keys, strict=True):
            labels[place[id]] = labels[place[id]] or symbol
            others = {symbol, bare, database and f"{database}:{bare}"} - {"", "-", id}
            names += [(name, place[id]) for name in sorted(others)]
        owners = np.array([place[id] for id in own], np.int32)[np.array(self._owners, np.int32)]
        members = Ragged.of_pairs(owners, np.array(self.concepts, np.int32), len(ids))
        return Entities(ids, members, labels, names)


def _weights(
    mapping: Mapping[Any, Any], entities: Entities, taxonomy: Taxonomy
) -> dict[int, dict[int, float]]:
    place = {id: at for at, id in enumerate(entities.ids)}
    return {
        place[text_of(entity).strip()]: {
            number: weight_of(terms, term)
            for term in terms
            if (number := taxonomy.resolver.number(term)) >= 0 and weight_of(terms, term)
        }
        for entity, terms in mapping.items()
        if isinstance(terms, Mapping)
    }


def _why_nothing(name: str, taxonomy: Taxonomy, report: Report) -> str:
    if not report.rows:
        return f"{name} holds no annotations."
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in report.dropped.items())
    if report.unresolved:
        advice = f"Its ids, such as {some(report.unresolved, 3)}, seem to be of another ontology."
    else:
        advice = "Loosen the filters, or choose another namespace."
    return f"No row of {name} is left for {taxonomy.title} (dropped: {reasons}). {advice}"
