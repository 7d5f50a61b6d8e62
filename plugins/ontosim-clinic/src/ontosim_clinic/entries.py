"""Disease entries: their names, their genes and how often they show each phenotype."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

import ontosim
from ontosim import Array, Bundle, FileError, Role, Source, Taxonomy

_CLASSES = {
    "HP:0040280": 1.0,
    "HP:0040281": 0.895,
    "HP:0040282": 0.545,
    "HP:0040283": 0.17,
    "HP:0040284": 0.025,
    "HP:0040285": 0.0,
}
"""The middle of each of HPO's classes of frequency, from obligate to excluded."""
_COUNT = re.compile(r"(\d+)\s*(?:/|of)\s*(\d+)")
_PERCENTAGE = re.compile(r"(\d+(?:\.\d+)?)\s*%")


@dataclass(frozen=True)
class Entries:
    """Row ``i`` says that entry ``entry[i]`` shows ``terms[term[i]]`` with ``frequency[i]``.

    Entries are numbered in order of id. ``terms`` is ``list(hpo)``.
    """

    ids: list[str]
    names: list[str]
    genes: list[list[str]]
    release: str
    left_out: dict[str, int]
    """Rows of the annotation file whose term is not in the ontology, by term."""
    entry: Array
    term: Array
    frequency: Array
    """NaN where the annotations state none."""

    def bundle(self) -> Bundle:
        arrays = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return Bundle(
            {name: value for name, value in vars(self).items() if name not in arrays}, arrays
        )


def database_of(id: str) -> str:
    return id.partition(":")[0].upper()


def read_entries(hpoa: Source, genes: Source | None, hpo: Taxonomy, skipped: set[str]) -> Entries:
    """Read the phenotypes (aspect P, without NOT) of all databases but the ``skipped`` ones."""
    roles = [
        Role("disease", ["database id", "disease id"]),
        Role("term", ["hpo id"], hpo.__contains__),
        Role("name", ["disease name"], optional=True),
        *(Role(role, optional=True) for role in ("qualifier", "frequency", "aspect")),
    ]
    table = ontosim.read_table(hpoa, roles)
    columns = [table.cells(role.name, optional=role.optional) for role in roles]
    place = {id: at for at, id in enumerate(hpo)}
    number = {term: place[hpo.resolve(term)] for term in set(columns[1]) if term in hpo}
    names: dict[str, str] = {}
    stated: dict[tuple[str, int], list[str]] = defaultdict(list)
    left_out = Counter[str]()
    for at, (id, term, name, qualifier, frequency, aspect) in enumerate(zip(*columns, strict=True)):
        if aspect.upper() not in ("P", "") or qualifier.upper() == "NOT":
            continue
        if database_of(id) in skipped:
            continue
        if term not in number:
            left_out[term] += 1
            continue
        if not _is_frequency(frequency):
            raise table.error(at, f"{frequency!r} is no count, percentage or HPO frequency.")
        names.setdefault(id, name)
        stated[id, number[term]].append(frequency)
    rows = [(*pair, share) for pair, cells in stated.items() if (share := pooled(cells)) != 0]
    if not rows:
        raise FileError(f"{hpoa.name} annotates no disease with a phenotype of {hpo.title}.")
    ids = sorted({id for id, _, _ in rows})
    entry = {id: at for at, id in enumerate(ids)}
    genes_of = _read_genes(genes) if genes else {}
    version = re.search(r"^#\s*(?:version|date):\s*(\S+)", hpoa.head, re.MULTILINE)
    return Entries(
        ids=ids,
        names=[names[id] for id in ids],
        genes=[sorted(genes_of.get(id, ())) for id in ids],
        release=version[1] if version else "",
        left_out=dict(left_out),
        entry=np.array([entry[id] for id, _, _ in rows], np.int32),
        term=np.array([term for _, term, _ in rows], np.int32),
        frequency=np.array([share for _, _, share in rows]),
    )


def _is_frequency(cell: str) -> bool:
    if cell in ("", "-") or cell in _CLASSES:
        return True
    return bool(_COUNT.fullmatch(cell) or _PERCENTAGE.fullmatch(cell))


def pooled(cells: list[str]) -> float:
    """One frequency from all that the rows of a disease and a term state. 0 means never seen."""
    counts = [count for count in map(_COUNT.fullmatch, cells) if count]
    seen, examined = (sum(int(count[part]) for count in counts) for part in (1, 2))
    if seen:
        return min((seen + 0.5) / (examined + 1), 1)
    shares = [_CLASSES[cell] for cell in cells if cell in _CLASSES]
    shares += [float(share[1]) / 100 for share in map(_PERCENTAGE.fullmatch, cells) if share]
    if any(shares):
        return max(shares)
    return math.nan if "" in cells or "-" in cells else 0


def _read_genes(source: Source) -> dict[str, set[str]]:
    """Only the gene and the disease are read, so ``genes_to_disease`` serves as well."""
    roles = [
        Role("gene", ["gene symbol", "entrez gene symbol", "symbol"]),
        Role("disease", ["disease id*", "database id"], lambda cell: ":" in cell),
        Role("number", ["ncbi gene id", "entrez gene id"], optional=True),
    ]
    table = ontosim.read_table(source, roles)
    genes: dict[str, set[str]] = defaultdict(set)
    columns = [table.cells(role.name, optional=True) for role in roles]
    for symbol, disease, number in zip(*columns, strict=True):
        if symbol not in ("", "-"):
            genes[disease].add(symbol)
        elif number:
            genes[disease].add(f"NCBIGene:{number.rpartition(':')[2]}")
    return genes
