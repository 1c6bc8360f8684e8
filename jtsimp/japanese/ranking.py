"""Which of several wordings reads best in its place, by a KenLM 5-gram model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jtsimp.japanese.tokens import Parsed, tokenize

MODEL = Path(__file__).resolve().parent.parent / "resources" / "ngram.klm"
_CONTEXT = 4


@cache
def _model() -> Any:
    import kenlm

    config = kenlm.Config()
    config.load_method = kenlm.LoadMethod.LAZY
    return kenlm.Model(str(MODEL), config)


def best_in_context(parsed: Parsed, start: int, options: Sequence[tuple[str, int]]) -> tuple[str, int]:
    """The likeliest option. Each is a text, and the token up to which it replaces the sentence from `start`."""
    if len(options) == 1:
        return options[0]
    size = len(parsed.tokens)
    left, right = max(0, start - _CONTEXT), min(size, max(end for _, end in options) + _CONTEXT)

    def score(option: tuple[str, int]) -> float:
        words = tokenize(parsed.between(left, start) + option[0] + parsed.between(option[1], right))
        return float(_model().score(" ".join(word.surface for word in words), bos=left == 0, eos=False))

    return max(options, key=score)
