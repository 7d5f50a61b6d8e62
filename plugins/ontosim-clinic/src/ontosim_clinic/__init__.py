"""Rank diseases and genes by a patient's phenotypes. A research tool, not a diagnosis."""

import lazy_loader

# Every run of ontosim imports this package, so the names in __init__.pyi load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
