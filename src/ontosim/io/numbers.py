"""Moved to ``cells``."""

from ontosim.io.cells import is_number, parse_numbers

__all__ = ["is_number", "parse_numbers"]
