"""The built-in backends. Each imports its parser only when it reads, which a cached load spares."""

from ontosim.backends.edges import EdgeTaxonomy
from ontosim.backends.lmf import LmfTaxonomy
from ontosim.backends.obo import OboTaxonomy
from ontosim.backends.obograph import OboGraphTaxonomy
from ontosim.backends.rdf import RdfTaxonomy
from ontosim.backends.wordnet import WordNetTaxonomy
from ontosim.plugins.decorators import hookimpl
from ontosim.taxonomy.base import Taxonomy


@hookimpl
def ontosim_backends() -> list[type[Taxonomy]]:
    """From the least particular format to the most, since the last is asked first."""
    return [EdgeTaxonomy, RdfTaxonomy, OboGraphTaxonomy, OboTaxonomy, LmfTaxonomy, WordNetTaxonomy]
