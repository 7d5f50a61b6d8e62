"""Which columns of a table hold the patient, the terms, and whether those were seen."""

import re
from collections import defaultdict
from collections.abc import Sequence

import ontosim
from ontosim import FileError, Role, Table, Taxonomy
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
)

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
        _CASE,
    )
]
PATIENT = Role("patient", _PATIENT, optional=True)
_SEEN = "(observed|present|positive|pos|included)"
_TERM = "(hpo?s?|phenotypes?|phenotypic|features?|terms?|symptoms?|findings?)"
_FORM = "(ids?|codes?|labels?|names?|list)"
_TERMS = [
    re.compile(rf"(patient|clinical)?{_SEEN}?{_TERM}+{_FORM}?{_SEEN}?\d*{_FORM}?"),
    re.compile(rf"{_SEEN}{_FORM}?\d*"),
]
_EXCLUDED = [
    re.compile(
        "(?!.*(gene|variant|diagnos|disease|reason))"
        ".*(exclude|negated|negation|absent|ruledout|(not|non|un)(observed|present)).*"
    ),
    re.compile(rf"(not|no|neg|negative){_TERM}+{_FORM}?\d*|{_TERM}+{_FORM}?(not|neg|negative)"),
    re.compile("not|neg|negatives?"),
]
_STATUS = [re.compile(f"{_TERM}*(is)?(observed|present|presence|status)|qualifier")]
_FAMILY = re.compile(r"(fam|family|pedigree|kindred|pmid|study|cohort)(\W|_)*(id)?", re.IGNORECASE)
_DIAGNOSIS = re.compile("diagnos|disease|disorder|syndrome|condition", re.IGNORECASE)
_DETAIL = re.compile("onset|severity|modifier|comment|note", re.IGNORECASE)
_LABEL = re.compile("name|label|description|^column", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(id|number|code|name|mrn|^column 1)\W*$", re.IGNORECASE)
_FIXED = re.compile(r"sex|gender|dob|date.of.birth", re.IGNORECASE)


def roles(hpo: Taxonomy) -> list[Role]:
    """The columns that a table of patients may have."""
    return [
        PATIENT,
        Role("excluded", _EXCLUDED, optional=True, several=True),
        Role("terms", _TERMS, lambda cell: _starts_with_term(cell, hpo), several=True),
        Role("status", _STATUS, optional=True),
    ]


def _starts_with_term(cell: str, hpo: Taxonomy) -> bool:
    """``P1,HP:0001250`` is no cell of terms, but a row that has yet to be split."""
    return cell in hpo or has_terms(re.split(r"[,;|](?=\S)", cell)[0], hpo)


def column(table: Table, place: int) -> list[str]:
    return [row.cell(place) for row in table.rows]


def observed_cells(table: Table, hpo: Taxonomy) -> list[str]:
    """Each row's terms, which may fill several columns. Beside ids, labels add nothing."""
    places = table.places_of("terms")
    beyond = range(len(table.header), len(table.names))
    has_marks = any(are_marks(column(table, at)) for at in beyond)
    # Commas between the terms of the last column make cells of their own.
    if places[-1] == len(table.header) - 1 and not has_marks:
        places = [*places, *beyond]
        table.assign("terms", places)
    elif table.header:
        table.check_widths()
    if table.found_by["terms"] == "content" and _DIAGNOSIS.search(table.names[places[0]]):
        raise table.ask("it has terms only in a column of diagnoses.", terms=places[0])
    with_ids = [at for at in places if any(map(ID.search, column(table, at)))]
    is_list = (len(ID.findall(row.cell(at))) > 1 for row in table.rows for at in with_ids)
    if with_ids[1:] and table.found_by["terms"] == "content" and any(is_list):
        raise table.ask(
            "it has two lists of terms, and one may be of excluded ones.",
            terms=with_ids[0],
            excluded=with_ids[1],
        )
    filled = [at for at in places if not are_marks(column(table, at))]
    for name, cells in table.others().items():
        if any(map(ID.search, cells)):
            ontosim.note("%s: passed over the terms of column %r", table.source.short_name, name)
    return [
        ";".join(map(row.cell, with_ids)).strip(";") or ";".join(map(row.cell, filled))
        for row in table.rows
    ]


def excluded_terms(table: Table, place: int, hpo: Taxonomy) -> list[list[str]]:
    """A yes or no that is not understood would let an excluded term count, so it is an error."""
    cells = ["" if cell.lower() in MARKS else cell for cell in column(table, place)]
    if any(cells) and not any(has_terms(cell, hpo) for cell in cells):
        at = next(at for at, cell in enumerate(cells) if cell)
        raise table.error(
            at,
            f"{cells[at]!r} under {table.names[place]!r} is no term, and neither yes nor no. "
            "To pass the column over, give --column excluded=none.",
        )
    return [all_terms(cell, hpo) for cell in cells]


def patient_ids(table: Table, hpo: Taxonomy) -> list[str]:
    # Under the heading "id" or "name" there may be patients, or the terms of one.
    named = table.cells("patient", optional=True)
    if "patient" in table and 2 * sum(has_terms(cell, hpo) for cell in named) <= len(named):
        return _by_family(table, table.cells("patient"))
    places = map(table.names.index, table.others())
    others = [place for place in places if _may_name_patients(table, place, hpo)]
    if not others:
        leading = [re.match(r"(.+?):\s+HP", row.cell(0)) for row in table.rows]
        names = [found[1] for found in leading if found and found[1].lower() not in MARKS]
        if len(names) == len(table.rows) and not any(has_terms(name, hpo) for name in names):
            return names
        return [table.source.short_name] * len(table.rows)
    if others != [0] or not _IDENTIFIER.search(table.names[0]) or not all(column(table, 0)):
        raise table.ask(
            "which column names the patient? If all rows are of one patient, give none as the "
            "column, as in --column patient=none.",
            patient=others[0],
        )
    table.assign("patient", others)
    return column(table, 0)


def _may_name_patients(table: Table, place: int, hpo: Taxonomy) -> bool:
    """Terms, their labels, their marks and ids of diseases tell no patients apart."""
    name, cells = table.names[place], column(table, place)
    if not any(cells) or _DETAIL.search(name) or any(has_terms(cell, hpo) for cell in cells):
        return False
    if place == 0:
        return not {cell.lower() for cell in cells} <= PRESENT | ABSENT
    if are_marks(cells) or all(re.fullmatch(r"(OMIM|ORPHA|MONDO):\d+", cell) for cell in cells):
        return False
    terms = column(table, table.places["terms"])
    are_words = place > table.places["terms"] and not all(re.search(r"\d", c) for c in cells)
    return not (are_words and _LABEL.search(name) and not _differs_within(cells, terms))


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
    for name, cells in table.others().items():
        if _FIXED.fullmatch(name) and all(cells) and (shared := _differs_within(ids, cells)):
            raise FileError(
                f"{table.source.name}: the rows of {min(shared)} differ in {name!r}. "
                "Give each patient an id of their own."
            )
    return ids


def choose_status(table: Table, ids: list[str], term_counts: list[int]) -> None:
    """Find the column that marks each row's terms. One that is about the patient is none."""
    if table.found_by.get("status") == "columns":
        return
    named = table.places_of("status")
    table.assign("status", [])
    one_term_a_row = max(term_counts) <= 1
    for place in dict.fromkeys([*named, *map(table.names.index, table.others())]):
        cells = column(table, place)
        words = {cell.lower() for cell in cells}
        varies, is_plain = bool(_differs_within(ids, cells)), bool(words & (PRESENT | ABSENT))
        is_of_terms = varies or one_term_a_row
        if place in named:
            if is_plain or (words & (YES | NO) and is_of_terms):
                return table.assign("status", [place])
            continue
        denies = are_marks(cells) and bool(words & (ABSENT | NO))
        if not (denies and is_of_terms and (place > 0 or is_plain)):
            continue
        # Of three signs, two settle it and one raises a question.
        signs = is_plain + varies + (not table.header)
        if signs > 1:
            return table.assign("status", [place])
        if signs:
            raise table.ask(
                f"does {table.names[place]!r} mark terms as present? If it marks them as absent, "
                "give it the role excluded. If neither, give none as the column of the status.",
                status=place,
            )


def statuses(table: Table) -> list[str]:
    """An empty cell means present, unless the column says so of other rows."""
    words = [cell.lower() for cell in table.cells("status", optional=True)]
    for at, word in enumerate(words):
        if word not in MARKS:
            raise table.error(at, f"the status {word!r} says neither present nor absent.")
    if (PRESENT | YES).isdisjoint(words):
        words = [word or "present" for word in words]
    if unstated := sum(word in UNSTATED for word in words):
        ontosim.note("%s: left out %d rows of unknown status", table.source.short_name, unstated)
    # A column of excluded terms may hold yes and no instead.
    for place in table.places_of("excluded"):
        for at, cell in enumerate(column(table, place)):
            if cell.lower() in YES | ABSENT:
                words[at] = "absent"
    return words
