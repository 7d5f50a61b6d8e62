"""Patients in a table: a row for each patient, a row for each of a patient's terms, or a grid."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import ontosim
from ontosim import Role, Source, Table, Taxonomy
from ontosim_clinic.cells import (
    ABSENT,
    ID,
    MARKS,
    NO,
    PRESENT,
    UNSTATED,
    YES,
    all_terms,
    split_terms,
)
from ontosim_clinic.phenopackets import Written

Columns = Mapping[str, str | int]

# The patterns match a heading's letters and digits, in lower case.
_PERSON = "(patient|individual|subject|participant|person)"
_CASE = "(proband|case|sample|phenopacket)"
_ID = "(id|identifier|code|number|no|nr)"
_PATIENT = [
    re.compile(text)
    for text in (
        f"patient{_ID}?",
        f"{_PERSON}{_ID}?",
        f"{_CASE}{_ID}",
        f"({_PERSON}|{_CASE})(name|label)",
        "id|pid|iid",
        f"{_CASE}|name",
    )
]
_SEEN = "(observed|present|positive|pos|included)"
_TERM = "(hpo?s?|phenotypes?|phenotypic|features?|terms?|symptoms?|findings?)"
_FORM = "(ids?|codes?|labels?|names?|list)"
_TERMS = [
    re.compile(rf"(patient|clinical)?{_SEEN}?{_TERM}+{_FORM}?{_SEEN}?\d*{_FORM}?"),
    re.compile(rf"{_SEEN}{_FORM}?\d*"),
]
_EXCLUDED = [
    re.compile(".*(exclude|negated|negation|absent|ruledout|(not|non|un)(observed|present)).*"),
    re.compile(rf"(not|no|neg|negative){_TERM}+{_FORM}?\d*|{_TERM}+{_FORM}?(not|neg|negative)"),
    re.compile("not|neg|negatives?"),
]
_STATUS = [re.compile(f"{_TERM}*(is)?(observed|present|presence|status)|qualifier")]
_FAMILY = re.compile(r"(fam|family|pedigree|kindred|pmid|study|cohort)(\W|_)*(id)?", re.IGNORECASE)
_DIAGNOSIS = re.compile("diagnos|disease|disorder|syndrome|condition", re.IGNORECASE)
_DETAIL = re.compile("onset|severity|modifier|label|comment|note|description", re.IGNORECASE)
_ID_AS_CELL = re.compile(rf"(^|[\t,;])\W?{ID.pattern}\W?([\t,;]|$)", re.IGNORECASE)


def read_rows(source: Source, hpo: Taxonomy, columns: Columns | None) -> list[Written]:
    """Rows with one id are one patient. A table with no column of patients is one patient.

    In ``columns``, ``none`` says that the table has no column for a role.
    """
    lacking = {role for role, name in (columns or {}).items() if str(name).lower() == "none"}
    chosen = {role: name for role, name in (columns or {}).items() if role not in lacking}
    roles = [
        Role("patient", _PATIENT, optional=True),
        Role("excluded", _EXCLUDED, optional=True, several=True),
        Role("terms", _TERMS, lambda cell: _has_terms(cell, hpo), several=True),
        Role("status", _STATUS, optional=True),
    ]
    # A row such as "P1, HP:0001250, present" is no header, although "present" is a heading.
    starts_with_data = source.path and _ID_AS_CELL.search(source.head.partition("\n")[0].strip())
    table = ontosim.read_table(
        source,
        [role for role in roles if role.name not in lacking],
        columns=chosen,
        header=False if starts_with_data else None,
        ragged=True,
    )
    if grid := _read_grid(table, hpo):
        return grid
    terms = _observed_cells(table, hpo)
    ids = [source.short_name] * len(terms) if "patient" in lacking else _patient_ids(table, hpo)
    if "status" not in lacking:
        _choose_status(table, ids, [len(all_terms(cell, hpo)) for cell in terms])
    patients = {id: Written(id, [], []) for id in ids}
    for at, (id, cell, status) in enumerate(zip(ids, terms, _statuses(table), strict=True)):
        _add(patients[id], cell, _after_exclusion(table, at, status), hpo)
    for place in table.places_of("excluded"):
        for id, excluded in zip(ids, _excluded_terms(table, place, hpo), strict=True):
            patients[id].excluded.extend(excluded)
    return list(patients.values())


def _has_terms(cell: str, hpo: Taxonomy) -> bool:
    return bool(ID.search(cell)) or any(term in hpo for term in all_terms(cell, hpo))


def _column(table: Table, place: int) -> list[str]:
    return [row.cell(place) for row in table.rows]


def _are_marks(cells: Sequence[str]) -> bool:
    words = {cell.lower() for cell in cells}
    return words <= MARKS and bool(words - UNSTATED)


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
    if len(marked) < 2 or not _are_marks([row[at] for row in body for at in marked]):
        return []
    if of_terms := [at for at in marked if _has_terms(top[at], hpo)]:
        grid = [(row[0], [(top[at], row[at]) for at in of_terms]) for row in body]
    elif table.header and len(marked) >= len(top) - 2:
        terms = _observed_cells(table, hpo)
        grid = [(top[at], list(zip(terms, _column(table, at), strict=True))) for at in marked]
    else:
        return []
    ontosim.note("%s: read as a grid of terms and patients", table.source.short_name)
    patients = [Written(id, [], []) for id, _ in grid]
    for patient, (_, marks) in zip(patients, grid, strict=True):
        for term, mark in marks:
            _add(patient, term, mark, hpo)
    return patients


def _observed_cells(table: Table, hpo: Taxonomy) -> list[str]:
    """Each row's terms, which may fill several columns. Beside ids, labels add nothing."""
    places = table.places_of("terms")
    if table.found_by["terms"] == "content" and _DIAGNOSIS.search(table.names[places[0]]):
        raise table.ask("it has terms only in a column of diagnoses.", terms=places[0])
    with_ids = [at for at in places if any(map(ID.search, _column(table, at)))]
    filled = [at for at in places if not _are_marks(_column(table, at))]
    for name, cells in table.others().items():
        if any(map(ID.search, cells)):
            ontosim.note("%s: passed over the terms of column %r", table.source.short_name, name)
    return [";".join(map(row.cell, with_ids or filled)) for row in table.rows]


