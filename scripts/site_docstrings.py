"""Prepares the docstrings for ``make docs``: lazy names are public, and examples are code."""

import re

import griffe

_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)


class Prepare(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: object) -> None:
        for member in pkg.members.values():
            if member.is_alias and member.target_path.startswith(f"{pkg.name}."):
                member.public = True

    def on_instance(self, *, obj: griffe.Object, **_: object) -> None:
        if obj.docstring:
            obj.docstring.value = _EXAMPLE.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)
