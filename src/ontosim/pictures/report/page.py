"""The page: plain HTML and SVG, with no script, and a policy that forbids any request."""

from __future__ import annotations

import math
from collections.abc import Iterable
from pathlib import Path

from ontosim.analysis.grouping import Grouping
from ontosim.pictures.report.drawings import colour, heatmap, term_map, text
from ontosim.results.explanation import brief

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_OPEN = 60
"""With more terms than this, the table starts by showing only the representatives."""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _cells(values: Iterable[str], tag: str = "td") -> str:
    return "".join(f'<{tag} class="extra" title="{text(v)}">{text(v)}</{tag}>' for v in values)


def _groups(reduction: Grouping) -> str:
    """Input columns that only repeat the id, the label or the p-value are left to the TSV form."""
    terms = reduction.terms
    rows = [(m, terms.cells[row]) for g in reduction.groups for m in g.members for row in m.rows]
    extra = [
        at
        for at in range(len(terms.header))
        if at != terms.p_place and any(cells[at] not in (m.id, m.label) for m, cells in rows)
    ]
    extra = [terms.p_place, *extra] if terms.p_place is not None else extra
    names = ["group", "terms", "term", "id", "namespace", "score"]
    parts = [f"<thead><tr>{_cells(names + [terms.header[at] for at in extra], 'th')}</tr></thead>"]
    for group in reduction.groups:
        swatch = f'<span class="swatch" style="background:{colour(group.number)}"></span>'
        lead = f'<tr class="first"><td>{swatch}{group.number}</td><td>{len(group.members)}</td>'
        parts.append(f'<tbody id="group-{group.number}">')
        for member in group.members:
            for row in member.rows:
                label, cells = text(member.label), [terms.cells[row][at] for at in extra]
                others = _cells([member.id, group.namespace, f"{member.score:.2f}", *cells])
                parts.append(f'{lead}<td title="{label}">{label}</td>{others}</tr>')
                lead = '<tr class="member"><td></td><td></td>'
        parts.append("</tbody>")
    return "\n".join(parts)


def _unknown(reduction: Grouping) -> str:
    if not reduction.unknown:
        return ""
    rows = "\n".join(
        f"<tr>{_cells([reason, *reduction.terms.cells[row]])}</tr>"
        for row, reason in reduction.unknown.items()
    )
    return f"""<h2>Rows that could not be used</h2>
<div class="scroll"><table id="unknown">
<thead><tr>{_cells(["reason", *reduction.terms.header], "th")}</tr></thead>
{rows}</table></div>"""


def render(reduction: Grouping) -> str:
    title = f"{_count(len(reduction.matrix), 'term')} in {_count(len(reduction.groups), 'group')}"
    by_p = not all(map(math.isnan, reduction.terms.p_values))
    rule = "smallest p-value" if by_p else "highest information content"
    lost = len(reduction.unknown)
    warning = f' <a href="#unknown">{_count(lost, "row")} could not be used.</a>' if lost else ""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{Path(__file__).with_name("style.css").read_text()}</style>
</head>
<body>
<h1>{title}</h1>
<p>Each group is named after its term with the {rule}.{warning}</p>
<div class="figures">
<figure><h2>Clustered heatmap</h2>
{heatmap(reduction)}
<figcaption>Every term against every other. Darker is more similar.</figcaption></figure>
<figure><h2>Map of the terms</h2>
{term_map(reduction)}
<figcaption>A dot is a term and a disc is a group. Similar groups lie near each other.
Point at a dot for its name, or click it for its group.</figcaption></figure>
</div>
<h2>Groups</h2>
<input type="checkbox" id="members"{" checked" * (len(reduction.matrix) <= _OPEN)}>
<label for="members">Show every term, with its score against the representative</label>
<div class="scroll"><table id="groups">
{_groups(reduction)}</table></div>
{_unknown(reduction)}
<footer>Made by ontosim: {text(brief(reduction.settings))}.</footer>
</body>
</html>
"""
