"""Patients in a table: a row for each patient, or a row for each of a patient's terms."""

import re
from collections.abc import Mapping

import ontosim
from ontosim import FileError, Role, Source, Table, Taxonomy
from ontosim_clinic.phenopackets import Written

Columns = Mapping[str, str | int]

ID = re.compile(r"(?<![A-Za-z])HP[:_]\s?\d+", re.IGNORECASE)
_MARKED_ABSENT = re.compile(r"\b(?:not|excluded)\W+(HP[:_]\s?\d+)", re.IGNORECASE)
_YES = {"true", "yes", "y", "1", "x", "+"}
_NO = {"false", "no", "n", "0"}
_PRESENT = {"present", "observed", "included", "positive"}
_ABSENT = {"absent", "excluded", "negated", "negative", "not", "not observed", "not present"}
_BLANK = {"", "-", "na", "n/a", "nan", "none", "."}

_PATIENT = [
    "patient id",
    "patient",
    "individual*",
    "subject*",
    "proband*",
    "case*",
    "sample*",
    "id",
]
_TERMS = ["hpo id*", "hpo", "hpo term*", "observed*", "term*", "phenotyp*", "feature*", "present*"]
_EXCLUDED = ["*excluded*", "*negated*", "*absent*", "negative*", "not"]
_STATUS = ["status", "presence", "observed", "present", "qualifier"]


def split_terms(cell: str, hpo: Taxonomy) -> tuple[list[str], list[str]]:
    """The observed terms of a cell, and those that it marks as absent, as in ``NOT HP:0001250``."""
    absent = _MARKED_ABSENT.findall(cell)
    observed: list[str] = []
    for part in map(str.strip, re.split(r"[;|\n]", _MARKED_ABSENT.sub("", cell))):
        if ids := ID.findall(part):
            observed += ids
        elif part in hpo:  # A label may have a comma of its own.
            observed.append(part)
        else:
            observed += [name for name in map(str.strip, part.split(",")) if name]
    return [term for term in observed if term.lower() not in _BLANK], absent


def read_rows(source: Source, hpo: Taxonomy, columns: Columns | None) -> list[Written]:
    """Rows with one id are one patient. A table with no column of patients is one patient."""

    def has_terms(cell: str) -> bool:
        return bool(ID.search(cell)) or any(term in hpo for term in split_terms(cell, hpo)[0])

    roles = [
        Role("patient", _PATIENT, optional=True),
        Role("excluded", _EXCLUDED, optional=True),
        Role("terms", _TERMS, has_terms, several=True),
        Role("status", _STATUS, optional=True),
    ]
    table = ontosim.read_table(source, roles, columns=columns, ragged=True)
    places = _places_of_terms(table)
    patients: dict[str, Written] = {}
    for at, id in enumerate(_patient_ids(table, hpo)):
        patient = patients.setdefault(id, Written(id, [], []))
        row = table.rows[at]
        observed, absent = split_terms(";".join(map(row.cell, places)), hpo)
        excluded = row.cell(table.places["excluded"]) if "excluded" in table else ""
        is_absent = excluded.lower() in _YES | _ABSENT or _says_absent(table, at)
        (patient.excluded if is_absent else patient.observed).extend(observed)
        patient.excluded.extend(absent)
        if excluded.lower() not in _YES | _NO | _ABSENT:
            patient.excluded.extend(term for part in split_terms(excluded, hpo) for term in part)
    return list(patients.values())


def _places_of_terms(table: Table) -> list[int]:
    """Terms may fill several columns. Beside ids, a column of labels adds nothing."""
    places = [at for at in table.places_of("terms") if at != table.places.get("excluded")]
    with_ids = [at for at in places if any(ID.search(row.cell(at)) for row in table.rows)]
    return with_ids or places


def _says_absent(table: Table, at: int) -> bool:
    status = table.rows[at].cell(table.places["status"]).lower() if "status" in table else ""
    if status in _NO | _ABSENT | {"-"}:
        return True
    if status in _YES | _PRESENT | {""}:
        return False
    raise table.error(at, f"the status {status!r} says neither present nor absent.")


def _patient_ids(table: Table, hpo: Taxonomy) -> list[str]:
    # Under the heading "id" there may be patients, or the terms of one.
    if "patient" in table and not ID.search(table.rows[0].cell(table.places["patient"])):
        return table.cells("patient")
    # A column of labels or of further terms tells no patients apart.
    others = {
        heading: cells
        for heading, cells in table.others().items()
        if any(cells) and not any(ID.search(cell) or cell in hpo for cell in cells)
    }
    if not others:
        return [table.source.short_name] * len(table.rows)
    if len(others) == 1 and all(ids := next(iter(others.values()))) and not table.header:
        return list(ids)
    raise FileError(
        f"{table.source.name}: which of {', '.join(others)} names the patient? Say so with "
        '--column patient=HEADING, or columns={"patient": ...}. For one patient, keep only terms.'
    )
