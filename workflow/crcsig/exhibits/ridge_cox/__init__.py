"""The reference model, which has no paper."""

from crcsig.exhibits.ridge_cox.model import describe

__all__ = ["describe"]
