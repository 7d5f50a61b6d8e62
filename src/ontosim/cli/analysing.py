"""The commands of ``enriching`` and ``grouping``."""

from ontosim.cli import enriching, grouping

COMMANDS = [*enriching.COMMANDS, *grouping.COMMANDS]
