"""The HTML page of a reduction."""

from ontosim.pictures.report.page import render

__all__ = ["render"]
