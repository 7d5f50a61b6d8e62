"""Semantic similarity over any taxonomy: WordNet, OBO and RDF/SKOS.

>>> import ontosim
>>> sim = ontosim.Similarity(ontosim.load("wordnet"), "path")
>>> sim("dog.n.01", "cat.n.01")
0.2
"""

from ontosim.analysis.clustering import Clustering, cluster
from ontosim.analysis.evaluation import Evaluation, evaluate
from ontosim.analysis.pictures import plot
from ontosim.analysis.reduction import Reduction, reduce
from ontosim.analysis.significance import Coherence, SignificantMatch, coherence, significance
from ontosim.arrays import Array
from ontosim.arrays.bundle import Bundle
from ontosim.backends.obo import OboTaxonomy
from ontosim.backends.rdf import RdfTaxonomy
from ontosim.backends.wordnet import WordNetTaxonomy
from ontosim.corpus.annotations import Annotations
from ontosim.corpus.counts import Counts, count_words, read_counts
from ontosim.corpus.groups import read_groups
from ontosim.corpus.reading import read_annotations
from ontosim.corpus.report import Report
from ontosim.corpus.words import words
from ontosim.downloading import download
from ontosim.engine.concepts import Concepts
from ontosim.engine.pairs import Pairs
from ontosim.engine.sets import SetPair, SetPairs
from ontosim.errors import FileError, LimitError, OntosimError, PluginError, UnknownIdError
from ontosim.files.cache import cached
from ontosim.files.output import atomic, atomic_text, printable
from ontosim.files.source import Source
from ontosim.information import information_content
from ontosim.loading import load
from ontosim.plugins import available, register, unregister
from ontosim.progress import note, track
from ontosim.results.edges import Edges, Match
from ontosim.results.explanation import Explanation, SetExplanation
from ontosim.results.matrix import Matrix
from ontosim.results.reading import read_matrix
from ontosim.similarity import Similarity
from ontosim.strategies import backend, combiner, hookimpl, ic_provider, measure
from ontosim.taxonomy.base import Taxonomy
from ontosim.taxonomy.content import InformationContent
from ontosim.taxonomy.records import (
    Concept,
    Edge,
    Header,
    Inflection,
    Obsolete,
    Record,
    Sense,
    Skipped,
)
from ontosim.version import __version__

__all__ = [
    "Annotations",
    "Array",
    "Bundle",
    "Clustering",
    "Coherence",
    "Concept",
    "Concepts",
    "Counts",
    "Edge",
    "Edges",
    "Evaluation",
    "Explanation",
    "FileError",
    "Header",
    "Inflection",
    "InformationContent",
    "LimitError",
    "Match",
    "Matrix",
    "OboTaxonomy",
    "Obsolete",
    "OntosimError",
    "Pairs",
    "PluginError",
    "RdfTaxonomy",
    "Record",
    "Reduction",
    "Report",
    "Sense",
    "SetExplanation",
    "SetPair",
    "SetPairs",
    "SignificantMatch",
    "Similarity",
    "Skipped",
    "Source",
    "Taxonomy",
    "UnknownIdError",
    "WordNetTaxonomy",
    "__version__",
    "atomic",
    "atomic_text",
    "available",
    "backend",
    "cached",
    "cluster",
    "coherence",
    "combiner",
    "count_words",
    "download",
    "evaluate",
    "hookimpl",
    "ic_provider",
    "information_content",
    "load",
    "measure",
    "note",
    "plot",
    "printable",
    "read_annotations",
    "read_counts",
    "read_groups",
    "read_matrix",
    "reduce",
    "register",
    "significance",
    "track",
    "unregister",
    "words",
]
