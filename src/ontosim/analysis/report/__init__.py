"""The HTML page of a reduction."""

from ontosim.analysis.report.page import render

__all__ = ["render"]
