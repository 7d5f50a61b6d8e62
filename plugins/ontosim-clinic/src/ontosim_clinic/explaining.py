"""Taking one score of the likelihood ratio apart."""

import math
from collections.abc import Mapping
from typing import Any

from ontosim import Taxonomy
from ontosim_clinic.entries import Entries
from ontosim_clinic.explanation import Conflict, Explanation, Feature, Finding, Lender
from ontosim_clinic.patients import Patient
from ontosim_clinic.ratio import Ratio

_LENDERS_OF_A_KIND = 3
_LEAST_DEPTH = 2
"""Above the organ systems, any two phenotypes have an ancestor in common."""


def explain_ratio(
    ratio: Ratio,
    entries: Entries,
    hpo: Taxonomy,
    patient: Patient,
    entry: int,
    rank: int,
    settings: dict[str, Any],
) -> Explanation:
    frequencies = _frequencies(entries, hpo, entry)
    shares, unaided = (part[entry] for part in ratio.shares(patient.observed))
    findings = [
        Finding(id, hpo.label(id), share, share - alone, *_match(id, frequencies, hpo, ratio))
        for id, share, alone in zip(
            patient.observed, shares.tolist(), unaided.tolist(), strict=True
        )
    ]
    return Explanation(
        patient=patient.id,
        disease=entries.ids[entry],
        name=entries.names[entry],
        genes=tuple(entries.genes[entry]),
        rank=rank,
        score=float(shares.sum() + ratio.size_bonus[entry]),
        size_bonus=float(ratio.size_bonus[entry]),
        findings=sorted(findings, key=lambda finding: -finding.share),
        conflicts=conflicts(entries, hpo, patient, entry),
        lenders=_lenders(ratio, entries, entry),
        unknown=patient.unknown,
        settings=settings,
    )


def conflicts(entries: Entries, hpo: Taxonomy, patient: Patient, entry: int) -> list[Conflict]:
    """The patient's excluded terms that an entry has."""
    frequencies = _frequencies(entries, hpo, entry)
    return [
        Conflict(id, hpo.label(id), matches)
        for id in patient.excluded
        if (matches := _features_under(id, frequencies, hpo))
    ]


def _frequencies(entries: Entries, hpo: Taxonomy, entry: int) -> dict[str, float | None]:
    terms, rows = list(hpo), entries.entry == entry
    stated = [None if math.isnan(share) else share for share in entries.frequency[rows].tolist()]
    return dict(zip((terms[at] for at in entries.term[rows]), stated, strict=True))


def _features_under(
    term: str, frequencies: Mapping[str, float | None], hpo: Taxonomy
) -> list[Feature]:
    """The disease's terms at or under one term: that term first, then the commonest."""
    under = [id for id in frequencies if term in hpo.ancestors(id, include_self=True)]
    under.sort(key=lambda id: (id != term, -(frequencies[id] or 0), id))
    return [Feature(id, hpo.label(id), frequencies[id]) for id in under]


def _match(
    term: str, frequencies: Mapping[str, float | None], hpo: Taxonomy, ratio: Ratio
) -> tuple[str, str, list[Feature]]:
    """The relation, shared ancestor and terms of the disease that come closest to a term."""
    rarest_first = [
        term,
        *sorted(hpo.ancestors(term), key=lambda id: (ratio.probability(id), -hpo.depth(id))),
    ]
    for ancestor in rarest_first:
        if not (matches := _features_under(ancestor, frequencies, hpo)):
            continue
        is_listed = matches[0].id == ancestor
        if ancestor == term:
            return "same" if is_listed else "narrower", "", matches
        if is_listed:
            return "broader", "", matches[:1]
        if hpo.depth(ancestor) >= _LEAST_DEPTH:
            return "related", hpo.label(ancestor), matches
    return "none", "", []


def _lenders(ratio: Ratio, entries: Entries, entry: int) -> list[Lender]:
    lenders = []
    for kind, table in ratio.related.items():
        weights = table[[entry]].toarray()[0]
        for other in (-weights).argsort(kind="stable")[:_LENDERS_OF_A_KIND]:
            if weights[other] > 0:
                id, name = entries.ids[other], entries.names[other]
                lenders.append(Lender(id, name, kind, float(weights[other])))
    return lenders
