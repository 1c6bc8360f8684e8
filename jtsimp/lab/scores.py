"""SARI and BLEU, on UniDic words."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

import sacrebleu

from jtsimp.japanese.tokens import tokenize

Grams = Counter[tuple[str, ...]]


def words(text: str) -> list[str]:
    """Width, case and white space do not count."""
    return [token.surface for token in tokenize("".join(unicodedata.normalize("NFKC", text).lower().split()))]


def sari(sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus SARI as EASSE defines it: the mean F1 of adding, keeping and deleting 1- to 4-grams, pooled over the corpus."""
    # For each n and operation: twice what is right, and what was made plus what was wanted.
    right, attempted = [0] * 12, [0] * 12
    for source, output, targets in zip(sources, outputs, references, strict=True):
        texts = [words(text) for text in (source, output, *targets)]
        for n in range(1, 5):
            old, new = (_grams(texts[side : side + 1] * len(targets), n) for side in (0, 1))
            wanted = _grams(texts[2:], n)
            operations = ((_novel(new, old), _novel(wanted, old)), (old & new, old & wanted), (old - new, old - wanted))
            for slot, (made, asked) in enumerate(operations, 3 * (n - 1)):
                right[slot] += 2 * (made & asked).total()
                attempted[slot] += made.total() + asked.total()
    return 100 * sum(hits / total for hits, total in zip(right, attempted, strict=True) if hits) / 12


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU. Sources may have different numbers of references."""
    spaced = [[" ".join(words(text)) for text in targets] for targets in references]
    hypotheses = [" ".join(words(output)) for output in outputs]
    return float(sacrebleu.corpus_bleu(hypotheses, list(zip_longest(*spaced)), tokenize="none", force=True).score)


def _grams(texts: list[list[str]], n: int) -> Grams:
    return Counter(tuple(text[at : at + n]) for text in texts for at in range(len(text) - n + 1))


def _novel(grams: Grams, source: Grams) -> Grams:
    return Counter(gram for gram in grams if gram not in source)
