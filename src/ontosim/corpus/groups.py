"""Groups of entities, such as clusters or pathways of genes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

from ontosim.arrays.ragged import Ragged
from ontosim.corpus.annotations import Annotations, Entities
from ontosim.corpus.formats import gmt_sets
from ontosim.corpus.plain import ENTITY_HEADINGS
from ontosim.corpus.report import Report
from ontosim.errors import unknown_name
from ontosim.io.headers import Column
from ontosim.io.source import Source
from ontosim.io.tables import read_table
from ontosim.taxonomy.resolver import as_list, text_of

_GROUP_HEADINGS = ["group", "cluster", "pathway", "module", "set", "gene set", "complex", "name"]


def read_groups(source: object, annotations: Annotations, *, missing: str = "raise") -> Annotations:
    """Annotations in which each group has all the concepts of its members.

    ``source`` is a mapping of group to entities, a GMT file, or a table of group and entity.
    With ``missing="skip"``, unknown members are left out and listed in the report.
    """
    if missing not in ("raise", "skip"):
        raise unknown_name("value of missing", missing, ("raise", "skip"))
    file = Source(source)
    given = source if isinstance(source, Mapping) else read_members(file, annotations)
    groups = {
        text_of(group): [text_of(member) for member in as_list(members, f"The group {group}")]
        for group, members in given.items()
    }
    members = list(chain.from_iterable(groups.values()))
    found = {member: annotations.find(member) for member in members}
    unknown = [member for member, entry in found.items() if entry is None]
    if unknown and missing == "raise":
        raise annotations.error(unknown)
    ids = sorted(groups)
    concepts = [
        sorted({concept for m in groups[id] if (entry := found[m]) for concept in entry.concepts})
        for id in ids
    ]
    skipped = sum(found[member] is None for member in members)
    dropped = {"unknown members": skipped} if skipped else {}
    return Annotations(
        annotations.taxonomy,
        Entities(ids, Ragged.of(concepts), ids),
        f"{file.short_name} over {annotations.name}",
        report=Report(len(members) - skipped, {}, dropped, tuple(unknown)),
        filters=annotations.filters,
    )


def read_members(given: object, annotations: Annotations) -> Mapping[str, Iterable[str]]:
    """The entities of each group in a GMT file or a table."""
    source = Source.of(given)
    groups: dict[str, list[str]] = defaultdict(list)
    if source.suffix == ".gmt":
        for name, _, members in gmt_sets(source):
            groups[name] += members
        return groups

    def split(cell: str) -> list[str]:
        return [cell] if annotations.knows(cell) else re.findall(r"[^,;|/\s]+", cell)

    member = Column(
        "member",
        ["member", "members", *ENTITY_HEADINGS],
        lambda cell: any(map(annotations.knows, split(cell))),
    )
    table = read_table(source, [Column("group", _GROUP_HEADINGS), member], ragged=True)
    place = table.places["member"]
    for group, row in zip(table.cells("group"), table.rows, strict=True):
        further = row.cells[max(len(table.header), place + 1, table.places["group"] + 1) :]
        groups[group] += [name for cell in (row.cell(place), *further) for name in split(cell)]
    return groups
