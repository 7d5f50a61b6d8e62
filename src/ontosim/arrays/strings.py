"""Many strings in one array of bytes, and a way to find them without a dictionary."""

from __future__ import annotations

import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeGuard

import numpy as np

from ontosim.arrays import Array

_BATCH = 2**16
"""Strings are packed and hashed this many at a time, so that no column is held twice."""


def fold(text: str) -> str:
    """The form in which names are compared: letter case, spacing and underscores do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").casefold().split())


def is_several(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether a value holds items. A string is one item, although it can be iterated."""
    return isinstance(value, Iterable) and not isinstance(value, str)


def pack(strings: Iterable[str]) -> Array:
    """UTF-8 bytes with a NUL after each string. A NUL within one becomes a space."""
    packed, rest = bytearray(), iter(strings)
    while batch := list(islice(rest, _BATCH)):
        text = "\0".join(batch)
        if text.count("\0") >= len(batch):
            text = "\0".join(string.replace("\0", " ") for string in batch)
        packed += (text + "\0").encode(errors="replace")
    return np.frombuffer(packed, np.uint8)


def unpack(packed: Array) -> list[str]:
    return str(packed.data, "utf-8").split("\0")[:-1]


def starts_of(packed: Array) -> Array:
    """Where each string starts, and where the last one has ended."""
    return np.append(0, np.flatnonzero(packed == 0) + 1).astype(np.uint32)


def hashes_of(packed: Array, starts: Array) -> Array:
    """A sorted number for each string that is not empty: its folded checksum, then its place."""
    parts = [np.zeros(0, np.uint64)]
    for first in range(0, len(starts) - 1, _BATCH):
        batch = starts[first : first + _BATCH + 1]
        # Folding a batch as one text is five times as fast, but leaves spaces around the NULs.
        folded = fold(str(packed[batch[0] : batch[-1]].data, "utf-8")).encode()
        texts = folded.replace(b" \0", b"\0").replace(b"\0 ", b"\0").split(b"\0")[:-1]
        checksums = np.fromiter(map(zlib.crc32, texts), np.uint64, len(texts))
        places = np.arange(first, first + len(texts), dtype=np.uint64)
        parts.append((checksums << np.uint64(32) | places)[np.diff(batch) > 1])
    return np.sort(np.concatenate(parts))


class Strings:
    """A read-only sequence that decodes only what is asked for, so it can stay memory-mapped."""

    def __init__(self, packed: Array, starts: Array, hashes: Array) -> None:
        # One item of a memoryview costs a fifth of one item of an array.
        self._bytes, self._starts, self._hashes = packed.data, starts.data, hashes.data
        self._arrays = packed, starts, hashes

    def __reduce__(self) -> tuple[type[Strings], tuple[Array, Array, Array]]:
        return Strings, self._arrays

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, place: int) -> str:
        return str(self._bytes[self._starts[place] : self._starts[place + 1] - 1], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self.all)

    @cached_property
    def all(self) -> list[str]:
        return unpack(self._arrays[0])

    def take(self, places: Array | list[int]) -> list[str]:
        """The strings at these places."""
        source = self.all if "all" in self.__dict__ or len(places) * 50 > len(self) else self
        listed = places if isinstance(places, list) else places.tolist()
        return [source[place] for place in listed]

    def find(self, text: str) -> list[int]:
        """The places, in order, of the strings that equal ``text`` once both are folded."""
        hashes, folded = self._hashes, fold(text)
        checksum, places = zlib.crc32(folded.encode("utf-8", "replace")), []
        at = bisect_left(hashes, checksum << 32)
        while at < len(hashes) and hashes[at] >> 32 == checksum:
            place = hashes[at] & 0xFFFFFFFF
            if (stored := self[place]) == text or fold(stored) == folded:
                places.append(place)
            at += 1
        return places

    def best(self, text: str) -> list[int]:
        """Like ``find``, but if some strings are the text to the letter, only those."""
        places = self.find(text)
        if len(places) < 2:
            return places
        return [place for place in places if self[place] == text] or places
