"""Finding what a function reads, so that no remembered result outlives a change to that."""

from __future__ import annotations

import dis
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, ModuleType, NoneType
from typing import Any, Generic, TypeVar

import numpy as np

from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent

T = TypeVar("T")

_CONSTANTS = (float, int, str, bytes, NoneType, np.number, np.ufunc, CodeType)
_LIBRARIES = frozenset(["builtins", "math", "operator", "numpy", "scipy", "ontosim"])
"""Packages whose functions depend on their arguments alone."""
_MOST_ITEMS = 256
_MOST_LEVELS = 6


class Untraceable(Exception):
    """A function reads something whose changes cannot be seen, such as an object or an array."""


def exact_key(function: object) -> Hashable:
    """A key that is equal only for the same code with the same values in all that it reads.

    So a lambda equals the one that the same line made before, unless a variable, a global or an
    item of a dict has changed since. Raises ``Untraceable`` if there is no such key.
    """
    return _snapshot(function, _refuse, _MOST_LEVELS)


def loose_key(value: object) -> Hashable:
    """Like ``exact_key``, but what cannot be traced counts as unchanged."""
    return _snapshot(value, _as_it_is, _MOST_LEVELS)


def reads_only_arguments(function: object) -> bool:
    """Whether a function is sure to give the same result for the same arguments."""
    if type(function) is not FunctionType or function.__closure__:
        return False
    names = [name for name in _changeable_globals(function) if name in function.__globals__]
    others = [function.__globals__[name] for name in names]
    only_libraries = all(isinstance(it, ModuleType) and _is_library(it.__name__) for it in others)
    return only_libraries and all(map(is_constant, function.__defaults__ or ()))


def is_constant(value: object) -> bool:
    return isinstance(value, _CONSTANTS)


class Latest(Generic[T]):
    """The latest result of each piece of code that reads nothing but constants and libraries.

    This is a shortcut past ``exact_key``, which takes longer than scoring one pair.
    """

    def __init__(self) -> None:
        self._by_code: dict[int, tuple[Any, ...]] = {}

    def keep(self, function: object, result: T) -> None:
        if type(function) is FunctionType and exact_key(function) == _inputs(function):
            code, closure = function.__code__, function.__closure__ or ()
            copies = tuple(map(CellType, _inputs(function)[1 : 1 + len(closure)])) or None
            names = _changeable_globals(function)
            values = [*map(function.__globals__.get, names)]
            if len(self._by_code) > _MOST_ITEMS:
                self._by_code.clear()
            self._by_code[id(code)] = code, copies, names, values, result

    def find(self, function: Any) -> T | None:
        try:
            _, cells, names, values, result = self._by_code[id(function.__code__)]
            # Cells are equal if their contents are.
            if function.__closure__ == cells and type(function) is FunctionType:
                is_same = not names or [*map(function.__globals__.get, names)] == values
                return result if is_same else None
        except (AttributeError, KeyError, ValueError):  # No function, a new one, or an array.
            pass
        return None


def _snapshot(value: Any, otherwise: Callable[[object], Hashable], levels: int) -> Hashable:
    if is_constant(value):
        return value
    if isinstance(value, Taxonomy | InformationContent):
        return _Identity(value)
    parts: tuple[object, ...]
    if isinstance(value, FunctionType):
        parts = _inputs(value)
    elif isinstance(value, partial):
        parts = (value.func, value.args, value.keywords)
    elif isinstance(value, tuple | list | set | frozenset | dict) and len(value) <= _MOST_ITEMS:
        parts = (*value, *value.values()) if isinstance(value, dict) else tuple(value)
    elif isinstance(value, ModuleType):
        return value if _is_library(value.__name__) else otherwise(value)
    elif callable(value) and _is_library(getattr(value, "__module__", None)):
        # A method of a library's object, such as an array, changes with that object.
        owner = getattr(value, "__self__", None)
        is_fixed = isinstance(value, type) or isinstance(owner, ModuleType)
        return value if is_fixed else otherwise(value)
    else:
        return otherwise(value)
    if not levels:
        return otherwise(value)
    key = tuple(_snapshot(part, otherwise, levels - 1) for part in parts)
    return key if isinstance(value, FunctionType) else (type(value).__name__, key)


def _inputs(function: FunctionType) -> tuple[object, ...]:
    """A function's code, and what it reads besides its arguments."""
    read: list[object] = [function.__code__]
    for cell in function.__closure__ or ():
        try:
            read.append(cell.cell_contents)
        except ValueError:  # The variable has no value yet.
            read.append(None)
    read += map(function.__globals__.get, _changeable_globals(function))
    if function.__defaults__ or function.__kwdefaults__ or function.__dict__:
        read += function.__defaults__, function.__kwdefaults__, function.__dict__
    return tuple(read)


def _changeable_globals(function: FunctionType) -> tuple[str, ...]:
    is_library = _is_library(function.__globals__.get("__name__"))
    return () if is_library else _globals_of(function.__code__)


@lru_cache(1024)
def _globals_of(code: CodeType) -> tuple[str, ...]:
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _globals_of(constant)
    return tuple(names)


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def _refuse(value: object) -> Hashable:
    raise Untraceable


def _as_it_is(value: object) -> Hashable:
    try:
        hash(value)
    except TypeError:
        return _Identity(value)
    return value


class _Identity:
    """Lets any object be a key that equals only itself."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value
