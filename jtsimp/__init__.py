"""Rewrites Japanese notices into やさしい日本語."""

from jtsimp.record import Edit, JtsimpError, Sentence
from jtsimp.simplifier import Simplifier, simplify

__all__ = ["Edit", "JtsimpError", "Sentence", "Simplifier", "simplify"]
__version__ = "0.1.0"
