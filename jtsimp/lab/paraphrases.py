"""The guard's table of paraphrases, learned from pairs that are known to be right."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path

from jtsimp.guard.content import NOTHING, grammar_words, word_of
from jtsimp.japanese.tokens import tokenize

# A longer stretch says too little about which word became which.
_LONGEST_STRETCH = (7, 11)
_DROPPED_SHARE = 0.06

Stretch = tuple[list[str], list[str]]


def changed_stretches(source: str, target: str) -> Iterator[Stretch]:
    """The content words of each stretch that differs between two texts, leaving out words that only moved."""
    before, after = tokenize(source), tokenize(target)
    old, new = [word_of(token) for token in before], [word_of(token) for token in after]
    keys = [
        [word or token.surface for word, token in zip(words, tokens, strict=True)]
        for words, tokens in ((old, before), (new, after))
    ]
    stretches: list[tuple[int, int, int, int]] = []
    for kind, left, right, first, last in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        # A particle that happens to match does not end a stretch.
        if kind != "equal" and stretches and left - stretches[-1][1] <= 1 and not any(old[stretches[-1][1] : left]):
            stretches[-1] = (stretches[-1][0], right, stretches[-1][2], last)
        elif kind != "equal":
            stretches.append((left, right, first, last))
    for left, right, first, last in stretches:
        yield (
            [w for w in old[left:right] if w and w not in new],
            [w for w in new[first:last] if w and w not in old[:left] + old[left:right]],
        )


def count_pairs(pairs: Iterable[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """How often each word gives way to each other word. Within a stretch, a word goes with its likeliest partner."""
    stretches = [
        (
            [word for word in lost if word not in grammar_words()] or lost,
            [word for word in added if word not in grammar_words()] or [NOTHING],
        )
        for pair in pairs
        for lost, added in changed_stretches(*pair)
        if lost and len(lost) <= _LONGEST_STRETCH[0] and len(added) <= _LONGEST_STRETCH[1]
    ]
    together = Counter(link for lost, added in stretches for link in product({*lost}, {*added}))
    olds, news = (Counter(word for stretch in stretches for word in {*stretch[side]}) for side in (0, 1))

    def dice(link: tuple[str, str]) -> tuple[float, tuple[str, str]]:
        return together[link] / (olds[link[0]] + news[link[1]]), link

    counts: Counter[tuple[str, str]] = Counter()
    for lost, added in stretches:
        counts.update(
            {max(product([old], added), key=dice) for old in lost}
            | {max(product(lost, [new]), key=dice) for new in added}
        )
    return counts


def write_paraphrases(ours: list[tuple[str, str]], rough: list[tuple[str, str]], output: Path) -> None:
    """Our corpus has been checked, so one use makes a pair. SNOW and summaries align roughly, and need two."""
    table: dict[str, set[str]] = {}
    uses = Counter(word for source, _ in ours for word in {word_of(token) for token in tokenize(source)})
    for (old, new), count in count_pairs(ours).items():
        # A common word that was once left out may not always be.
        if new != NOTHING or count >= _DROPPED_SHARE * uses[old]:
            table.setdefault(old, set()).add(new)
    for (old, new), count in count_pairs(rough).items():
        if count >= 2 and new != NOTHING:
            table.setdefault(old, set()).add(new)
    rows = (
        f"{word}\t{' '.join(sorted(others))}\n"
        for word, others in sorted(table.items())
        if word.strip() and word[0] != "#"
    )
    output.write_text("word\tmay become\n" + "".join(rows), "utf-8")
