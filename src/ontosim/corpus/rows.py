"""One row of annotation, whatever format it came from, and the filters on rows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from ontosim.errors import OntosimError, unknown_name

Traits: TypeAlias = tuple[str, str, str, str, str, str]
"""Qualifier, evidence, frequency, taxon, database and assigning database, as written."""
Row: TypeAlias = tuple[tuple[str, str, str], str, Traits]
"""The entity's database, id and symbol, the concept, and the traits."""

NO_TRAITS: Traits = ("", "", "", "", "", "")
FOREIGN = ("other taxon", "other database")
"""Reasons that make not just a row but its entity absent."""

# GO's evidence codes and the numbers of their ECO classes, from ECO's gaf-eco-mapping files.
_ECO = {
    f"ECO:{number:07d}": code
    for code, numbers in {
        "EXP": [269],
        "HDA": [7005],
        "HEP": [7007],
        "HGI": [7003],
        "HMP": [7001],
        "HTP": [6056],
        "IBA": [318],
        "IBD": [319],
        "IC": [305],
        "IDA": [314],
        "IEA": [501, 249, 256, 265, 322, 323, 363, 364, 366, 7322, 7669],
        "IEP": [270],
        "IGC": [317],
        "IGI": [316],
        "IKR": [320],
        "IMP": [315],
        "IPI": [353],
        "IRD": [321],
        "ISA": [247],
        "ISM": [255],
        "ISO": [266],
        "ISS": [250],
        "NAS": [303],
        "ND": [307],
        "RCA": [245],
        "TAS": [304],
    }.items()
    for number in numbers
}
_CODES = {*_ECO.values(), "NR", "PCS", "ICE", "ITM"}
_ZERO_FREQUENCY = re.compile(r"0+/\d+|0+([.,]0*)?\s*%?|HP:0040285", re.IGNORECASE)

Names: TypeAlias = str | int | Iterable[str | int] | None


def taxon_number(text: str) -> str:
    """The gene product's own taxon. A second one is that of an interacting organism."""
    return text.partition("|")[0].rpartition(":")[2].strip()


def is_negated(qualifier: str) -> bool:
    """Files write ``NOT``, ``NOT|enables``, ``NOT enables`` and ``does_NOT_enable``."""
    return "NOT" in re.split(r"[\W_]+", qualifier.upper())


@dataclass(frozen=True)
class Filters:
    """Which rows count as annotations."""

    evidence: Names = None
    exclude_evidence: Names = None
    taxon: Names = None
    database: Names = None
    assigned_by: Names = None
    keep_nd: bool = False
    keep_zero_frequency: bool = False

    @classmethod
    def of(cls, given: dict[str, Any]) -> Filters:
        for name in given.keys() - {field.name for field in fields(cls)}:
            raise unknown_name("filter", name, (field.name for field in fields(cls)))
        return cls(**given)

    def check_codes(self, seen: Iterable[str]) -> None:
        """A code that neither GO nor the file has is a slip that would filter nothing."""
        known = _CODES | {code.strip().upper() for code in seen}
        for code in sorted(self._set("evidence") | self._set("exclude_evidence")):
            if code not in known and not re.fullmatch(r"ECO:\d+", code):
                raise unknown_name("evidence code", code, filter(str.isalpha, known))

    def _set(self, name: str) -> set[str]:
        value = getattr(self, name)
        values = [value] if isinstance(value, str | int) else value or ()
        return {part.strip().upper() for each in values for part in str(each).split(",")}

    @property
    def active(self) -> dict[str, Any]:
        """The filters that are set, for a result's settings."""
        chosen = {name: value for name, value in vars(self).items() if value}
        return {name: v if v is True else sorted(self._set(name)) for name, v in chosen.items()}

    def reason(self, traits: Traits, source: str) -> str | None:
        """Why a row with these traits is dropped, if it is."""
        qualifier, evidence, frequency, taxon, database, assigned_by = (
            trait.strip().upper() for trait in traits
        )
        for name, value, reason in (
            ("taxon", taxon_number(taxon), FOREIGN[0]),
            ("database", database, FOREIGN[1]),
            ("assigned_by", assigned_by, "assigned by others"),
        ):
            if wanted := {taxon_number(x) if name == "taxon" else x for x in self._set(name)}:
                if not value:
                    raise OntosimError(f"{source} states no {name} to filter by. Leave it out.")
                if value not in wanted:
                    return reason
        if is_negated(qualifier):
            return "NOT"
        if _ZERO_FREQUENCY.fullmatch(frequency) and not self.keep_zero_frequency:
            return "frequency zero"
        return self._evidence_reason(evidence, source)

    def _evidence_reason(self, evidence: str, source: str) -> str | None:
        names = {_ECO.get(name, name) for name in evidence.split("|")} | {*evidence.split("|")}
        wanted, unwanted = self._set("evidence"), self._set("exclude_evidence")
        if "ND" in names and not self.keep_nd and "ND" not in wanted:
            return "ND"
        if (wanted or unwanted) and not evidence:
            raise OntosimError(f"{source} states no evidence to filter by. Leave it out.")
        unmapped = evidence.startswith("ECO:") and not names & (_CODES | wanted | unwanted)
        if unmapped and (wanted | unwanted) & _CODES:
            raise OntosimError(
                f"{source} uses the evidence {evidence}, whose GO code is not known. "
                "Add it to the filter, or filter by ECO ids alone."
            )
        return "other evidence" if names & unwanted or (wanted and not names & wanted) else None
