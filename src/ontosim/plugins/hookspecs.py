"""What a plugin may implement. Each hook only returns a list."""

from collections.abc import Sequence

import pluggy

hookspec = pluggy.HookspecMarker("ontosim")


@hookspec
def ontosim_backends() -> Sequence[object] | None:
    """Subclasses of ``Taxonomy``."""


@hookspec
def ontosim_ic_providers() -> Sequence[object] | None:
    """Functions declared with ``ic_provider``."""


@hookspec
def ontosim_measures() -> Sequence[object] | None:
    """Functions declared with ``measure``."""


@hookspec
def ontosim_combiners() -> Sequence[object] | None:
    """Functions declared with ``combiner``."""


@hookspec
def ontosim_commands() -> Sequence[object] | None:
    """Functions, or named ``typer.Typer`` groups, to add to the ``ontosim`` command."""
