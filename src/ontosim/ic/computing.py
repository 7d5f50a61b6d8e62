"""``information_content``: running an IC provider and checking what it gives."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ontosim.engine.strategies import ICProvider
from ontosim.errors import OntosimError, PluginError
from ontosim.ic.supplied import table
from ontosim.plugins import registry
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent


def require_taxonomy(given: object) -> Taxonomy:
    if not isinstance(given, Taxonomy):
        raise OntosimError(f"Expected a taxonomy, not {given!r:.80}. Get one from ontosim.load().")
    return given


def information_content(
    taxonomy: Taxonomy, provider: str | Callable[..., Any] = "seco", **params: Any
) -> InformationContent:
    """Compute the IC of every concept with a provider, given by name or as a function."""
    nodes = require_taxonomy(taxonomy).nodes
    strategy = registry.strategy(ICProvider, provider)
    params = strategy.bind(params)
    with np.errstate(all="ignore"):
        given = strategy.function(taxonomy, **params)
        values = (
            table(taxonomy, values=given)
            if isinstance(given, Mapping)
            else np.asarray(given, float)
        )
    if values.shape != (len(nodes),):
        raise PluginError(
            f"The IC provider {strategy.name} must give one value for each of taxonomy.nodes "
            f"({len(nodes):,}), but gave the shape {values.shape}."
        )
    # Formulas leave rounding dust, and -0.0, where they mean 0.
    values = np.where((nodes.members == 0) | (np.abs(values) < 1e-14), 0.0, values)
    wrong = ~(np.isfinite(values) & (values >= 0))[nodes.of_concept]
    if wrong.any():
        concept = int(wrong.argmax())
        raise OntosimError(
            f"The IC provider {strategy.name} gives {values[nodes.of_concept[concept]]} for "
            f"{taxonomy.index.ids[concept]}, but IC must be finite and not negative. "
            "Choose another provider."
        )
    values.flags.writeable = False
    return InformationContent(taxonomy, values, strategy.name, strategy.nats, params)


def content_for(taxonomy: Taxonomy, ic: object) -> InformationContent:
    """The IC that an ``ic=`` argument stands for."""
    if not isinstance(ic, InformationContent):
        return information_content(taxonomy, ic)  # type: ignore[arg-type]
    taxonomy.require_same_source(ic.taxonomy, "information content")
    return ic
