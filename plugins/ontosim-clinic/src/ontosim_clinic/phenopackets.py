"""The ids and phenotypic features of GA4GH phenopackets, versions 1 and 2.

Nothing else in a packet is looked at, so its diagnosis cannot reach a ranking. Three fields do not
need the makers' library, which brings protobuf and refuses a packet for a fault in any field.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

import ontosim
from ontosim import FileError, Source

SUFFIXES = (".json", ".jsonl", ".ndjson", ".yaml", ".yml")
_FEATURES = ("phenotypicFeatures", "phenotypic_features")


class Written(NamedTuple):
    """A patient as the source has it, before the terms are looked up."""

    id: str
    observed: list[str]
    excluded: list[str]
    unknown: tuple[str, ...] = ()


def holds_packets(source: Source) -> bool:
    return source.suffix in SUFFIXES or source.head.lstrip().startswith(("{", "[{", "[\n"))


def read_packets(source: Source, relatives: bool) -> Iterator[Written]:
    """The patients of a file with a packet, a family, a cohort or a list of those."""
    import yaml

    text = source.text()
    try:
        if source.suffix in (".yaml", ".yml"):
            content = list(yaml.safe_load_all(text))
        elif source.suffix in (".jsonl", ".ndjson"):
            content = [json.loads(line) for line in text.splitlines() if line.strip()]
        else:
            content = [json.loads(text)]
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise FileError(f"{source.name} is no valid phenopacket: {error}") from error
    for message in content:
        for each in message if isinstance(message, list) else [message]:
            yield from patients_in(each, source.short_name, relatives)


def patients_in(message: object, name: str, relatives: bool) -> Iterator[Written]:
    """The patients of one packet, family or cohort. ``name`` stands in for a missing id."""
    if not isinstance(message, dict):
        raise FileError(f"{name} holds no phenopacket, family or cohort.")
    if "members" in message:
        packets = _listed(message, "members", name)
    elif "proband" in message:
        others = _listed(message, "relatives", name)
        packets = [message["proband"], *others] if relatives else [message["proband"]]
        if others and not relatives:
            ontosim.note("%s: only the proband is taken; --relatives adds the others", name)
    elif message.keys() & {*_FEATURES, "subject", "metaData", "meta_data"}:
        packets = [message]
    else:
        raise FileError(f"{name} holds no phenopacket, family or cohort.")
    for packet in packets:
        yield _patient(packet, name)


def _patient(packet: object, name: str) -> Written:
    if not isinstance(packet, dict):
        raise FileError(f"{name} has a member that is no phenopacket.")
    subject = packet.get("subject")
    subject_id = subject.get("id") if isinstance(subject, dict) else None
    patient = Written(str(packet.get("id") or subject_id or name), [], [])
    for feature in (feature for key in _FEATURES for feature in _listed(packet, key, name)):
        term = feature.get("type") if isinstance(feature, dict) else None
        text = term.get("id") or term.get("label") if isinstance(term, dict) else None
        if not isinstance(feature, dict) or not isinstance(text, str):
            raise FileError(f"{name}: a phenotypic feature of {patient.id} has no type with an id.")
        absent = str(feature.get("excluded") or feature.get("negated") or False).lower()
        if absent not in ("true", "false"):
            raise FileError(f"{name}: excluded must be true or false for {text}, not {absent!r}.")
        (patient.excluded if absent == "true" else patient.observed).append(text)
    return patient


def _listed(message: dict[str, object], key: str, name: str) -> list[object]:
    found = message.get(key) or []
    if not isinstance(found, list):
        raise FileError(f"{name}: {key} must be a list.")
    return found
