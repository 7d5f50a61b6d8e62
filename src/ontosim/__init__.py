"""Semantic similarity over any taxonomy: WordNet, OBO and RDF/SKOS.

>>> import ontosim
>>> sim = ontosim.Similarity(ontosim.load("wordnet"), "path")
>>> sim("dog.n.01", "cat.n.01")
0.2
"""

import lazy_loader

# The names are listed in __init__.pyi, where editors and type checkers also find them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
