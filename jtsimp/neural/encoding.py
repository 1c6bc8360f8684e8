"""A sentence as the small model reads it: pieces, placeholders, and the lexicon's suggestions as hints."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import sentencepiece

from jtsimp.draft import Draft
from jtsimp.lexicon.terms import is_term_shaped
from jtsimp.lexicon.words import shipped_lexicon
from jtsimp.neural.labels import LABEL_TOKENS
from jtsimp.neural.placeholders import FIGURES, PER_KIND, PLACEHOLDERS, Slot, slots
from jtsimp.record import overlaps

PIECES_FILE = "pieces.model"
POSITIONS = 256
HINT, HINT_END, MASK, LINE_BREAK = "<hint>", "</hint>", "<mask>", "<br>"
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", MASK, HINT, HINT_END, LINE_BREAK, *LABEL_TOKENS, *PLACEHOLDERS]
_LONGEST_HINT = 14


class Encoded(NamedTuple):
    """The model's input, and the text for which each of its placeholders stands."""

    pieces: list[str]
    texts: dict[str, str]


class Encoder:
    """Turns sentences into pieces and back. Markers are never spelled in text, so no input can forge one."""

    def __init__(self, folder: Path) -> None:
        self._pieces = sentencepiece.SentencePieceProcessor(model_file=str(folder / PIECES_FILE))
        own = [self._pieces.id_to_piece(index) for index in range(1, len(self._pieces))]
        self.vocabulary = SPECIAL + own
        self.alphabet = frozenset(piece for piece in own if len(piece) == 1) - {"▁"} | {" "}

    def slots(self, draft: Draft) -> list[Slot]:
        return slots(draft, self.alphabet)

    def source(self, draft: Draft, hidden: Sequence[Slot], hints: Iterable[tuple[int, str]]) -> Encoded | None:
        """The sentence with those slots hidden and each hint at its offset; None if placeholders run out."""
        names: dict[str, str] = {}
        used: Counter[str] = Counter()
        marks: list[tuple[int, int, list[str]]] = []
        for start, end, kind in hidden:
            text = draft.text[start:end]
            if text not in names:
                names[text] = f"<{kind}{used[kind]}>"
                used[kind] += 1
            marks.append((start, end, [names[text]]))
        if max(used.values(), default=0) > PER_KIND:
            return None
        spans = [slot[:2] for slot in hidden]
        marks += [
            (at, at, [HINT, *self.split(hint), HINT_END]) for at, hint in hints if not overlaps(spans, at - 1, at)
        ]
        return Encoded(self._around(draft.text, sorted(marks)), {name: text for text, name in names.items()})

    def target(self, text: str, source: Encoded) -> list[str]:
        """A rewrite in the placeholders of its source."""
        names = {value: name for name, value in source.texts.items()} | {"\n": LINE_BREAK}
        words = sorted((word for word in names if not FIGURES.fullmatch(word)), key=len, reverse=True)
        found = re.finditer("|".join([*map(re.escape, words), FIGURES.pattern]), text)
        return self._around(text, [(*match.span(), [names[match[0]]]) for match in found if match[0] in names])

    def text(self, pieces: Sequence[str], source: Encoded) -> str | None:
        """The model's output as text; None if it holds a marker that stands for nothing."""
        known = source.texts | {LINE_BREAK: "\n"}
        if any(piece not in known for piece in _MARKERS.intersection(pieces)):
            return None
        return "".join(known.get(piece) or piece.replace("▁", " ") for piece in pieces)

    def split(self, text: str) -> list[str]:
        return list(self._pieces.encode(text, out_type=str)) if text else []

    def _around(self, text: str, marks: list[tuple[int, int, list[str]]]) -> list[str]:
        pieces, done = [], 0
        for start, end, tokens in marks:
            pieces += self.split(text[done:start]) + tokens
            done = end
        return pieces + self.split(text[done:])


_MARKERS = frozenset(SPECIAL)


def lexicon_hints(draft: Draft) -> Iterator[tuple[int, str]]:
    """What the lexicon offers for each hard word, to stand after it."""
    for _, end, entry in shipped_lexicon().scan(draft.parsed):
        easy = entry.easy.partition("|")[0]
        if entry.action == "replace" or (easy and len(easy) <= _LONGEST_HINT and not is_term_shaped(entry.word)):
            yield draft.parsed.offsets[end], easy
