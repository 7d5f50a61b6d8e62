"""The errors that bad input can cause."""

import difflib
import importlib
from collections.abc import Iterable, Mapping
from types import ModuleType


class OntosimError(Exception):
    """Base of every error that bad input can cause."""


class FileError(OntosimError):
    """A file is missing, damaged or not in the expected format."""


class LimitError(OntosimError):
    """The input or the result is past a documented limit."""


class PluginError(OntosimError):
    """A plugin clashes with another, is absent or breaks its contract."""


class UnknownIdError(OntosimError, KeyError):
    """Some ids name no concept or entity. ``problems`` maps each of them to the reason."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__(dict(problems))
        self.problems = dict(problems)

    def __str__(self) -> str:
        reasons = list(self.problems.values())
        if len(reasons) == 1:
            return reasons[0]
        return "\n  ".join([f"{len(reasons)} ids cannot be used:", *reasons])


def unknown_name(kind: str, name: object, choices: Iterable[str], where: str = "") -> OntosimError:
    """The error for a name that is not among the choices."""
    choices = sorted(choices)
    near = difflib.get_close_matches(str(name).lower(), choices, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    way_out = f"Choose from: {', '.join(choices)}." if choices else "There are none."
    return OntosimError(f"Unknown {kind} {name!r}{where}.{hint} {way_out}")


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = [str(name) for name in names]
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that comes with one of the package's extras."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise OntosimError(
            f"This needs {module.partition('.')[0]}, which comes with the extra ontosim[{extra}]. "
            f'In a clone of ontosim, run: pip install ".[{extra}]"'
        ) from error
