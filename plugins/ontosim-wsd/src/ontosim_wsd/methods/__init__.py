"""The methods, by name."""

from ontosim_wsd.methods.base import Method
from ontosim_wsd.methods.baselines import FirstSense, RandomSense
from ontosim_wsd.methods.blend import Blend
from ontosim_wsd.methods.categories import Walker, Yarowsky
from ontosim_wsd.methods.hierarchy import ConceptualDensity, NounGroups
from ontosim_wsd.methods.overlap import AdaptedLesk, Annealing, Lesk, NormalisedLesk
from ontosim_wsd.methods.selectors import Selectors

METHODS: dict[str, type[Method]] = {
    "default": Blend,
    "selectors": Selectors,
    "first_sense": FirstSense,
    "random": RandomSense,
    "lesk": Lesk,
    "normalised_lesk": NormalisedLesk,
    "annealing": Annealing,
    "adapted_lesk": AdaptedLesk,
    "resnik": NounGroups,
    "conceptual_density": ConceptualDensity,
    "walker": Walker,
    "yarowsky": Yarowsky,
}
