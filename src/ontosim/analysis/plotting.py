"""Pictures of results, through the ``plot`` extra."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ontosim.analysis.evaluation import Evaluation
from ontosim.analysis.reduction import Reduction
from ontosim.errors import OntosimError, import_extra
from ontosim.io.output import atomic, check_picture
from ontosim.io.source import PathLike
from ontosim.results.explanation import Explanation, SetExplanation
from ontosim.results.matrix import Matrix
from ontosim.similarity.calls import Similarity

_STYLE = {
    # Labels are users' text, never TeX.
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 8,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
}


def plot(
    result: Explanation | SetExplanation | Matrix | Evaluation | Reduction,
    path: PathLike | None = None,
    *,
    labels: Similarity | Callable[[str], str] | None = None,
) -> Any:
    """Draw a result, save it if a .png, .svg or .pdf is named, and return the matplotlib figure.

    A matrix shows its ids, unless ``labels`` is the ``Similarity`` that made it or a function.
    """
    check_picture(path)
    matplotlib = import_extra("matplotlib", "plot")
    from ontosim.pictures import ancestors, heatmap, matches, scatter

    with matplotlib.rc_context(_STYLE):
        if isinstance(result, Explanation):
            figure = ancestors.draw(result)
        elif isinstance(result, SetExplanation):
            figure = matches.draw(result)
        elif isinstance(result, Evaluation):
            figure = scatter.draw(result)
        elif isinstance(result, Reduction):
            names = {m.id: m.label for group in result.groups for m in group.members}
            figure = heatmap.draw(result.matrix, names.__getitem__)
        elif isinstance(result, Matrix):
            label = labels.label if isinstance(labels, Similarity) else labels
            figure = heatmap.draw(result, label or str)
        else:
            raise OntosimError(
                f"Cannot draw a {type(result).__name__}. Give an explanation, a matrix, "
                "an evaluation or a reduction."
            )
        if path is not None:
            with atomic(path) as draft:
                format = Path(path).suffix.lower()[1:]
                dpi = min(200, 8000 / max(figure.get_size_inches()))
                figure.savefig(draft, format=format, dpi=dpi, bbox_inches="tight")
    return figure
