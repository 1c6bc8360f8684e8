"""Rewrites that the corpus often makes and the dictionary engine does not: candidates for rows and rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from jtsimp.japanese.tokens import tokenize
from jtsimp.lab.pairs import Example
from jtsimp.simplifier import Simplifier

_LONGEST = 6


def missed_rewrites(examples: Sequence[Example], least: int = 3) -> list[dict[str, object]]:
    """Phrases that the engine leaves and the `literal` references change, commonest first, with how often they stay."""
    simplifier = Simplifier("literal", engine="dict", gloss=False)
    outputs = [simplifier.simplify(example.source, "lines") for example in examples]
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    for output, example in zip(outputs, examples, strict=True):
        for old, new in _differences(output, example.targets["literal"][0]):
            if old in example.source:
                changes[old][new] += 1
    references = "\n".join(example.targets["literal"][0] for example in examples)
    return [
        {
            "phrase": old,
            "changed": news.total(),
            "kept": references.count(old),
            "to": " ".join(f"{new}:{n}" for new, n in news.most_common(4)),
        }
        for old, news in sorted(changes.items(), key=lambda item: -item[1].total())
        if news.total() >= least
    ]


def _differences(output: str, reference: str) -> Iterator[tuple[str, str]]:
    ours, theirs = ([token.surface for token in tokenize(text)] for text in (output, reference))
    for kind, left, right, first, last in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if kind == "replace" and max(right - left, last - first) <= _LONGEST:
            yield "".join(ours[left:right]), "".join(theirs[first:last])
