"""Typed access to the columns of a taxonomy."""

from functools import cached_property

import numpy as np

from ontosim.arrays import Array
from ontosim.arrays.bulk_lookup import BulkLookup
from ontosim.arrays.bundle import Bundle
from ontosim.arrays.ragged import Ragged
from ontosim.arrays.strings import Strings

FORMAT = 2
"""Raise this when the columns or the rules that fill them change: it is part of the cache key."""


class TextLists:
    """A list of strings for each row, such as each concept's synonyms."""

    def __init__(self, strings: Strings, bounds: Array) -> None:
        self.strings, self.bounds = strings, bounds

    def __getitem__(self, row: int) -> tuple[str, ...]:
        return tuple(self.strings[at] for at in range(self.bounds[row], self.bounds[row + 1]))

    @property
    def owners(self) -> Array:
        return np.arange(len(self.bounds) - 1).repeat(np.diff(self.bounds))

    def find(self, text: str) -> list[int]:
        """The rows that list this text, ignoring case."""
        rows = self.bounds.searchsorted(self.strings.find(text), "right") - 1
        return list(dict.fromkeys(rows.tolist()))


class Index:
    """All concepts of a source, numbered in order of id, whichever namespace was asked for."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle, self.meta, self.arrays = bundle, bundle.meta, bundle.arrays
        self.ids = self.strings("ids")
        self.labels = self.strings("labels")
        self.definitions = self.strings("definitions")
        self.synonyms = self._lists("synonyms")
        self.examples = self._lists("examples")
        self.aliases = self._lists("aliases")
        self.obsolete = self.strings("obsolete")
        self.replaced_by = self._lists("replaced_by")
        self.consider = self._lists("consider")
        self.words = self.strings("words")
        self.keys = self.strings("keys")
        self.links = Ragged(self.arrays["links.bounds"], self.arrays["link_target"])

    def __reduce__(self) -> tuple[type, tuple[Bundle]]:
        return Index, (self.bundle,)

    def strings(self, column: str) -> Strings:
        return Strings(*(self.arrays[f"{column}.{part}"] for part in ("text", "ends", "hashes")))

    def _lists(self, column: str) -> TextLists:
        return TextLists(self.strings(column), self.arrays[f"{column}.bounds"])

    @cached_property
    def number(self) -> dict[object, int]:
        """Each id's number, for when there are too many to search for one by one."""
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    @cached_property
    def bulk_lookup(self) -> BulkLookup:
        return BulkLookup(self.ids.all, len(self.ids[len(self.ids) // 2]))

    @cached_property
    def namespace(self) -> Array:
        """Each concept's namespace, as a place in ``namespace_names``."""
        return self.arrays["node_namespace"][self.arrays["node"]]

    @cached_property
    def namespace_names(self) -> list[str]:
        return ["+".join(filter(None, group)) or "default" for group in self.meta["namespaces"]]

    @cached_property
    def parents(self) -> Ragged:
        """Each concept's parents as the source states them, on cycles too."""
        followed = self.links.where(self.arrays["link_followed"])
        return Ragged.of_pairs(followed.owners, followed.items, len(followed))

    @cached_property
    def children(self) -> Ragged:
        return Ragged.of_pairs(self.parents.items, self.parents.owners, len(self.parents))
