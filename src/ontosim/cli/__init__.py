"""The ``ontosim`` command."""

from ontosim.cli.app import main

__all__ = ["main"]
