"""Array containers that know nothing of taxonomies: ragged lists, strings and their file."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
