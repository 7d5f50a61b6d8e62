"""Strategies as rows of text, for ``ontosim list`` and for the manual's reference."""

import inspect
import math

from ontosim.engine.strategies import ICProvider, Measure, Strategy, parameters_of
from ontosim.plugins import registry
from ontosim.taxonomy.base import Taxonomy

_COLUMNS = "kind name range direction needs parameters reference plugin summary recommended".split()


def _span(low: float, high: float) -> str:
    return " to ".join("∞" if abs(end) == math.inf else f"{end:.3g}" for end in (low, high))


def describe_all(kind: str) -> list[dict[str, str]]:
    """A row for each of one kind, the recommended ones first."""
    rows = [_describe(kind, name, item) for name, item in registry.available(kind).items()]
    return sorted(rows, key=lambda row: not row["recommended"])


def _describe(kind: str, name: str, item: Strategy | type[Taxonomy]) -> dict[str, str]:
    row = dict.fromkeys(_COLUMNS, "")
    row |= {"kind": kind, "name": name, "plugin": registry.origin(kind, name)}
    if isinstance(item, Strategy):
        parameters = item.parameters
        row["needs"] = ", ".join(item.needs)
        row |= {"reference": item.reference, "summary": item.summary}
        row["recommended"] = item.recommended
    else:
        parameters = parameters_of(item.read)
        row["summary"] = (item.__doc__ or "").partition("\n")[0]
    if isinstance(item, Measure | ICProvider) and item.range[0] > -math.inf:
        row["range"] = _span(*item.range)
    if isinstance(item, Measure):
        row["direction"] = "distance" if item.distance else "similarity"
    row["parameters"] = ", ".join(
        key if default is inspect.Parameter.empty else f"{key}={default!r}"
        for key, default in parameters.items()
    )
    return row
