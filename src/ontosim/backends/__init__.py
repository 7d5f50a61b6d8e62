"""The built-in backends. Each imports its parser only when it reads, which a cached load spares."""

from ontosim.plugins.decorators import hookimpl
from ontosim.taxonomy.base import Taxonomy


@hookimpl
def ontosim_backends() -> list[type[Taxonomy]]:
    """From the least particular format to the most, since the last is asked first."""
    from ontosim.backends import (
        lmf,
        mappings,
        mesh,
        obo,
        obograph,
        rdf,
        snomed,
        table,
        taxdump,
        wordnet,
    )

    return [
        table.EdgeTaxonomy,
        mappings.SssomTaxonomy,
        rdf.RdfTaxonomy,
        obograph.OboGraphTaxonomy,
        obo.OboTaxonomy,
        mesh.MeshTaxonomy,
        lmf.LmfTaxonomy,
        wordnet.WordNetTaxonomy,
        taxdump.TaxdumpTaxonomy,
        snomed.SnomedTaxonomy,
    ]
