"""Many strings in one array of bytes, and a way to find them without a dictionary."""

from __future__ import annotations

import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np

from ontosim.arrays import Array


def fold(text: str) -> str:
    """The form in which names are compared: letter case, spacing and underscores do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").casefold().split())


def is_several(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether a value holds items. A string is one item, although it can be iterated."""
    return isinstance(value, Iterable) and not isinstance(value, str)


def pack(strings: Iterable[str]) -> Array:
    """UTF-8 bytes with a NUL after each string."""
    text = "".join([string.replace("\0", " ") + "\0" for string in strings])
    return np.frombuffer(text.encode(errors="replace"), np.uint8)


def unpack(packed: Array) -> list[str]:
    return str(packed.data, "utf-8").split("\0")[:-1]


def ends_of(packed: Array) -> Array:
    return np.flatnonzero(packed == 0).astype(np.uint32)


def hashes_of(packed: Array) -> Array:
    """Sorted numbers that hold a folded string's checksum in their upper half, its place below."""
    hashes = np.array([_hash(text) for text in unpack(packed)], np.uint64)
    return np.sort(hashes << np.uint64(32) | np.arange(len(hashes), dtype=np.uint64))


def _hash(text: str) -> int:
    return zlib.crc32(fold(text).encode(errors="replace"))


class Strings:
    """A read-only sequence that decodes only what is asked for, so it can stay memory-mapped."""

    def __init__(self, packed: Array, ends: Array, hashes: Array) -> None:
        self._packed, self._ends, self._hashes = packed, ends, hashes

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, place: int) -> str:
        start = self._ends[place - 1] + 1 if place else 0
        return str(self._packed[start : self._ends[place]].data, "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self.all)

    @cached_property
    def all(self) -> list[str]:
        return unpack(self._packed)

    def take(self, places: Array | list[int]) -> list[str]:
        """The strings at these places."""
        source = self.all if len(places) * 50 > len(self) or "all" in vars(self) else self
        return [source[place] for place in np.asarray(places, np.int64).tolist()]

    def find(self, text: str) -> list[int]:
        """The places, in order, of the strings that equal ``text`` once both are folded."""
        low, folded = _hash(text) << 32, fold(text)
        start, stop = self._hashes.searchsorted(np.array([low, low | 0xFFFFFFFF], np.uint64))
        places = [entry & 0xFFFFFFFF for entry in self._hashes[start:stop].tolist()]
        return [place for place in places if fold(self[place]) == folded]
