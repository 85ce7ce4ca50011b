"""The CCsc paper: Cells 2023, doi:10.3390/cells12020228."""

from crcsig.exhibits.ccsc.drawing import LABELS
from crcsig.exhibits.ccsc.model import describe
from crcsig.exhibits.ccsc.paper import reproduce

__all__ = ["LABELS", "describe", "reproduce"]
