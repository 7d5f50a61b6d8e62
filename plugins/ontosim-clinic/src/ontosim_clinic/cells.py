"""What people write in a cell: terms, and words that say whether a term was seen."""

import re
from collections.abc import Sequence

from ontosim import Taxonomy

ID = re.compile(r"(?<![A-Za-z])HP(?::\s?\d+|[_ ]?\d{7})", re.IGNORECASE)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


PRESENT = _words("present, observed, included")
ABSENT = _words("absent, excluded, negated, not, not observed, not present, ruled out")
YES = _words("true, t, yes, y, 1, 1.0, x, +, positive, pos")
NO = _words("false, f, no, n, 0, 0.0, -, negative, neg")
UNSTATED = _words(", na, n/a, nan, none, null, ., ?, unknown, nd, nr, not assessed, not reported")
MARKS = PRESENT | ABSENT | YES | NO | UNSTATED

_NOT = "|".join(sorted(ABSENT | {"no", "negative", "without"}, key=lambda word: -len(word)))
_NEGATED_ID = re.compile(
    rf"(?:\b(?:not|no|excluded)[\s:_]+|(?<![\w)])(?<![a-z] )[-!])({ID.pattern})", re.IGNORECASE
)
_NEGATED_NAME = re.compile(rf"(?:{_NOT})\b[\s:]*(.*)|(.*?)[\s:(-]*\b(?:{_NOT})\)?", re.IGNORECASE)
_HEADING = re.compile(rf"\b({_NOT}|{'|'.join(PRESENT)}):\s", re.IGNORECASE)


def split_terms(cell: str, hpo: Taxonomy) -> tuple[list[str], list[str]]:
    """The observed terms of a cell, and those that it marks as absent.

    ``NOT HP:0001250``, ``-HP:0001250``, ``no seizure`` and ``HP:0001250 (absent)`` mark one term.
    ``Excluded:`` marks all that follow it.
    """
    observed: list[str] = []
    absent: list[str] = []
    sections = ["present", *_HEADING.split(cell)]
    for heading, text in zip(sections[::2], sections[1::2], strict=True):
        for part in re.split(r"[;|\n]", text):
            for piece in _pieces(part.strip(), hpo):
                seen, unseen = _read_piece(piece, hpo)
                (observed if heading.lower() in PRESENT else absent).extend(seen)
                absent.extend(unseen)
    return observed, absent


def all_terms(cell: str, hpo: Taxonomy) -> list[str]:
    """The terms of a cell, however they are marked."""
    observed, absent = split_terms(cell, hpo)
    return observed + absent


def has_terms(cell: str, hpo: Taxonomy) -> bool:
    return bool(ID.search(cell)) or any(term in hpo for term in all_terms(cell, hpo))


def are_marks(cells: Sequence[str]) -> bool:
    words = {cell.lower() for cell in cells}
    return words <= MARKS and bool(words - UNSTATED)


def _pieces(part: str, hpo: Taxonomy) -> list[str]:
    """Commas part terms, but a label may have a comma of its own."""
    if part in hpo or _negated_name(part) in hpo:
        return [part]
    pieces = [piece.strip() for piece in part.split(",")]
    with_ids = list(filter(ID.search, pieces))
    if not with_ids:
        return pieces
    if not all(map(ID.fullmatch, with_ids)):
        return with_ids if with_ids[1:] else [part]
    # Among bare ids, a word is a term of its own unless it is a piece of one of their labels.
    labels = " ".join(hpo.label(id) for id in _ids(part) if id in hpo).casefold()
    return [p for p in pieces if p in with_ids or (p in hpo and p.casefold() not in labels)]


def _negated_name(text: str) -> str:
    """What a text negates, which may be nothing; or the text itself if it negates nothing."""
    found = _NEGATED_NAME.fullmatch(text)
    return text if found is None else (found[1] or found[2] or "").strip(" ()[]:,-")


def _read_piece(piece: str, hpo: Taxonomy) -> tuple[list[str], list[str]]:
    """A name is looked up before its words count as a mark, for ``Absent speech`` is a term."""
    if piece.lower() in UNSTATED | {"-"}:
        return [], []
    ids, negated_ids = _ids(_NEGATED_ID.sub(" ", piece)), _ids(" ".join(_NEGATED_ID.findall(piece)))
    name = ID.sub(" ", _NEGATED_ID.sub(" ", piece)).replace("( )", "").strip(" ()[]:,-")
    if not ids and not negated_ids:
        is_negated = piece not in hpo and _negated_name(piece) in hpo
        return ([], [_negated_name(piece)]) if is_negated else ([piece], [])
    negated = _negated_name(name)
    if name not in hpo and negated != name and (not negated or negated in hpo):
        return [], ids + negated_ids
    return ids, negated_ids


def _ids(text: str) -> list[str]:
    return ["HP:" + re.sub(r"\D", "", id) for id in ID.findall(text)]
