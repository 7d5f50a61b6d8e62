"""Strategies as rows of text, for ``ontosim list`` and for the manual's reference."""

import inspect
import math

from ontosim.engine.strategies import Strategy, parameters_of
from ontosim.plugins import registry


def _span(low: float, high: float) -> str:
    return " to ".join("∞" if abs(end) == math.inf else f"{end:.3g}" for end in (low, high))


def describe_strategy(kind: str, name: str) -> dict[str, str]:
    item = registry.lookup(kind, name)
    is_strategy = isinstance(item, Strategy)
    parameters = item.parameters if is_strategy else parameters_of(item.read)
    span = getattr(item, "range", None)
    return {
        "kind": kind,
        "name": name,
        "range": _span(*span) if span and span[0] > -math.inf else "",
        "direction": ("distance" if item.distance else "similarity") if kind == "measure" else "",
        "needs": ", ".join(item.needs) if is_strategy else "",
        "parameters": ", ".join(
            key if default is inspect.Parameter.empty else f"{key}={default!r}"
            for key, default in parameters.items()
        ),
        "reference": item.reference if is_strategy else "",
        "plugin": registry.origin(kind, name),
        "summary": item.summary if is_strategy else (item.__doc__ or "").partition("\n")[0],
    }
