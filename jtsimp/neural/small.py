"""The bundled encoder-decoder, on CTranslate2's translator."""

import json
from collections.abc import Sequence
from pathlib import Path

import ctranslate2

from jtsimp.draft import Draft
from jtsimp.neural.encoding import POSITIONS, Encoder, lexicon_hints
from jtsimp.neural.labels import Labels, Proposal

_BATCH_TOKENS = 800
# Log-probability over the root of the length. The guard does not see broken grammar, but the model is seldom sure of it.
_LEAST_SCORE = -1.5


class SmallModel:
    """Proposes rewrites. Input too long for it, and output that it does not finish, give no candidate."""

    widths: tuple[int, ...] = (1, 4)

    def __init__(self, folder: Path, device: str, compute_type: str) -> None:
        self._encoder = Encoder(folder)
        if json.loads((folder / "shared_vocabulary.json").read_bytes()) != self._encoder.vocabulary:
            raise ValueError("its vocabulary does not match its tokenizer")
        # One thread: --jobs is how more cores are used.
        self._translator = ctranslate2.Translator(str(folder), device, compute_type=compute_type, intra_threads=1)

    def propose(self, drafts: Sequence[Draft], labels: Labels, width: int) -> list[list[Proposal]]:
        """For each sentence, its finished candidates, best first."""
        encoder, tail = self._encoder, labels.tokens()
        encoded = [encoder.source(draft, encoder.slots(draft), lexicon_hints(draft)) for draft in drafts]
        fitting = {
            index: source for index, source in enumerate(encoded) if source and len(source.pieces + tail) < POSITIONS
        }
        results = self._translator.translate_batch(
            [source.pieces + tail for source in fitting.values()],
            max_batch_size=_BATCH_TOKENS // width,
            batch_type="tokens",
            beam_size=width,
            num_hypotheses=width,
            min_decoding_length=0,
            max_decoding_length=min(
                POSITIONS - 1, 20 + max((len(source.pieces) * 3 // 2 for source in fitting.values()), default=0)
            ),
            return_end_token=True,
            return_scores=True,
            length_penalty=0.5,
        )
        proposals: list[list[Proposal]] = [[] for _ in drafts]
        for (index, source), result in zip(fitting.items(), results, strict=True):
            proposals[index] = [
                Proposal(text, score >= _LEAST_SCORE)
                for pieces, score in zip(result.hypotheses, result.scores, strict=True)
                if pieces[-1:] == ["</s>"] and (text := encoder.text(pieces[:-1], source)) is not None
            ]
        return proposals
