"""``--column``: which of a command's tables each choice of a column is for."""

from pathlib import Path
from typing import TypeAlias

from ontosim.errors import OntosimError, unknown_name

Chosen: TypeAlias = dict[str, str | int | list[str | int]]

ROLES = {
    "hierarchy": "child parent path level tree_number relation label parent_label definition "
    "namespace obsolete id synonyms",
    "annotations": "entity term symbol synonyms qualifier negated observed evidence frequency "
    "aspect taxon database assigned_by prefix alias alias_of",
    "list": "id",
    "pairs": "first second rating pos",
    "groups": "group member",
    "counts": "concept count",
    "IC": "concept IC",
    "enrichment": "term p_value raw_p_value direction size condition category link",
    "predictions": "entity term confidence",
}
"""The roles that the reader of each kind of table knows."""
_ONLY_BESIDE = {"id": {"path", "level", "tree_number"}, "synonyms": {"child", "parent"}}
"""Alone, these roles are meant for a list or for annotations, and not for a hierarchy."""


class ColumnChoices:
    """The ``--column`` options of one command.

    ``FILE:ROLE=HEADING`` is for that file. ``ROLE=HEADING`` is for the first kind of table that
    asks for the role, so a command asks for its main table before the others.
    """

    def __init__(self, texts: list[str]) -> None:
        known = {"sheet", *" ".join(ROLES.values()).split()}
        self._choices: list[tuple[str, str, str | int]] = []
        self._taken_by: dict[str, str] = {}
        for text in texts:
            target, equals, heading = text.partition("=")
            if not equals:
                raise OntosimError(f"Write --column as ROLE=HEADING, not as {text!r}.")
            file, _, role = target.rpartition(":")
            if not file and role not in known:
                raise unknown_name("role", role, known, " for --column")
            self._choices.append((file, role, int(heading) if heading.isdecimal() else heading))

    def of(self, kind: str, *files: object) -> Chosen | None:
        """The ``columns=`` for reading some files as one kind of table."""
        names = {name for file in map(str, files) for name in (file, Path(file).name)}
        is_workbook = any(name.lower().endswith((".xlsx", ".xlsm")) for name in names)
        roles = set(ROLES[kind].split())
        if kind == "hierarchy":
            named = {role for _, role, _ in self._choices}
            roles -= {role for role, others in _ONLY_BESIDE.items() if named.isdisjoint(others)}
        chosen: dict[str, list[str | int]] = {}
        for file, role, heading in self._choices:
            if file:
                applies = file in names
            elif role == "sheet":
                applies = is_workbook
            else:
                applies = role in roles and self._taken_by.setdefault(role, kind) == kind
            if applies:
                chosen.setdefault(role, []).append(heading)
        return {role: own[0] if len(own) == 1 else own for role, own in chosen.items()} or None
