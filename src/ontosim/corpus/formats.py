"""Streaming readers of the annotation formats that have a specification."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain

from ontosim.corpus.rows import NO_TRAITS, Row
from ontosim.io.headers import heading
from ontosim.io.source import Source
from ontosim.taxonomy.base import Taxonomy

_CURIE = re.compile(r"[A-Za-z]\w*[:_]\w+")
_ID_IN_TEXT = re.compile(r"\b[A-Za-z]+[:_]\d{7}\b")
_COLUMNS = {
    "gene2go": ("taxid", "geneid", "goid", "evidence", "qualifier"),
    "hpoa": ("databaseid", "diseasename", "qualifier", "hpoid", "evidence", "frequency"),
    "genes_to_phenotype": ("ncbigeneid", "genesymbol", "hpoid", "frequency", "diseaseid"),
}


def _cells(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows. Tabs are the rule, but a spreadsheet may have saved commas or semicolons."""
    sample = [line for line in source.head.splitlines() if line.lstrip('"')[:1] not in "!#"][:20]
    separator = max("\t;,", key=lambda s: sum(line.count(s) >= 2 for line in sample))
    for number, line in enumerate(source.lines(), 1):
        if '"' in line and (separator != "\t" or line[0] == '"'):
            try:
                cells = next(csv.reader([line], delimiter=separator))
            except csv.Error as error:
                raise source.error(number, f"{error}.") from error
        else:
            cells = line.split(separator)
        if cells[0].strip() or "".join(cells).strip():
            yield number, cells


def _checked(
    source: Source, rows: Iterator[tuple[int, list[str]]], width: int, entity: int, term: int
) -> Iterator[list[str]]:
    """The rows that are no comments, each known to have an entity and something like an id."""
    good: set[str] = set()
    for number, cells in rows:
        if cells[0][:1] in ("!", "#"):
            continue
        if len(cells) < width:
            raise source.error(number, f"expected at least {width} columns, found {len(cells)}.")
        if cells[term] not in good:
            if not _CURIE.fullmatch(cells[term].strip()):
                raise source.error(number, f"{cells[term]!r} in column {term + 1} is no term id.")
            good.add(cells[term])
        if not cells[entity].strip():
            raise source.error(number, f"column {entity + 1}, the entity, is empty.")
        yield cells


def _by_header(source: Source, format: str, entity: int, term: int) -> Iterator[list[str]]:
    """The wanted columns of a file that names them in its header."""
    rows, names = _cells(source), _COLUMNS[format]
    for _, cells in rows:
        if set(names) <= set(header := [heading(cell) for cell in cells]):
            places = [header.index(name) for name in names]
            checked = _checked(source, rows, max(places) + 1, places[entity], places[term])
            return ([cells[place] for place in places] for cells in checked)
    raise source.error(1, f"there is no header with the columns of {format}.")


def gaf(source: Source, taxonomy: Taxonomy | None = None) -> Iterator[Row]:
    """GAF 1.0 has 15 columns. Versions 2.0 to 2.2 add two that are optional."""
    for c in _checked(source, _cells(source), 15, 1, 4):
        yield (c[0], c[1], c[2]), c[4], (c[3], c[6], "", c[12], c[0], c[14])


def gpad(source: Source, taxonomy: Taxonomy) -> Iterator[Row]:
    """GPAD 2.0 joins the first two columns of 1.1 and 1.2, and puts NOT in the second."""
    rows = (row for row in _cells(source) if not row[1][0].startswith("!"))
    for first in rows:
        joined = ":" in first[1][0]
        for c in _checked(source, chain([first], rows), 10, 0 if joined else 1, 3):
            database, _, id = c[0].partition(":") if joined else (c[0], "", c[1])
            code = re.search(r"go_evidence=(\w+)", c[11]) if len(c) > 11 else None
            evidence = f"{c[5]}|{code[1]}" if code else c[5]
            yield (
                (database, id, ""),
                c[3],
                (c[1 if joined else 2], evidence, "", "", database, c[9]),
            )


def gene2go(source: Source, taxonomy: Taxonomy) -> Iterator[Row]:
    for taxon, gene, term, evidence, qualifier in _by_header(source, "gene2go", 1, 2):
        yield ("NCBIGene", gene, ""), term, (qualifier, evidence, "", taxon, "NCBIGene", "")


def hpoa(source: Source, taxonomy: Taxonomy) -> Iterator[Row]:
    for id, name, qualifier, term, evidence, frequency in _by_header(source, "hpoa", 0, 3):
        yield ("", id, name), term, (qualifier, evidence, frequency, "", id.partition(":")[0], "")


def genes_to_phenotype(source: Source, taxonomy: Taxonomy) -> Iterator[Row]:
    """The database to filter by is that of the disease through which a gene has the phenotype."""
    for id, symbol, term, frequency, disease in _by_header(source, "genes_to_phenotype", 0, 2):
        yield ("NCBIGene", id, symbol), term, ("", "", frequency, "", disease.partition(":")[0], "")


def gmt_sets(source: Source) -> Iterator[tuple[str, str, list[str]]]:
    """Each line's name, description and members."""
    for number, cells in _cells(source):
        if len(cells) < 2:
            raise source.error(number, "expected a name, a description and members, with tabs.")
        name, description, *members = (cell.strip() for cell in cells)
        yield name, description, [member for member in members if member]


def gmt(source: Source, taxonomy: Taxonomy) -> Iterator[Row]:
    """A line is a concept with its entities, or else an entity with its concepts."""
    resolver, of_concepts = taxonomy.resolver, None
    for name, description, members in gmt_sets(source):
        if of_concepts is None and members:
            of_concepts = any(resolver.find(member, labels=False).concepts for member in members)
        if of_concepts:
            yield from ((("", name, ""), term, NO_TRAITS) for term in members)
            continue
        names = [name, *_ID_IN_TEXT.findall(f"{name} {description}")]
        names.append(re.sub(r"^(GO(BP|MF|CC)?|HP)_", "", name))  # MSigDB's spelling of a label
        term = next(filter(resolver.knows, names), names[min(1, len(names) - 2)])
        yield from ((("", entity, ""), term, NO_TRAITS) for entity in members)


READERS: dict[str, Callable[[Source, Taxonomy], Iterator[Row]]] = {
    reader.__name__: reader for reader in (gaf, gpad, gene2go, hpoa, genes_to_phenotype, gmt)
}


def format_of(source: Source) -> str:
    """The name of a reader, or ``"table"``."""
    lines = source.head.splitlines()[:500]
    if version := re.search(r'^"?!\s*(gaf|gpad?)-version', source.head, re.MULTILINE | re.I):
        return "gaf" if version[1].lower() == "gaf" else "gpad"
    for line in lines[:50]:
        header = {heading(cell) for cell in re.split("[\t;,]", line)}
        if found := [name for name, columns in _COLUMNS.items() if header >= set(columns)]:
            return found[0]
    if source.suffix == ".gmt":
        return "gmt"
    first = next((line.split("\t") for line in lines if line.strip() and line[0] != "!"), [])
    if source.suffix == ".gaf" or (len(first) >= 15 and first[12].lower().startswith("taxon:")):
        return "gaf"
    is_gpad = len(first) >= 10 and first[5].startswith("ECO:")
    return "gpad" if is_gpad or source.suffix in (".gpad", ".gpa") else "table"
