"""Simple PPDB's complex-to-simple pairs, mined from SNOW and the synonym lists, and the paper's evaluation."""

import statistics
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from jtsimp.dictionary.substitute import Option, replacements
from jtsimp.japanese.inflect import carry
from jtsimp.japanese.ranking import best_in_context
from jtsimp.japanese.tokens import Parsed, tokenize
from jtsimp.lab.corpora import read_tsv, snow_pairs
from jtsimp.lexicon.difficulty import LEVEL_NAMES, Rating, rate
from jtsimp.lexicon.easy import is_content
from jtsimp.lexicon.words import shipped_lexicon


class Pair(NamedTuple):
    """A row of the paper's file."""

    complex: str
    simple: str
    complex_level: str
    simple_level: str
    probability: float


def mine_pairs(data: Path, ratings: dict[str, Rating]) -> list[Pair]:
    """Paraphrases that are no harder than their word. A synonym list counts as one use in SNOW."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, paraphrase in (*_aligned(data), *set(_synonyms(data))):
        counts[word][paraphrase] += 1
    pairs = []
    for word, paraphrases in sorted(counts.items()):
        for paraphrase, count in sorted(paraphrases.items(), key=lambda item: (-item[1], item[0])):
            hard, easy = ratings.get(word), ratings.get(paraphrase)
            if hard and easy and easy.level <= hard.level and easy.score < hard.score:
                pairs.append(
                    Pair(
                        word,
                        paraphrase,
                        LEVEL_NAMES[hard.level],
                        LEVEL_NAMES[easy.level],
                        round(count / paraphrases.total(), 3),
                    )
                )
    return pairs


def evaluate(data: Path, pairs: list[Pair]) -> dict[str, float]:
    """The paper's accuracy, precision and changed rate on MultiLS, and how well `rate` follows its learners' ratings."""
    items = read_tsv(data / "eval/multils_ja_trial/trial.tsv")
    mined: dict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        mined[pair.complex].append(pair.simple)

    def from_pairs(parsed: Parsed, start: int, end: int) -> list[Option]:
        last = parsed.tokens[end - 1]
        words = mined[parsed.between(start, end - 1) + last.base]
        return [
            option for word in words if (option := carry(parsed, end - 1, word) if last.conjugation else (word, end))
        ]

    def from_lexicon(parsed: Parsed, start: int, end: int) -> list[Option]:
        found = (found for found in shipped_lexicon().at(parsed, start) if found.entry.action == "replace")
        return next(filter(None, (replacements(parsed, each) for each in found)), [])

    figures = {
        "rate: Pearson correlation": statistics.correlation(
            [rate(i["target"]).score for i in items], [float(i["complexity"]) for i in items]
        )
    }
    for name, candidates in (("mined pairs", from_pairs), ("shipped lexicon", from_lexicon)):
        for ranked in (False, True):
            outcomes = [_outcome(item, candidates, ranked) for item in items]
            right, changed = (
                sum(outcome is True for outcome in outcomes),
                sum(outcome is not None for outcome in outcomes),
            )
            scores = {
                "accuracy": right / len(items),
                "precision": right / max(1, changed),
                "changed": changed / len(items),
            }
            figures |= {
                f"{name}, {'with' if ranked else 'without'} KenLM: {measure}": score
                for measure, score in scores.items()
            }
    return figures


def _outcome(item: dict[str, str], candidates: Callable[[Parsed, int, int], list[Option]], ranked: bool) -> bool | None:
    """Whether the chosen substitute is one that a person gave; None if there is none."""
    parsed, at = Parsed(item["context"]), item["context"].index(item["target"])
    start, end = (bisect_left(parsed.offsets, offset) for offset in (at, at + len(item["target"])))
    options = candidates(parsed, start, end) if start < end else []
    while not options and end - start > 1 and not is_content(parsed.tokens[end - 1]):
        options = candidates(parsed, start, end := end - 1)
    if not options:
        return None
    text, until = best_in_context(parsed, start, options) if ranked else options[0]
    output = parsed.between(0, start) + text + parsed.between(until, len(parsed.tokens))
    return output in {item["context"].replace(item["target"], gold, 1) for gold in item["substitutes"].split("|")}


def _aligned(data: Path) -> Iterator[tuple[str, str]]:
    """Where SNOW's rewriters put one content word for one."""
    for pair in snow_pairs(data):
        before, after = ([token.base for token in tokenize(text) if is_content(token)] for text in pair)
        for kind, left, right, first, last in SequenceMatcher(None, before, after).get_opcodes():
            if kind == "replace" and right - left == last - first == 1:
                yield before[left], after[first]


def _synonyms(data: Path) -> Iterator[tuple[str, ...]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for row in read_tsv(data / "lexical/sudachi_synonyms/synonyms.tsv"):
        if row["expand"] == "0" and row["spelling"] == "0" and row["form_type"] != "4" and "不快" not in row["domain"]:
            groups[row["group_id"]].append(row["word"])
    wordnet = ([row["word1"], row["word2"]] for row in read_tsv(data / "lexical/wordnet_ja/synonym_pairs.tsv"))
    return (pair for group in (*groups.values(), *wordnet) for pair in permutations(group, 2))
