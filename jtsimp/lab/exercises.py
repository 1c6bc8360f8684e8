"""Training examples for the small model, as pieces."""

import random
from collections.abc import Iterable, Iterator

from jtsimp.lab.label_values import LabelMeter, some_labels
from jtsimp.lab.pairs import settled
from jtsimp.neural.encoding import HINT, HINT_END, MASK, SPECIAL, Encoder, lexicon_hints
from jtsimp.neural.labels import Labels

Exercise = tuple[list[str], list[str]]


def denoising(encoder: Encoder, sentences: Iterable[str], chance: random.Random) -> Iterator[Exercise]:
    """Restore a damaged sentence. This teaches copying, the language, and taking a word from a hint."""
    ordinary = encoder.vocabulary[len(SPECIAL) :]
    for sentence in sentences:
        draft = settled(sentence)
        if not (encoded := encoder.source(draft, encoder.slots(draft), ())):
            continue
        damaged, at = [], 0
        while at < len(encoded.pieces):
            span, roll = encoded.pieces[at : at + chance.randint(1, 3)], chance.random()
            if roll > 0.2 or any(piece in encoded.texts for piece in span):
                damaged += span
            elif roll > 0.14:
                damaged += [*chance.sample(ordinary, chance.randint(1, 2)), HINT, *span, HINT_END]
            elif roll > 0.11:
                damaged += [*span, HINT, *chance.sample(ordinary, chance.randint(1, 3)), HINT_END]
            elif roll > 0.03:
                damaged += [MASK, *span[2:]]
            else:
                damaged += span[1:]
            at += len(span)
        yield damaged + Labels("denoise").tokens(), encoded.pieces


class Rewriting:
    """A pair, encoded once, from which each epoch draws an exercise with its own labels."""

    def __init__(self, encoder: Encoder, meter: LabelMeter, source: str, target: str, levels: list[str]) -> None:
        draft, target = settled(source), settled(target).text
        # A name that the rewrite rewords must be in sight. A summary may simply leave it out.
        hidden = [
            slot
            for slot in encoder.slots(draft)
            if slot.kind != "name"
            or draft.text[slot.start : slot.end] in target
            or (levels == ["summary"] and _shares_nothing(draft.text[slot.start : slot.end], target))
        ]
        encoded = encoder.source(draft, hidden, lexicon_hints(draft))
        self.pieces = (encoded.pieces, encoder.target(target, encoded)) if encoded else None
        self._levels, self._values = levels, meter.labels(draft.text, target)

    def exercises(self, chance: random.Random) -> Iterator[Exercise]:
        """One exercise, or none if the sentence has more names and numbers than there are placeholders."""
        if self.pieces:
            yield self.pieces[0] + some_labels(self._values, self._levels, chance).tokens(), self.pieces[1]


def _shares_nothing(name: str, target: str) -> bool:
    return not any(name[at : at + 2] in target for at in range(max(1, len(name) - 1)))
