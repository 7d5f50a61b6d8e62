"""Declaring measures, IC providers, combiners and backends.

Each decorator attaches a description to its function and returns the function itself, so formulas
can call one another and can be pickled.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from types import ModuleType
from typing import Any, ClassVar, Self, TypeVar, cast

import pluggy

from ontosim.errors import OntosimError, PluginError, unknown_name
from ontosim.files.source import Source
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.records import Record

F = TypeVar("F", bound=Callable[..., Any])

hookimpl = pluggy.HookimplMarker("ontosim")


def parameters_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The keyword-only parameters of a function, with their defaults."""
    found = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in found if each.kind is each.KEYWORD_ONLY}


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """A function and what is known about it."""

    kind: ClassVar[str]
    function: Callable[..., Any]
    name: str
    reference: str = ""
    needs: tuple[str, ...] = ()

    @classmethod
    def of(cls, function: object) -> Self:
        """The description attached to a function. A plain function gets the defaults."""
        found = function if isinstance(function, Strategy) else getattr(function, "strategy", None)
        if isinstance(found, cls):
            return found
        if found is not None or not callable(function):
            raise OntosimError(f"{function!r} is no {cls.kind}. Give a name or a function.")
        return cls(function=function, name=getattr(function, "__name__", cls.kind))

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n\n")[0].replace("\n", " ")

    @property
    def parameters(self) -> dict[str, Any]:
        return parameters_of(self.function)

    def bind(self, given: Mapping[str, object]) -> dict[str, Any]:
        """All parameters' values, once the given ones are checked."""
        values = self.parameters
        for name, value in given.items():
            if name not in values:
                raise unknown_name("parameter", name, values, f" of the {self.kind} {self.name}")
            default = values[name]
            if isinstance(default, bool) and value not in (True, False):
                raise OntosimError(f"{name} of {self.name} must be true or false, not {value!r}.")
            if isinstance(default, Real) and not (isinstance(value, Real) and value == value):
                raise OntosimError(f"{name} of {self.name} must be a number, not {value!r}.")
        values |= given
        for name, value in values.items():
            if value is inspect.Parameter.empty:
                raise OntosimError(f"The {self.kind} {self.name} needs the parameter {name}.")
        return values


@dataclass(frozen=True, kw_only=True)
class Measure(Strategy):
    kind = "measure"
    range: tuple[float, float] = (-math.inf, math.inf)
    distance: bool = False
    symmetric: bool = False
    pairwise: bool = False
    combine: str | None = None
    across_namespaces: bool = False


@dataclass(frozen=True, kw_only=True)
class ICProvider(Strategy):
    kind = "IC provider"
    range: tuple[float, float] = (0, math.inf)
    nats: bool = False


@dataclass(frozen=True, kw_only=True)
class Combiner(Strategy):
    kind = "combiner"
    symmetric: bool = False


def _declare(kind: type[Strategy], name: str | None, **facts: Any) -> Callable[[F], F]:
    if callable(name):
        raise PluginError(f"Call the decorator above {name.__name__}: it needs its parentheses.")

    def attach(function: F) -> F:
        strategy = kind(function=function, name=name or function.__name__, **facts)
        function.strategy = strategy  # type: ignore[attr-defined]
        return function

    return attach


def measure(
    name: str | None = None,
    *,
    range: tuple[float, float] = (-math.inf, math.inf),
    reference: str = "",
    needs: Sequence[str] = (),
    distance: bool = False,
    symmetric: bool = False,
    pairwise: bool = False,
    combine: str | None = None,
    across_namespaces: bool = False,
) -> Callable[[F], F]:
    """Declare a formula over a block of ``Pairs``.

    Args:
        name: The name that users give; by default the function's.
        range: The least and the greatest score.
        reference: Who published the formula.
        needs: What it reads, for the manual. ``"definitions"`` is also checked.
        distance: Less means more alike.
        symmetric: Swapping the concepts changes no bit. This halves the work on sets.
        pairwise: The function takes ``(taxonomy, a, b)``, one pair of ids at a time.
        combine: The combiner that ``over`` uses by default.
        across_namespaces: Score concepts of different namespaces, which are otherwise unrelated.
    """
    return _declare(
        Measure,
        name,
        range=range,
        reference=reference,
        needs=tuple(needs),
        distance=distance,
        symmetric=symmetric,
        pairwise=pairwise,
        combine=combine,
        across_namespaces=across_namespaces,
    )


def ic_provider(
    name: str | None = None,
    *,
    range: tuple[float, float] = (0, math.inf),
    reference: str = "",
    needs: Sequence[str] = (),
    nats: bool = False,
) -> Callable[[F], F]:
    """Declare a function from a ``Taxonomy`` to one value for each of ``taxonomy.nodes``.

    It may instead return a mapping of id to value. ``nats`` says that the values are -ln of a
    probability.
    """
    return _declare(
        ICProvider, name, range=range, reference=reference, needs=tuple(needs), nats=nats
    )


def combiner(
    name: str | None = None,
    *,
    reference: str = "",
    needs: Sequence[str] = (),
    symmetric: bool = False,
) -> Callable[[F], F]:
    """Declare a formula over a block of ``SetPairs``."""
    return _declare(Combiner, name, reference=reference, needs=tuple(needs), symmetric=symmetric)


def backend(
    name: str | None = None, *, suffixes: Sequence[str], relations: Sequence[str] = ("is_a",)
) -> Callable[[Callable[..., Iterable[Record]]], type[Taxonomy]]:
    """Make a ``Taxonomy`` subclass from a function that yields the records of a ``Source``.

    It is chosen for files with one of the ``suffixes``, and follows ``relations`` by default.
    """

    def subclass(read: Callable[..., Iterable[Record]]) -> type[Taxonomy]:
        def accepts(source: Source) -> bool:
            return source.suffix in suffixes

        members = {
            "format": name or read.__name__,
            "default_relations": tuple(relations),
            "accepts": staticmethod(accepts),
            "read": staticmethod(read),
            "__module__": read.__module__,
            "__qualname__": read.__qualname__,
            "__doc__": read.__doc__,
        }
        return cast(type[Taxonomy], type(read.__name__, (Taxonomy,), members))

    return subclass


def declared_in(*modules: ModuleType) -> list[object]:
    """The strategies that these modules define, in order, for a hook to return."""
    return [
        value
        for module in modules
        for value in vars(module).values()
        if hasattr(value, "strategy") and value.__module__ == module.__name__
    ]


def require_range(name: str, value: float, low: float, high: float = math.inf) -> None:
    """Refuse a parameter for which a formula makes no sense."""
    if not low <= value <= high or math.isinf(value):
        span = f"at least {low}" if high == math.inf else f"between {low} and {high}"
        raise OntosimError(f"{name} must be {span}, not {value}.")
