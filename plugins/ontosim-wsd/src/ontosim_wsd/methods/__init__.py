"""The methods, by name."""

from ontosim_wsd.methods.base import Method
from ontosim_wsd.methods.baselines import FirstSense, RandomSense
from ontosim_wsd.methods.blend import Blend
from ontosim_wsd.methods.categories import Walker, Yarowsky
from ontosim_wsd.methods.hierarchy import ConceptualDensity, NounGroups
from ontosim_wsd.methods.overlap import AdaptedLesk, Annealing, Lesk, NormalisedLesk
from ontosim_wsd.methods.selectors import Selectors
from ontosim_wsd.methods.stetina import Stetina
from ontosim_wsd.methods.syntactic import Syntactic
from ontosim_wsd.methods.verb_noun import SemanticDensity, VerbObject

METHODS: dict[str, type[Method]] = {
    "default": Blend,
    "selectors": Selectors,
    "syntactic": Syntactic,
    "stetina": Stetina,
    "first_sense": FirstSense,
    "random": RandomSense,
    "lesk": Lesk,
    "normalised_lesk": NormalisedLesk,
    "annealing": Annealing,
    "adapted_lesk": AdaptedLesk,
    "resnik": NounGroups,
    "conceptual_density": ConceptualDensity,
    "verb_object": VerbObject,
    "semantic_density": SemanticDensity,
    "walker": Walker,
    "yarowsky": Yarowsky,
}
