"""Relatedness measures for ontosim. Once installed, they are known to it by name."""

__version__ = "0.1.0"
