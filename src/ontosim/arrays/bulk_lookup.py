"""Finding very many short strings at once, several times faster than a dictionary does."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ontosim.arrays import Array

_ODD = np.uint64(0x9E3779B97F4A7C15)


def _ends(strings: Sequence[Any], length: int) -> tuple[Array, Array] | None:
    """The first and the last 8 bytes of each string, if all are strings of this many bytes."""
    try:
        text = ("\0".join(strings) + "\0").encode()
    except (TypeError, UnicodeError):
        return None
    step, count = length + 1, len(strings)
    if len(text) != step * count or text.count(0) != count or text[length::step].strip(b"\0"):
        return None
    head, tail = (np.ndarray(count, np.uint64, text, at, (step,)) for at in (0, length - 8))
    return head.copy(), tail.copy()


class BulkLookup:
    """A hash table of the keys that have one length, from 8 to 16 bytes, as OBO ids do."""

    def __init__(self, keys: Sequence[str], length: int) -> None:
        self._length = length
        places = [at for at, key in enumerate(keys) if len(key) == length and key.isascii()]
        self._places = np.array(places, np.int32)
        self._keys = _ends([keys[at] for at in places], length) if 8 <= length <= 16 else None
        self._bits = (8 * len(places)).bit_length()
        self._table = np.zeros(2**self._bits, np.int32)
        if self._keys:
            self._table[self._slots(*self._keys)] = np.arange(len(places))

    def _slots(self, head: Array, tail: Array) -> Array:
        return (((head * _ODD >> 29) + tail) * _ODD >> 64 - self._bits).view(np.int64)

    def find(self, strings: Sequence[Any]) -> Array:
        """Each string's place among the keys, or -1. A key that lost its slot gives -1 too."""
        if not (self._keys and (ends := _ends(strings, self._length))):
            return np.full(len(strings), -1, np.int32)
        guess = self._table.take(self._slots(*ends))
        right = (self._keys[0].take(guess) == ends[0]) & (self._keys[1].take(guess) == ends[1])
        return np.where(right, self._places.take(guess), np.int32(-1))
