"""The built-in measures, one family to a file."""

from ontosim.measures import disjunctive, embedding, information, items, overlap, paths, tcss, wang
from ontosim.strategies import declared_in, hookimpl


@hookimpl
def ontosim_measures() -> list[object]:
    return declared_in(information, paths, wang, overlap, disjunctive, tcss, items, embedding)
