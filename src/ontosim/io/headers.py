"""Moved to ``cells``, ``rows`` and ``tables``."""

from ontosim.io.cells import heading, looks_like_id
from ontosim.io.roles import Role as Column
from ontosim.io.rows import Row

__all__ = ["Column", "Row", "heading", "looks_like_id"]
