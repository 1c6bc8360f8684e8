"""The bundled model's labels and encoding, and its recipe on a tiny model built here."""

import shutil

import ctranslate2
import pytest
from hypothesis import given
from transformers import BartConfig, BartForConditionalGeneration

from jtsimp import JtsimpError, Simplifier
from jtsimp.lab import stages
from jtsimp.lab.convert import convert
from jtsimp.lab.merge import merge
from jtsimp.lab.pairs import settled
from jtsimp.neural.backends import BUNDLED, open_backend
from jtsimp.neural.encoding import PIECES_FILE, POSITIONS, Encoder
from jtsimp.neural.labels import Labels, Proposal
from jtsimp.neural.small import SmallModel
from tests.examples import NOTICE, prose

ENCODER = Encoder(BUNDLED)
MODEL = Simplifier(engine="model", gloss=False)


@pytest.mark.parametrize(
    ("labels", "tokens"),
    [
        (Labels(), []),
        (Labels("free", compression=0.6), ["<free>", "<compression_3>"]),
        (Labels(edit_distance=99, word_rank=0.1), ["<edit_distance_9>", "<word_rank_0>"]),
    ],
)
def test_labels_take_the_papers_buckets(labels, tokens):
    assert labels.tokens() == tokens


@given(prose)
def test_encoding_loses_nothing_and_hides_every_figure(text):
    draft = settled(text)
    if encoded := ENCODER.source(draft, ENCODER.slots(draft), ()):
        assert ENCODER.text(encoded.pieces, encoded) == draft.text
        assert not any(character.isdigit() for piece in encoded.pieces if piece[0] != "<" for character in piece)


@given(prose)
def test_no_marker_leaks(text):
    assert "<" not in MODEL.simplify(text, "lines")


def test_spelled_markers_stay_text():
    assert "<free>" in MODEL.simplify("申請書に<free>と記入してください。")


def test_a_long_sentence_is_not_cut_off():
    amounts = [f"{number}00円" for number in range(11, 60)]
    output = MODEL.simplify("手数料は" + "、".join(amounts) + "のいずれかを納付してください。")
    assert all(amount in output for amount in amounts)
    assert output.endswith("ください。")


def test_an_unsure_proposal_is_left_to_the_dictionary(monkeypatch):
    monkeypatch.setattr(
        SmallModel, "propose", lambda _, drafts, *rest: [[Proposal("書類を出して。", False)]] * len(drafts)
    )
    (sentence,) = MODEL.explain("書類を提出してください。")
    assert (sentence.output, sentence.fallback) == ("書類を出してください。", "the model is unsure")


def test_compression_moves_the_length():
    short, long = (len(Simplifier(compression=ratio, gloss=False).simplify(NOTICE)) for ratio in (0.6, 1.4))
    assert short < long


def test_the_bundled_model_fits_its_limit():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 40 * 10**6


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="there is a GPU")
def test_an_absent_gpu_is_named():
    with pytest.raises(JtsimpError, match="no CUDA GPU"):
        Simplifier(engine="model", device="cuda")


def test_a_trained_vector_survives_merging_and_conversion(tmp_path, monkeypatch):
    sizes = {f"{side}_{name}": 1 for side in ("encoder", "decoder") for name in ("layers", "attention_heads")}
    config = BartConfig(
        vocab_size=len(ENCODER.vocabulary), d_model=32, encoder_ffn_dim=32, decoder_ffn_dim=32,
        max_position_embeddings=POSITIONS, decoder_start_token_id=0, forced_eos_token_id=None, **sizes,
    )  # fmt: skip
    base, tuned = tmp_path / "base", tmp_path / "tuned"
    BartForConditionalGeneration(config).save_pretrained(base)
    shutil.copy(BUNDLED / PIECES_FILE, base)
    lesson = [(ENCODER.split("水です。") + ["<free>"], ENCODER.split("山です。"))] * 6_000
    monkeypatch.setitem(stages.STAGES, "simplify", stages.Stage(lambda sources: lesson, 2e-2, 0.0))
    stages.train_stage("simplify", tmp_path, tmp_path, base, tuned, "cpu", 1)
    merge(str(base), str(tuned), str(base), 1, tmp_path / "merged")
    convert(tmp_path / "merged", tmp_path / "converted")
    ((proposal,),) = open_backend(tmp_path / "converted", "cpu", "int8").propose(
        [settled("水です。")], Labels("free"), 1
    )
    assert proposal.text == "山です。"
