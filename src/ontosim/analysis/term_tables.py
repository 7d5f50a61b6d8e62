"""Reading a table of terms and p-values, as enrichment tools write it."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from ontosim.corpus.headings import CONCEPT_HEADINGS
from ontosim.errors import OntosimError
from ontosim.io.headers import Column, heading
from ontosim.io.numbers import is_number
from ontosim.io.source import Source
from ontosim.io.tables import Table, read_table
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.resolver import as_list, text_of

_ADJUSTED = r"p(val(ue)?)?adj.*|adj(usted)?p.*|pfdr.*|fdr.*|qval.*|pbonferroni|pholm|psidak"
_RAW = r"p|pval.*|puncorrected|nompval|rawp.*"


class Terms(NamedTuple):
    """The rows of the user's table: each one's term, its p-value or NaN, and all its cells."""

    terms: list[str]
    p_values: list[float]
    header: list[str]
    cells: list[list[str]]
    p_place: int | None = None


def read_terms(given: Any, taxonomy: Taxonomy, p_column: str | None) -> Terms:
    """From a file, a DataFrame, a mapping of term to p-value, or a list of terms."""
    source, knows = Source(given), taxonomy.resolver.knows

    @cache
    def term_in(cell: str) -> str:
        """goatools puts dots before an id, gseapy a label, and MSigDB a prefix before a label."""
        inner = re.findall(r"\b[A-Za-z]+[:_]\d{5,}\b", cell)
        spellings = [cell, *reversed(inner), re.sub(r"^(.*__)?(GO(BP|MF|CC)?|HP)_", "", cell)]
        return next(filter(knows, spellings), cell)

    columns = [Column("term", ["native", *CONCEPT_HEADINGS], lambda cell: knows(term_in(cell)))]
    if source.path is not None or hasattr(given, "itertuples"):
        table = read_table(source, columns)
    else:
        return _from_python(given)
    place = _p_place(table, p_column)
    p_values = [math.nan] * len(table.rows)
    if place is not None:
        table.places["p-value"] = place
        p_values = table.numbers("p-value", optional=True)
        for row, p in enumerate(p_values):
            if p < 0 or p > 1:
                raise table.error(
                    row, f"{p} is no p-value. Name the right column, if there is one."
                )
    width = max([len(table.header), *(len(row.cells) for row in table.rows)])
    names = {table.places["term"]: "term", place: "p_value"}
    header = [
        (table.header[at] if at < len(table.header) else "") or names.get(at, f"column {at + 1}")
        for at in range(width)
    ]
    cells = [[row.cell(at) for at in range(width)] for row in table.rows]
    return Terms(
        [*map(term_in, table.cells("term", optional=True))], p_values, header, cells, place
    )


def _from_python(given: Any) -> Terms:
    terms = [text_of(term) for term in as_list(given, "terms")]
    if not isinstance(given, Mapping):
        return Terms(terms, [math.nan] * len(terms), ["term"], [[term] for term in terms])
    try:
        p_values = [math.nan if p is None else float(p) for p in given.values()]
    except (TypeError, ValueError) as error:
        raise OntosimError(f"Every p-value must be a number: {error}.") from error
    if wrong := [term for term, p in zip(terms, p_values, strict=True) if p < 0 or p > 1]:
        raise OntosimError(f"The p-value of {wrong[0]} is not between 0 and 1.")
    cells = [[term, repr(p)] for term, p in zip(terms, p_values, strict=True)]
    return Terms(terms, p_values, ["term", "p_value"], cells, 1)


def _p_place(table: Table, wanted: str | None) -> int | None:
    """An adjusted p-value is preferred to a raw one. With no header, go by the numbers."""
    headings = [heading(name) for name in table.header]
    if wanted is not None:
        if heading(wanted) not in headings:
            raise OntosimError(
                f"{table.source.name} has no column {wanted!r}. It has: {', '.join(table.header)}."
            )
        return headings.index(heading(wanted))
    for pattern in (_ADJUSTED, _RAW):
        if places := [at for at, name in enumerate(headings) if re.fullmatch(pattern, name)]:
            return places[0]
    after = table.places["term"] + 1
    if headings or not table.rows:
        return None
    in_halves = (
        row.cell(after).isdigit() and row.cell(after + 1)[:1].isdigit() for row in table.rows
    )
    if table.separator == "," and all(in_halves):
        raise table.error(0, "a decimal comma in a comma-separated file. Use a decimal point.")
    numeric = (
        at
        for at in range(after, max(len(row.cells) for row in table.rows))
        if 2 * sum(is_number(row.cell(at)) for row in table.rows) > len(table.rows)
    )
    return next(numeric, None)
