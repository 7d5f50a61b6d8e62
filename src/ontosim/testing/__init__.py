"""One-line checks for plugin authors. Each raises ``AssertionError`` with a case that fails.

>>> from ontosim.testing import check_measure
>>> check_measure("lin")
"""

from ontosim.testing.checks import check_backend, check_combiner, check_ic_provider, check_measure
from ontosim.testing.graphs import random_records, sample_taxonomies, taxonomy_of

__all__ = [
    "check_backend",
    "check_combiner",
    "check_ic_provider",
    "check_measure",
    "random_records",
    "sample_taxonomies",
    "taxonomy_of",
]
