"""The three output-control measures of a pair."""

import math
import random
import statistics
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from jtsimp.japanese.tokens import Token, tokenize
from jtsimp.lab.corpora import read_tsv
from jtsimp.neural.labels import Labels

_LEVEL_CHANCE, _MEASURE_CHANCE = 0.92, 0.22


class LabelMeter:
    """Measures in UniDic words. Word ranks come from TUBELEX, where the paper has BCCWJ."""

    def __init__(self, data: Path) -> None:
        rows = read_tsv(data / "lexical/freq_tubelex/freq.tsv")
        self._ranks = {
            row["word"]: rank for rank, row in enumerate(sorted(rows, key=lambda row: -int(row["count"])), 2)
        }

    def labels(self, source: str, target: str) -> Labels:
        """The labels that describe the pair, without a level."""
        before, after = tokenize(source), tokenize(target)
        distance = Levenshtein.distance([token.surface for token in before], [token.surface for token in after])
        return Labels(None, len(after) / max(1, len(before)), distance, self._rarity(after) / self._rarity(before))

    def _rarity(self, tokens: list[Token]) -> float:
        """The third quartile of the words' log ranks."""
        unknown = len(self._ranks)
        ranks = [math.log(self._ranks.get(token.lemma, unknown)) for token in tokens if token.kana] or [1.0]
        return statistics.quantiles(ranks, n=4, method="inclusive")[2] if len(ranks) > 1 else ranks[0]


def some_labels(values: Labels, levels: Sequence[str], chance: random.Random) -> Labels:
    """Labels for one training example. Each is there only some of the time, so that each is optional."""
    measures = [value if chance.random() < _MEASURE_CHANCE else None for value in values[1:]]
    return Labels(chance.choice(levels) if chance.random() < _LEVEL_CHANCE else None, *measures)
