"""The command that judges a classifier: assess."""

from typing import Annotated

import ontosim
from ontosim.cli.options import Loading
from ontosim.cli.output import Output
from ontosim.cli.parsing import Argument, Option


def assess(
    loading: Loading,
    truth: Annotated[str, Argument(help="A file of items and their true concepts.")],
    predicted: Annotated[str, Argument(help="The same, with confidences or without.")],
    output: Output,
    accretion: Annotated[
        str | None, Option(help="Concepts and their bits, as CAFA's IA.txt.  [default: counted]")
    ] = None,
    missing: Annotated[str, Option(help="For unknown concepts: raise or drop.")] = "raise",
) -> None:
    """Judge predicted concepts by hierarchical precision and recall, Fmax and Smin."""
    output.check()
    result = ontosim.assess(
        loading.load(),
        truth,
        predicted,
        accretion=accretion,
        missing=missing,
        columns=loading.columns.of("predictions", predicted),
        truth_columns=loading.columns.of("annotations", truth),
    )
    output.table(result.columns(), result.settings)


COMMANDS = [assess]
