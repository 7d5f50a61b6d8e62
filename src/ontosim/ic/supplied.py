"""Information content that the user supplies."""

from collections.abc import Mapping

import numpy as np

from ontosim.arrays import Array
from ontosim.corpus.values import read_values
from ontosim.errors import OntosimError, some, unknown_name
from ontosim.io.source import PathLike
from ontosim.plugins.decorators import ic_provider
from ontosim.taxonomy.base import Taxonomy


@ic_provider(needs=("a table",), nats=True)
def table(
    taxonomy: Taxonomy, *, values: Mapping[str, float] | PathLike, unlisted: str = "raise"
) -> Array:
    """Values from a mapping, or from a file of concept and IC.

    A concept that is not listed is an error. With ``unlisted="inherit"`` it gets the largest IC
    of its ancestors.
    """
    if unlisted not in ("raise", "inherit"):
        raise unknown_name("value of unlisted", unlisted, ("raise", "inherit"))
    nodes, ids = taxonomy.nodes, taxonomy.index.ids
    concepts, numbers = read_values(values, taxonomy, "IC", ["ic", "information content"])
    by_concept = np.full(len(ids), -1.0)
    by_concept[concepts] = numbers
    if len(clash := concepts[by_concept[concepts] != numbers]):
        raise OntosimError(f"The IC table gives different values for {some(ids.take(clash))}.")
    ic = nodes.by_node(by_concept, np.maximum)
    absent = np.flatnonzero((ic[nodes.of_concept] < 0) & taxonomy.inside)
    if len(absent) and unlisted == "raise":
        raise OntosimError(
            f"The IC table has no value for {some(ids.take(absent))}. Add them, or set unlisted "
            "to inherit, which gives each the largest IC of its ancestors."
        )
    inherited = nodes.closure.reduce(np.maximum, ic[nodes.closure.items]).clip(0)
    return np.where(ic < 0, inherited, ic)
