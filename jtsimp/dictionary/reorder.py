"""Sentences that are still too long and have no seam: a part that can stand alone is moved out."""

import re

from jtsimp.dictionary.lists import both_listed, kinds_listed, listed, opening_end, things_listed
from jtsimp.draft import Draft
from jtsimp.japanese.sentences import LONGEST, body_start, mask, sentence_spans
from jtsimp.record import Edit

_BULLET = re.compile(r"\s*[^\s※＊*][^:：]*$")
_NUMBERED = re.compile(r"[①-⑳]|[(（]\d[)）]|「[^」]*$")
_PURPOSE = re.compile(r"(.{7,}?[るすぐくむうぶの]ため)、")
_CONDITIONAL = re.compile(r"場合|とき|[人者]は|たら|れば|ないで|[そこ][のれ]")
_TOPIC = re.compile(r"(.{11,}?について)は、")
_STANDS_ALONE = re.compile(r"は|.{20}を(?:確認して|見て)ください")
_EXAMPLES = re.compile(
    r"((?:[^、はが\d]+(?:や、|[一-龥ァ-ヶー]、))*[^、はが\d]{6,}など)、(?=[^、]{0,14}[なる][一-龥ァ-ヶ]+[をが][^、]*。)"
)
_TRAILING_ASIDE = re.compile(r"(?<=[すんい])[(（]\0{6,}[)）]。$")
# The noun must be whole, or the note would not say what it is about.
_ASIDE = re.compile(
    r"(?<![一-龥ァ-ヶー\d・])(?<!その)([一-龥ァ-ヶー]{2,18}|写し|子ども)[(（](\0{12,})[)）](?=[ぁ-ん、])"
)


def reorder(draft: Draft) -> Draft:
    """Shorten each sentence that is over the limit by the first move that fits it, until none does."""
    while len(draft.text) > LONGEST:
        edits = [edit for span in sentence_spans(draft.text) if (edit := _move(draft, *span))]
        if not edits:
            break
        draft = draft.edited(edits)
    return draft


def _move(draft: Draft, start: int, end: int) -> Edit | None:
    text = draft.text
    start = text.rfind("\n", start, end) + 1 or start
    if end - start <= LONGEST or not text.endswith(
        ("す。", "ん。", "さい。", "した。", "しょう。", ")。", "）。"), start, end
    ):
        return None
    # A note that was moved out of the sentence before is not part of this one.
    start += len(note[0]) if (note := re.match(r"[(（]\0*[)）]", mask(text[start:end]))) else 0
    lead = text[start : start + body_start(text[start:end])]
    sentence = text[start + len(lead) : end]
    for cause, move in _MOVES:
        # A bullet cannot hold a list of its own, and a sentence has one list at most.
        # Nor may a list part a sentence from its second half, or take in what is numbered or half quoted.
        if cause == "list" and (
            _BULLET.match(lead) or text.startswith(("\n", "そして", "そのため"), end) or _NUMBERED.search(sentence)
        ):
            continue
        moved = move(sentence)
        if moved and draft.allows(edit := Edit(start + len(lead), end, moved, cause)):
            return edit
    return None


def _purpose_last(sentence: str) -> str | None:
    """「Aするため、Bします。」 is 「Bします。Aするためです。」"""
    masked = mask(sentence)
    start = opening_end(masked)
    purpose = _PURPOSE.match(masked, start)
    if not purpose or _CONDITIONAL.search(masked, start) or re.search("[はも]|[しりき]、|(?<!によっ)て、", purpose[1]):
        return None
    return f"{sentence[:start]}{sentence[purpose.end() :]}{sentence[start : purpose.end(1)]}です。"


def _topic_first(sentence: str) -> str | None:
    """「Aについては、…」 is 「Aについてです。…」, if the rest has a topic of its own or only says where to look."""
    masked = mask(sentence)
    topic = _TOPIC.match(masked)
    if not topic or re.search("[、は]", topic[1]) or not _STANDS_ALONE.search(masked, topic.end()):
        return None
    return f"{sentence[: topic.end(1)]}です。{sentence[topic.end() :]}"


def _examples_last(sentence: str) -> str | None:
    """「AやBなど、いろいろなCが…」 is 「いろいろなCが…。例えば、AやBなどです。」"""
    masked = mask(sentence)
    examples = _EXAMPLES.match(masked, start := opening_end(masked))
    if not examples or _CONDITIONAL.search(masked, start):
        return None
    return f"{sentence[:start]}{sentence[examples.end() :]}例えば、{sentence[start : examples.end(1)]}です。"


def _aside_last(sentence: str) -> str | None:
    """A long remark in brackets follows the sentence, under the noun that it is about."""
    masked = mask(sentence)
    if trailing := _TRAILING_ASIDE.search(masked):
        return f"{sentence[: trailing.start()]}。{sentence[trailing.start() : -1]}"
    for aside in reversed(list(_ASIDE.finditer(masked))):
        runs_on = sentence.startswith(("以下", "と", "や", "または"), aside.start(2))
        if masked.count(aside[1]) == 1 and not aside[1].endswith(("日", "場合")) and not runs_on:
            return f"{sentence[: aside.end(1)]}{sentence[aside.end() :]}({aside[1]}：{sentence[slice(*aside.span(2))]})"
    return None


_MOVES = (
    ("split", _purpose_last),
    ("split", _topic_first),
    ("list", both_listed),
    ("list", listed),
    ("list", things_listed),
    ("list", kinds_listed),
    ("split", _examples_last),
    ("aside", _aside_last),
)
