"""Assembling the command from its hooks, and ending it with the right status."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from ontosim.cli import analysing, inspecting, scoring
from ontosim.cli.console import listening, say, standard_output
from ontosim.cli.options import expand
from ontosim.errors import OntosimError
from ontosim.plugins import registry
from ontosim.plugins.decorators import hookimpl
from ontosim.version import __version__


@hookimpl
def ontosim_commands() -> list[object]:
    return [*scoring.COMMANDS, *analysing.COMMANDS, *inspecting.COMMANDS]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ontosim {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Semantic similarity over any taxonomy: WordNet, OBO and RDF/SKOS.

    \b
      ontosim compare go GO:0006915 GO:0012501 --measure wang
      ontosim compare wordnet coast shore
      ontosim compare go CDC28 CLN2 --annotations yeast --namespace BP
    """


def build(wanted: str | None = None) -> typer.Typer:
    """The application. Naming the ``wanted`` command spares the time to prepare the others."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    registry.register(sys.modules[__name__])
    commands = registry.available("command")
    for name in [wanted] if wanted in commands else commands:
        if isinstance(command := commands[name], typer.Typer):
            app.add_typer(command)
        else:
            app.command(name)(expand(command))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. Bad input ends with status 2 and one message."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    try:
        with listening(), standard_output():
            build(next(iter(arguments), None))(arguments, prog_name="ontosim")
    except OntosimError as error:
        say(f"error: {error}")
        sys.exit(2)
    except MemoryError:
        say("error: there is not enough memory for this. Ask for less, or free some.")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
