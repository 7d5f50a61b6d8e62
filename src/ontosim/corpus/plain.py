"""Moved to ``formats``."""

from ontosim.corpus.formats import weight_of

__all__ = ["weight_of"]
