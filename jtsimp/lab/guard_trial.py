"""The guard on trial: how many right rewrites it accepts, and how many corrupted ones it refuses."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from jtsimp import guard
from jtsimp.draft import Draft
from jtsimp.guard.joins import joins
from jtsimp.japanese.tokens import tokenize
from jtsimp.lab.corpora import snow_pairs
from jtsimp.lab.corruptions import CORRUPTIONS
from jtsimp.lab.pairs import REWRITTEN_LEVELS, Example, level_pairs, load_examples, settled
from jtsimp.lab.paraphrases import write_paraphrases
from jtsimp.lexicon.tables import RESOURCES

_EACH_KIND = 200
_JOIN_USES = 3


def learn(corpus: Path, data: Path) -> None:
    """Rewrite the tables of paraphrases and of joins from the training split."""
    examples = load_examples(corpus, data, "train")
    pairs = level_pairs(examples, "literal", "free")
    write_paraphrases(pairs, snow_pairs(data) + level_pairs(examples, "summary"), RESOURCES / "paraphrases.tsv")
    # The tagger errs now and then, so one use does not make a join.
    texts = {text for pair in pairs for text in pair} | {target for _, target in snow_pairs(data)}
    counts = Counter(join for text in texts for join in joins(tokenize(text)))
    known = groupby(sorted(join for join, count in counts.items() if count >= _JOIN_USES), key=lambda join: join[0])
    rows = (f"{left}\t{' '.join(right for _, right in group)}\n" for left, group in known)
    (RESOURCES / "joins.tsv").write_text("kind\tmay stand before\n" + "".join(rows), "utf-8")


def measure(corpus: Path, data: Path | None) -> list[dict[str, object]]:
    """The share accepted of each split's right rewrites, and the share refused of each kind of corruption."""
    splits = {split: load_examples(corpus, data, split) for split in ("train", "dev", "test")}
    verdicts = {
        f"right, {split}: accepted": [
            accepts(*pair, level == "summary") for level in REWRITTEN_LEVELS for pair in level_pairs(examples, level)
        ]
        for split, examples in splits.items()
    }
    verdicts["right, all: accepted"] = [verdict for each in verdicts.values() for verdict in each]
    refusals = {
        f"{kind}: refused": [not accepts(*pair) for pair in pairs]
        for kind, pairs in corrupted(splits["test"] + splits["dev"])
    }
    refusals["corrupted, all: refused"] = [verdict for each in refusals.values() for verdict in each]
    return [
        {"rewrites": name, "count": len(each), "%": 100 * sum(each) / max(1, len(each))}
        for name, each in (verdicts | refusals).items()
    ]


def accepts(source: str, output: str, may_drop: bool = False) -> bool:
    """Whether the guard lets a model's output through."""
    return not guard.free_text_faults(Draft(source), settled(output), may_drop)


def corrupted(examples: Sequence[Example]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Corruptions of each kind. Only rewrites that the guard accepts are spoiled, so that no refusal comes free."""
    chance = random.Random(0)
    pairs = [pair for pair in level_pairs(examples, "literal", "free") if accepts(*pair)]
    nouns = sorted(
        {
            token.surface
            for _, target in pairs
            for token in tokenize(target)
            if "普通名詞" in token.tags and len(token.surface) > 1
        }
    )
    for corruption in CORRUPTIONS:
        spoiled = [(source, wrong) for source, target in pairs if (wrong := corruption(target, nouns, chance))]
        yield corruption.__name__.replace("_", " "), chance.sample(spoiled, min(_EACH_KIND, len(spoiled)))
