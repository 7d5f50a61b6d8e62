"""A number for each of some concepts, from a mapping or from a table."""

from collections.abc import Mapping, Sequence

import numpy as np

from ontosim.arrays import Array
from ontosim.errors import OntosimError
from ontosim.io.headers import Column
from ontosim.io.tables import read_table
from ontosim.taxonomy.base import Taxonomy

CONCEPT_HEADINGS = (
    "term id, go id, hpo id, concept id, id, term, go, go term, hpo, concept, synset, class, "
    "terms, go ids, go terms, hpo ids, hpo terms, concepts, phenotype, phenotypes"
).split(", ")


def concept_column(taxonomy: Taxonomy, role: str = "concept") -> Column:
    return Column(role, CONCEPT_HEADINGS, taxonomy.resolver.knows)


def read_values(
    given: object, taxonomy: Taxonomy, role: str, headings: Sequence[str]
) -> tuple[Array, Array]:
    """Concept numbers and their values, none negative. Concepts of any namespace are taken."""
    whole = taxonomy.within(None)
    if isinstance(given, Mapping) or hasattr(given, "items"):
        pairs = list(given.items())
        ids = [id for id, _ in pairs]
        try:
            values = np.array([value for _, value in pairs], float)
        except (TypeError, ValueError) as error:
            raise OntosimError(f"Every {role} must be a number: {error}.") from error
    else:
        table = read_table(given, [concept_column(whole), Column(role, headings, numeric=True)])
        ids, values = table.cells("concept"), np.array(table.numbers(role, counts=role == "count"))
    if len(wrong := np.flatnonzero(~(np.isfinite(values) & (values >= 0)))):
        at = wrong[0]
        raise OntosimError(f"The {role} of {ids[at]} is {values[at]}. It must be 0 or more.")
    return whole.resolver.numbers(ids), values
