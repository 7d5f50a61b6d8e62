"""Remembering results, safely across threads."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from types import FunctionType
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """``functools.cached_property`` without the lock that Python 3.11 shares among instances."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


class _Itself:
    """Lets an unhashable object be a key, by identity."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value


def key_of(value: object, depth: int = 3) -> Hashable:
    """A key under which a lambda equals the one made by the same line with the same values."""
    if isinstance(value, FunctionType) and depth:
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        captured = [*cells, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return (_Itself(value.__code__), *(key_of(item, depth - 1) for item in captured))
    try:
        hash(value)
    except TypeError:
        return _Itself(value)
    return value


class Memo:
    """The latest results by key. Each is computed once, while other threads wait for it."""

    def __init__(self, size: int = 64) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return Memo, (self._size,)

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._values:
                self._values[key] = compute()
                if len(self._values) > self._size:
                    self._values.popitem(last=False)
            self._values.move_to_end(key)
            return self._values[key]
