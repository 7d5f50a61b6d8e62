"""Patients in a table: a row for each patient, a row for each of a patient's terms, or a grid."""

import re
from collections.abc import Mapping

import ontosim
from ontosim import FileError, Source, Table, Taxonomy
from ontosim_clinic.cells import (
    ABSENT,
    ID,
    MARKS,
    NO,
    PRESENT,
    UNSTATED,
    YES,
    all_terms,
    are_marks,
    has_terms,
    split_terms,
)
from ontosim_clinic.columns import (
    PATIENT,
    choose_status,
    column,
    excluded_terms,
    observed_cells,
    patient_ids,
    roles,
    statuses,
)
from ontosim_clinic.phenopackets import Written

Columns = Mapping[str, str | int]

_ID_AS_CELL = re.compile(rf"(^|[\t,;|])\W?{ID.pattern}\W?([\t,;|]|$)", re.IGNORECASE)


def read_rows(source: Source, hpo: Taxonomy, columns: Columns | None) -> list[Written]:
    """Rows with one id are one patient. A table with no column of patients is one patient.

    In ``columns``, ``none`` says that the table has no column for a role.
    """
    lacking = {role for role, name in (columns or {}).items() if str(name).lower() == "none"}
    chosen = {role: name for role, name in (columns or {}).items() if role not in lacking}
    # A row such as "P1, HP:0001250, present" is no header, although "present" is a heading.
    first_line = re.split("[\r\n]", source.head)[0].strip() if source.path else ""
    table = ontosim.read_table(
        source,
        [role for role in roles(hpo) if role.name not in lacking],
        columns=chosen,
        header=False if _ID_AS_CELL.search(first_line) else None,
        ragged=True,
    )
    if grid := _read_grid(table, hpo):
        return grid
    terms = observed_cells(table, hpo)
    ids = [source.short_name] * len(terms) if "patient" in lacking else patient_ids(table, hpo)
    if "status" not in lacking:
        choose_status(table, ids, [len(all_terms(cell, hpo)) for cell in terms])
    patients = {id: Written(id, [], []) for id in ids}
    sections: dict[str, str] = {}
    for id, cell, status in zip(ids, terms, statuses(table), strict=True):
        # In a list, a line such as "Excluded:" heads the terms under it.
        if (word := cell.lower().strip(":;")) in PRESENT | ABSENT:
            sections[id] = word
        else:
            _add(patients[id], cell, "absent" if sections.get(id) in ABSENT else status, hpo)
    for place in table.places_of("excluded"):
        for id, excluded in zip(ids, excluded_terms(table, place, hpo), strict=True):
            patients[id].excluded.extend(excluded)
    return list(patients.values())


def _add(patient: Written, cell: str, mark: str, hpo: Taxonomy) -> None:
    """Terms that are marked as neither present nor absent were not examined."""
    observed, absent = split_terms(cell, hpo)
    patient.excluded.extend(absent)
    if mark.lower() in PRESENT | YES:
        patient.observed.extend(observed)
    elif mark.lower() in ABSENT | NO:
        patient.excluded.extend(observed)


def _read_grid(table: Table, hpo: Taxonomy) -> list[Written]:
    """Terms along the top and patients down the side, or the reverse, with marks in between."""
    rows = [[row.cell(at) for at in range(len(table.names))] for row in table.rows]
    if table.header and (len(table.places) > 1 or table.found_by["terms"] == "columns"):
        return []
    top, *body = [table.names, *rows] if table.header else rows
    marked = [at for at in range(1, len(top)) if {row[at].lower() for row in body} <= MARKS]
    of_terms = [at for at in range(1, len(top)) if has_terms(top[at], hpo)]
    cells = [row[at] for row in body for at in of_terms]
    if any(cell.lower() in MARKS - UNSTATED for cell in cells) and not any(map(ID.search, cells)):
        if odd := [cell for cell in cells if cell.lower() not in MARKS]:
            raise FileError(f"{table.source.name}: {odd[0]!r} says neither present nor absent.")
        place = (PATIENT.named_in(top) or [0])[0]
        grid = [(row[place], [(top[at], row[at]) for at in of_terms]) for row in body]
    elif table.header and len(marked) >= max(len(top) - 2, 2):
        if not are_marks([row[at] for row in body for at in marked]):
            return []
        terms = observed_cells(table, hpo)
        grid = [(top[at], list(zip(terms, column(table, at), strict=True))) for at in marked]
    else:
        return []
    ontosim.note("%s: read as a grid of terms and patients", table.source.short_name)
    patients = [Written(id, [], []) for id, _ in grid]
    for patient, (_, marks) in zip(patients, grid, strict=True):
        for term, mark in marks:
            _add(patient, term, mark, hpo)
    return patients
