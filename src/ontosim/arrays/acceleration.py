"""Deciding when the compiled loops are worth the half second that loading them takes."""

from typing import Any

BREAK_EVEN = 2**27
"""Operations that a process does in NumPy before it loads the compiled loops."""

_done = 0


def compiled_for(operations: int) -> Any:
    """The module of compiled loops if this and all earlier work together justify it, or None."""
    global _done
    _done += operations
    if _done < BREAK_EVEN:
        return None
    from ontosim.arrays import compiled

    return compiled
