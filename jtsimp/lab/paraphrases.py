"""The guard's table of paraphrases, learned from pairs that are known to be right."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path

from jtsimp.guard.content import word_of
from jtsimp.japanese.tokens import tokenize

# A longer stretch says too little about which word became which.
_LONGEST_STRETCH = (4, 6)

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
    """How often each word gives way to each other word."""
    counts: Counter[tuple[str, str]] = Counter()
    for source, target in pairs:
        for lost, added in changed_stretches(source, target):
            if len(lost) <= _LONGEST_STRETCH[0] and len(added) <= _LONGEST_STRETCH[1]:
                counts.update({(old, new) for old in lost for new in added})
    return counts


def write_paraphrases(ours: list[tuple[str, str]], snow: list[tuple[str, str]], output: Path) -> None:
    """Our corpus has been checked, so one use makes a pair. SNOW's is rougher, and needs two."""
    table: dict[str, set[str]] = {}
    for old, new in [*count_pairs(ours), *(pair for pair, count in count_pairs(snow).items() if count >= 2)]:
        table.setdefault(old, set()).add(new)
    rows = (
        f"{word}\t{' '.join(sorted(others))}\n"
        for word, others in sorted(table.items())
        if word.strip() and word[0] != "#"
    )
    output.write_text("word\tmay become\n" + "".join(rows), "utf-8")
