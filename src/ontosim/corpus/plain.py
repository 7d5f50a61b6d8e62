"""Annotations without a format of their own: tables, mappings and DataFrames."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from ontosim.arrays.strings import is_several
from ontosim.corpus.headings import CONCEPT_HEADINGS, ENTITY_HEADINGS
from ontosim.corpus.rows import NO_TRAITS, Row
from ontosim.errors import OntosimError
from ontosim.io import headers
from ontosim.io.headers import Column, heading, looks_like_id
from ontosim.io.source import Source
from ontosim.io.tables import Table, read_table
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import text_of

_TRAITS = {
    "qualifier": ["qualifier", "negation"],
    "evidence": ["evidence", "evidence code", "go evidence code", "go term evidence code"],
    "frequency": ["frequency"],
    "taxon": ["taxon", "tax id", "taxon id"],
    "database": ["database", "db", "gene product db"],
    "assigned_by": ["assigned by"],
}
_NOTHING = ("", "-", "NA", "N/A", "NaN", "nan", "None")


def _splitter(taxonomy: Taxonomy) -> Callable[[str], list[str]]:
    """A function from a cell to its terms. A label may itself have commas in it."""
    knows = cache(taxonomy.resolver.knows)

    def of_piece(piece: str) -> list[str]:
        if knows(piece):
            return [piece]
        words = [word.strip("[]()'\"") for word in re.split(r"[,\s]+", piece) if word]
        if all(looks_like_id(word) or knows(word) for word in words):
            return words
        labelled = re.search(r"[\[(](\w+:\d+)[\])]$", piece)
        return [labelled[1]] if labelled else [part.strip() for part in piece.split(",")]

    @cache
    def split(cell: str) -> list[str]:
        pieces = [cell] if knows(cell) else [piece.strip() for piece in re.split("[;|]", cell)]
        return [term for piece in pieces for term in of_piece(piece) if term not in _NOTHING]

    return split


def _columns(taxonomy: Taxonomy, split: Callable[[str], list[str]]) -> list[Column]:
    def has_terms(cell: str) -> bool:
        terms = split(cell)
        return bool(terms) and all(map(taxonomy.resolver.knows, terms[:3]))

    return [
        Column("entity", ENTITY_HEADINGS),
        Column("term", CONCEPT_HEADINGS, cache(has_terms), several=True),
        Column("symbol", ["symbol", "gene symbol", "gene name", "disease name"], optional=True),
        *(Column(role, names, optional=True) for role, names in _TRAITS.items()),
    ]


def table_rows(source: Source, taxonomy: Taxonomy) -> Iterator[Row]:
    """One term a row, several in a cell, or several in cells of their own."""
    split = _splitter(taxonomy)
    columns = _columns(taxonomy, split)
    table = read_table(source, columns, ragged=True)
    if max(len(row.cells) for row in table.rows or [headers.Row(0, [])]) < 2:
        raise OntosimError(f"{source.name} needs a column of entities and a column of terms.")
    if not table.header and min(table.places["entity"], table.places["term"]) + 1 != max(
        table.places["entity"], table.places["term"]
    ):
        raise table.error(0, "which column is the entity? Add a header that names it 'entity'.")
    extra = _further_terms(table)
    traits = zip(*(table.cells(role, optional=True) for role in _TRAITS), strict=True)
    names = zip(table.cells("entity"), table.cells("symbol", optional=True), strict=True)
    for row, (entity, symbol), own in zip(table.rows, names, traits, strict=True):
        terms = [*split(row.cell(table.places["term"]))]
        for cell in extra(row):
            terms += [term for term in split(cell) if looks_like_id(term)]
        if not table.header:
            own = _unnamed_traits(row.cells[2:])
        yield from ((("", entity, symbol), term, own) for term in terms or [""])


def _further_terms(table: Table) -> Callable[[headers.Row], list[str]]:
    """The cells that may hold more terms: those with no heading, or with the terms' own."""
    place, stems = table.places["term"], [heading(h).rstrip("0123456789") for h in table.header]
    if place < table.places["entity"]:
        return lambda row: []
    alike = ("", *stems[place : place + 1])
    return lambda row: [
        cell
        for at, cell in enumerate(row.cells)
        if at > place and (at >= len(stems) or stems[at] in alike)
    ]


def _unnamed_traits(cells: list[str]) -> tuple[str, ...]:
    """NOT and ND mean the same without a header as with one."""
    qualifier = next((cell for cell in cells if re.match(r"NOT\b", cell)), "")
    evidence = next(
        (cell for cell in cells if cell != "NOT" and re.fullmatch("[A-Z]{2,3}", cell)), ""
    )
    return (qualifier, evidence, *NO_TRAITS[2:])


def _several(value: Any) -> list[Any]:
    return list(value) if is_several(value) else [value]


def mapping_rows(mapping: Mapping[Any, Any]) -> Iterator[Row]:
    """A concept whose weight is not positive is no annotation, like one in a NOT row."""
    for entity, terms in mapping.items():
        for term in ([] if terms is None else _several(terms)) or [""]:
            negated = isinstance(terms, Mapping) and term and not weight_of(terms, term) > 0
            traits = ("NOT", *NO_TRAITS[1:]) if negated else NO_TRAITS
            yield ("", text_of(entity), ""), text_of(term), traits


def weight_of(weights: Mapping[Any, Any], concept: object) -> float:
    try:
        if abs(weight := float(weights[concept])) < float("inf"):
            return weight
    except (TypeError, ValueError):
        pass
    raise OntosimError(f"The weight of {concept} must be a number, not {weights[concept]!r}.")
