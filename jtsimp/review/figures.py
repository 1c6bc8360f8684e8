"""How hard a text is, measured without a reference."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jtsimp.japanese.sentences import GLOSS, LONGEST
from jtsimp.japanese.tokens import tokenize
from jtsimp.lexicon.easy import easy_words, is_hard

_MOST_AT_ONCE = 5_000


class Figures(NamedTuple):
    """Counts over some documents."""

    hard_words: int
    sentences: int
    long_sentences: int
    characters: int


def figures(documents: Iterable[str], known: frozenset[str] | None = None) -> Figures:
    """The totals for some documents. Hard words are those outside `known`, by default the easy words."""
    totals = [0, 0, 0, 0]
    for text in documents:
        explained: set[str] = set()
        hard = sum(1 for line in text.splitlines() for _ in unexplained(line, explained, known))
        counts = (hard, len(_sentences(text)), len(long_sentences(text)), len("".join(text.split())))
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    return Figures(*totals)


def unexplained(text: str, explained: set[str], known: frozenset[str] | None = None) -> Iterator[str]:
    """The hard words that a reader meets with no gloss. A gloss explains the noun before it from there on."""
    known, text = known or easy_words(), unicodedata.normalize("NFKC", text)
    for index, part in enumerate(re.split(f"({GLOSS.pattern})", text)):
        tokens = [
            token
            for start in range(0, len(part), _MOST_AT_ONCE)
            for token in tokenize(part[start : start + _MOST_AT_ONCE])
        ]
        while index % 2 == 0 and f"{part}<=" in text and tokens and tokens[-1].nominal:
            explained.add(tokens.pop().surface)
        yield from (token.surface for token in tokens if is_hard(token, known) and token.surface not in explained)


def long_sentences(text: str) -> list[str]:
    """The sentences over the limit, glosses aside."""
    return [sentence for sentence in _sentences(text) if len(sentence) > LONGEST]


def _sentences(text: str) -> list[str]:
    return ["".join(part.split()) for part in re.split(r"(?<=。)|\n", GLOSS.sub("", text)) if part.endswith("。")]
