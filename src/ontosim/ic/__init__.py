"""The built-in providers of information content."""

from ontosim.ic import counted, intrinsic, supplied
from ontosim.plugins.decorators import declared_in, hookimpl


@hookimpl
def ontosim_ic_providers() -> list[object]:
    return declared_in(intrinsic, counted, supplied)
