"""Word sense disambiguation by sense similarity and syntactic context.

>>> import ontosim_wsd as wsd
>>> wsd.Tagger().tag("She put her money in the bank.")[-1].sense.concept
'depository_financial_institution.n.01'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ontosim_wsd.database import Contexts, Selector
    from ontosim_wsd.keys import Score, read_key, score
    from ontosim_wsd.methods import METHODS
    from ontosim_wsd.reading.files import read
    from ontosim_wsd.reading.parser import Parser
    from ontosim_wsd.tagger import Tag, Tagger
    from ontosim_wsd.text import Document, Token
    from ontosim_wsd.training import build, train

__all__ = [
    "METHODS",
    "Contexts",
    "Document",
    "Parser",
    "Score",
    "Selector",
    "Tag",
    "Tagger",
    "Token",
    "build",
    "read",
    "read_key",
    "score",
    "train",
]
_MODULES = ("text", "keys", "database", "reading.parser", "reading.files", "training", "tagger")


def __getattr__(name: str) -> object:
    """Import on first use, because every run of the ontosim command imports this package."""
    for module in _MODULES if name in __all__ else ():
        if name in (found := vars(import_module(f"{__name__}.{module}"))):
            return found[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
