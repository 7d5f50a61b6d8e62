"""Deciding when the compiled loops are worth the half second that loading them takes."""

import os
import sys
import threading
from functools import cache
from types import ModuleType

import numpy as np

BREAK_EVEN = 2**27
"""Operations that a process does in NumPy before it starts to load the compiled loops."""
WORTH_WAITING = 4
"""A single step that is this many times as large waits for them."""

_done = 0
_loops: ModuleType | None = None
_loading = threading.Lock()


def compiled_for(operations: int) -> ModuleType | None:
    """The module of compiled loops, or None if NumPy should do this step.

    Once a process has done enough work they are loaded on a thread, and NumPy goes on meanwhile.
    """
    global _done
    _done += operations
    if _done < BREAK_EVEN:
        return None
    if _loops is None:
        if operations >= WORTH_WAITING * BREAK_EVEN:
            _load()
        else:
            _start_loading()
    return _loops


@cache
def _start_loading() -> None:
    if hasattr(os, "register_at_fork"):  # A child must not inherit an import that is half done.
        release = _loading.release
        os.register_at_fork(
            before=_loading.acquire, after_in_parent=release, after_in_child=release
        )
    threading.Thread(target=_load, name="ontosim-numba").start()


def _load() -> None:
    global _loops
    with _loading:
        if _loops is not None:
            return
        # Loading is mostly Python, and by default each call to NumPy would wait 5 ms behind it.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1e-5)
        try:
            from ontosim.arrays import compiled

            # Numba puts off half of its start-up until the first call.
            lists = np.arange(2), np.zeros(1, np.int32)
            compiled.add_rows(lists, np.zeros((1, 1)), np.zeros((1, 1)))
        finally:
            sys.setswitchinterval(interval)
        _loops = compiled