def _excluded_terms(table: Table, place: int, hpo: Taxonomy) -> list[list[str]]:
    """A yes or no that is not understood would let an excluded term count, so it is an error."""
    cells = ["" if cell.lower() in MARKS else cell for cell in _column(table, place)]
    if any(cells) and not any(_has_terms(cell, hpo) for cell in cells):
        at = next(at for at, cell in enumerate(cells) if cell)
        raise table.error(
            at,
            f"{cells[at]!r} under {table.names[place]!r} is no term, and neither yes nor no. "
            "To pass the column over, give --column excluded=none.",
        )
    return [all_terms(cell, hpo) for cell in cells]


def _patient_ids(table: Table, hpo: Taxonomy) -> list[str]:
    # Under the heading "id" or "name" there may be patients, or the terms of one.
    named = table.cells("patient", optional=True)
    if "patient" in table and 2 * sum(_has_terms(cell, hpo) for cell in named) <= len(named):
        return _by_family(table, table.cells("patient"))
    others = [
        table.names.index(name)
        for name, cells in table.others().items()
        if any(cells)
        and not _DETAIL.search(name)
        and not any(_has_terms(cell, hpo) for cell in cells)
        and not (_are_marks(cells) and not all(map(str.isdecimal, cells)))
    ]
    if not others:
        return [table.source.short_name] * len(table.rows)
    if others != [0] or any(table.header[:1]) or not all(_column(table, 0)):
        raise table.ask(
            "which column names the patient? If all rows are of one patient, give none as the "
            "column, as in --column patient=none.",
            patient=others[0],
        )
    table.assign("patient", others)
    return _column(table, 0)


def _differs_within(ids: Sequence[str], cells: Sequence[str]) -> set[str]:
    """The ids whose rows do not all have the same cell."""
    seen = defaultdict(set)
    for id, cell in zip(ids, cells, strict=True):
        seen[id].add(cell.lower())
    return {id for id, own in seen.items() if len(own) > 1}


def _by_family(table: Table, ids: list[str]) -> list[str]:
    """Every family has its ``II-1``, and every paper its ``Patient 1``."""
    for name, cells in table.others().items():
        if _FAMILY.fullmatch(name) and all(cells) and _differs_within(ids, cells):
            ontosim.note("%s: patients are told apart by %r too", table.source.short_name, name)
            ids = [f"{cell} {id}" for cell, id in zip(cells, ids, strict=True)]
    return ids


def _choose_status(table: Table, ids: list[str], term_counts: list[int]) -> None:
    """Find the column that marks each row's terms. One that is about the patient is none."""
    if table.found_by.get("status") == "columns":
        return
    named = table.places_of("status")
    table.assign("status", [])
    one_term_a_row = max(term_counts) <= 1
    for place in dict.fromkeys([*named, *map(table.names.index, table.others())]):
        cells = _column(table, place)
        words = {cell.lower() for cell in cells}
        varies, is_plain = bool(_differs_within(ids, cells)), bool(words & (PRESENT | ABSENT))
        if place in named:
            is_status = is_plain or (bool(words & (YES | NO)) and (varies or one_term_a_row))
        elif not _are_marks(cells) or not words & (ABSENT | NO) or not (varies or one_term_a_row):
            is_status = False
        elif (is_plain and varies) or (not table.header and (is_plain or varies)):
            is_status = True
        elif is_plain or varies or not table.header:
            raise table.ask(
                f"does {table.names[place]!r} mark terms as present? If it marks them as absent, "
                "give it the role excluded. If neither, give none as the column of the status.",
                status=place,
            )
        else:
            is_status = False
        if is_status:
            return table.assign("status", [place])


def _statuses(table: Table) -> list[str]:
    """An empty cell means present, unless the column says so of other rows."""
    words = [cell.lower() for cell in table.cells("status", optional=True)]
    for at, word in enumerate(words):
        if word not in MARKS:
            raise table.error(at, f"the status {word!r} says neither present nor absent.")
    if (PRESENT | YES).isdisjoint(words):
        words = [word or "present" for word in words]
    if unstated := sum(word in UNSTATED for word in words):
        ontosim.note("%s: left out %d rows of unknown status", table.source.short_name, unstated)
    return words


def _after_exclusion(table: Table, at: int, status: str) -> str:
    """A row's status, given that a column of excluded terms may hold yes and no instead."""
    marks = {table.rows[at].cell(place).lower() for place in table.places_of("excluded")}
    return "absent" if marks & (YES | ABSENT) else status
